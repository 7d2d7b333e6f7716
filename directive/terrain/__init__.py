"""Shape terrain as water would, find its lakes and rivers, and lay roads across it."""

from ._drainage import Drainage, drainage
from ._route import route

__all__ = ["Drainage", "drainage", "route"]
