"""Optional dependencies, which are imported only on use."""

from importlib import import_module
from types import ModuleType

# For each top-level module: our extra that brings it, and its own name on PyPI.
_SOURCES = {
    "bpy": ("blender", "bpy"),
    "matplotlib": ("plot", "matplotlib"),
    "OpenEXR": ("exr", "OpenEXR"),
    "pandas": ("pandas", "pandas"),
    "PIL": ("image", "pillow"),
    "plotly": ("plot3d", "plotly"),
    "pxr": ("usd", "usd-core"),
    "trimesh": ("mesh", "trimesh"),
    "viser": ("view", "viser"),
}


class MissingExtraError(ImportError):
    """An optional dependency is not installed."""


def require_extra(module: str) -> ModuleType:
    """Import `module`, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        extra, package = _SOURCES[module.partition(".")[0]]
        # Never `pip install directive[...]`: on PyPI that name is someone else's.
        raise MissingExtraError(
            f"this needs {package}, which comes with the extra `{extra}`. "
            f'Run `pip install ".[{extra}]"` in the checkout, or `pip install {package}`.'
        ) from error
