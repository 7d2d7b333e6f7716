"""The examples in the package's docstrings.

They are found in the source, as doctest's own finder loses track of what `@public` has renamed.
"""

import ast
import doctest
from importlib import import_module
from pathlib import Path

import directive as dv

PACKAGE = Path(dv.__file__).parent
_LIBRARIES = {"orbit": "plotly", "plot": "matplotlib", "write_flipbook": "PIL", "blender": "bpy"}
_LIBRARIES |= {"pandas": "pandas", "view": "viser", "View": "viser"}


def _docstrings(node, name):
    yield name, ast.get_docstring(node) or ""
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef):
            yield from _docstrings(child, f"{name}.{child.name}")


def _with_examples():
    for path in sorted(PACKAGE.rglob("*.py")):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        for name, text in _docstrings(ast.parse(path.read_bytes()), module):
            if ">>>" in text:
                yield name, (module, text)


DOCSTRINGS = dict(_with_examples())


def library_for(name):
    """What a function of that name imports when it is called."""
    name = name.replace("review", "")
    return next((library for word, library in _LIBRARIES.items() if word in name), "numpy")


def doctest_of(name):
    """With a copy of its module's names."""
    module, text = DOCSTRINGS[name]
    return doctest.DocTestParser().get_doctest(text, vars(import_module(module)), name, None, None)
