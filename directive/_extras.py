"""Optional dependencies, which are imported only on use."""

from importlib import import_module
from types import ModuleType


class MissingExtraError(ImportError):
    """An optional dependency is not installed."""


def require_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        # Never `pip install directive[...]`: on PyPI that name is someone else's.
        raise MissingExtraError(
            f"this needs {module}, which comes with the extra `{extra}`. "
            f'Run `pip install ".[{extra}]"` in the checkout, or `pip install {module}`.'
        ) from error
