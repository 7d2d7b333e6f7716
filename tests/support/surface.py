"""The public API, found by walking it. `python -m tests.support.surface` prints public_api.txt."""

import dataclasses
import enum
import inspect
import typing

import directive as dv
from directive._cli.arguments import parser

OPERATORS = "__len__", "__getitem__", "__iter__", "__array__"


def members(holder=dv, prefix=""):
    """Every (dotted name, object), with a class's own attributes as it stores them."""
    if inspect.ismodule(holder):
        found = {name: getattr(holder, name) for name in holder.__all__}
    elif issubclass(holder, enum.Enum):
        found = holder.__members__
    else:
        names = [name for name in dir(holder) if not name.startswith("_") or name in OPERATORS]
        found = {name: inspect.getattr_static(holder, name) for name in names}
        annotated = (name for name in inspect.get_annotations(holder) if not name.startswith("_"))
        found = dict.fromkeys(annotated) | found
    for name, value in sorted(found.items()):
        yield prefix + name, value
        if inspect.ismodule(value) or inspect.isclass(value):
            yield from members(value, f"{prefix}{name}.")


def functions():
    """The plain function behind each that a user calls. Results are made by us alone."""
    found = {}
    for name, value in members():
        if inspect.isclass(value) and not dataclasses.is_dataclass(value):
            value = None if issubclass(value, enum.Enum) else value.__init__
        value = getattr(value, "__func__", value)
        if inspect.isfunction(value) and not name.endswith("__"):
            found[name] = value
    return found


def described(name, value):
    if function := FUNCTIONS.get(name):
        given = inspect.signature(function).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in given]
        return f"{name}{inspect.Signature(bare[bare[0].name in ('self', 'cls') :] if bare else [])}"
    if dataclasses.is_dataclass(value):
        return f"{name}({', '.join(field.name for field in dataclasses.fields(value))})"
    if typing.get_origin(value) is typing.Literal:
        return f"{name} in {typing.get_args(value)}"
    return f"{name} = {int(value)}" if isinstance(value, int) else name


def command_lines():
    (commands,) = (action.choices for action in parser()._actions if action.choices)
    for name, command in commands.items():
        for action in command._actions[1:]:
            yield f"$ directive {name} {' '.join(action.option_strings) or action.metavar}"
        yield f"$ directive {name}"


def snapshot():
    return [described(*member) for member in members()] + sorted(command_lines())


FUNCTIONS = functions()

if __name__ == "__main__":
    print(*snapshot(), sep="\n")
