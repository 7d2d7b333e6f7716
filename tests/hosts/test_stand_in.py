"""The stand-in for Unreal has no name or signature that the editor's own stub lacks.

The stub cannot be imported, and is too large to parse, so only the classes in question are read.
"""

import ast
import enum
import functools
import inspect
import re
from importlib import metadata

import pytest

from ..support import unreal

OURS = {
    name: thing
    for name, thing in vars(unreal).items()
    if getattr(thing, "__module__", "") == unreal.__name__ and name[0] != "_"
    if name not in ("Editor", "editor")
}
CLASSES = [name for name, thing in OURS.items() if inspect.isclass(thing)]
FUNCTIONS = [name for name in OURS if name not in CLASSES]


@functools.cache
def sources():
    try:
        path = metadata.distribution("unreal-stub").locate_file("unreal/unreal.py")
    except metadata.PackageNotFoundError:
        pytest.skip("unreal-stub is not installed")
    pieces = re.split(r"^(?=(?:class|def) \w)", path.read_text("utf-8"), flags=re.M)
    return {re.match(r"\w+ (\w+)", piece)[1]: piece for piece in pieces[1:]}


@functools.cache
def definition(name):
    return ast.parse(sources()[name]).body[0]


def lineage(name):
    """The class and its bases, nearest first."""
    bases = [base.id for base in definition(name).bases if base.id in sources()]
    return [definition(name), *(ancestor for base in bases for ancestor in lineage(base))]


def methods(name, member):
    """A property has two if it can be set."""
    for kind in lineage(name):
        if found := [each for each in kind.body if getattr(each, "name", "") == member]:
            return found
    pytest.fail(f"{name} has no {member}")


def assert_same_signature(function, real):
    """The stand-in may lack optional parameters at the end."""
    given = inspect.signature(function).parameters.values()
    required = len(real.args.args) - len(real.args.defaults)
    theirs = [(each.arg, i < required) for i, each in enumerate(real.args.args)]
    ours = [(each.name, each.default is each.empty) for each in given]
    assert ours == theirs[: max(len(ours), required)]
    for each, real_one in zip(given, real.args.args, strict=False):
        wanted = each.annotation[0] if isinstance(each.annotation, list) else each.annotation
        if wanted is not each.empty:
            named = set(re.findall(r"\w+", ast.unparse(real_one.annotation)))
            is_ours = wanted.__name__ in OURS
            kinds = [kind.name for kind in lineage(wanted.__name__)] if is_ours else []
            assert named & {*kinds, "Class" if wanted is type else wanted.__name__}, each
            assert ("Array" in named) == isinstance(each.annotation, list), each


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_the_editors(name):
    assert_same_signature(OURS[name], definition(name))


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_is_the_editors(name):
    kind, ancestors = OURS[name], lineage(name)
    if issubclass(kind, enum.Enum):
        values = {each.target.id for each in ancestors[0].body if isinstance(each, ast.AnnAssign)}
        assert set(kind.__members__) <= values
        return
    assert {base.__name__ for base in kind.__mro__} & set(OURS) <= {each.name for each in ancestors}
    for member, value in vars(kind).items():
        if member.startswith("_") and member not in ("__init__", "__enter__", "__exit__"):
            continue
        real = methods(name, member)
        marks = [ast.unparse(mark) for each in real for mark in each.decorator_list]
        if isinstance(value, property):
            assert "property" in marks
            assert value.fset is None or f"{member}.setter" in marks
        else:
            assert isinstance(value, classmethod) == ("classmethod" in marks)
            assert_same_signature(getattr(value, "__func__", value), real[0])
    for member, _, _ in getattr(kind, "_PROPERTIES", ()):
        assert re.search(rf"``{member}`` \(.*\):  \[Read-Write\]", sources()[name])


def test_a_wrong_signature_would_be_noticed():
    (real,) = methods("HierarchicalInstancedStaticMeshComponent", "add_instances")
    for wrong in (
        lambda self, instance_transforms: None,
        lambda self, instance_transforms, should_return_indices=False: None,
        lambda self, transforms, should_return_indices: None,
    ):
        with pytest.raises(AssertionError):
            assert_same_signature(wrong, real)


def test_the_stand_in_refuses_what_it_does_not_know():
    with pytest.raises(AttributeError):
        unreal.Actor().set_label("a")
    with pytest.raises(AssertionError):
        unreal.Actor().label = "a"
    with pytest.raises(AssertionError):
        unreal.Transform().rotation = unreal.Rotator()
    with pytest.raises(AssertionError, match="undone"):
        unreal.Actor().set_actor_label("outside any transaction")
