"""Shape terrain as water would, find its lakes and rivers, and lay roads across it."""

from ._drainage import Drainage, drainage
from ._erosion import Erosion, erode
from ._route import route

__all__ = ["Drainage", "Erosion", "drainage", "erode", "route"]
