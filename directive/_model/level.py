"""Everything that a level is made of, as one value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

from .._core import ParameterError
from .._support.checks import pair, require_type
from .._support.files import PathLike, as_path, replacing
from .._support.progress import reporting
from .._support.public import public
from .._support.types import ArrayLike, PointsLike
from .._support.words import counted, plural
from . import tiling
from .footprints import Footprints, Size, read_sizes
from .heightfield import Heightfield
from .instances import Instances
from .mask import Mask
from .mesh import Mesh
from .spline import Spline
from .value import Value

T = TypeVar("T")


@public("directive")
class Level(Value):
    """Terrain, water and all that stands on them: one thing to store, check, compare and export.

    Every part is optional. The mappings read back in their order, and are read-only.

    Parameters
    ----------
    ground
        The terrain.
    water
        The surface of lakes or a sea, with NaN on dry land, on any grid.
    instances
        Or `Transforms` or points, which become numbered `Instances`.
    splines
        Roads, rivers and the like, by name.
    layers
        The paint on the ground, by name, from 0 to 1 and on any grid. Each covers those before it.
    meshes
        The shapes that the instances' mesh names stand for. A name without one gets a stand-in.
    footprints
        The room that each mesh takes, as for `scatter.overlaps`.

    Examples
    --------
    >>> ground = Heightfield.fractal((64, 64), 4000.0, 300.0)
    >>> firs = Instances(ground.drape([(900, 900), (4000, 2500)]), mesh="fir")
    >>> level = Level(ground=ground, instances=firs, meshes={"fir": Mesh.cone(280.0, 1400.0)})
    >>> level
    <Level: ground of 64 by 64, 2 instances, 1 mesh>
    >>> level.write("level.npz")
    >>> Level.read("level.npz") == level
    True
    """

    __slots__ = _fields = (
        "ground",
        "water",
        "instances",
        "splines",
        "layers",
        "meshes",
        "footprints",
    )

    ground: Heightfield | None
    water: Heightfield | None
    instances: Instances
    """Without any, it has no rows."""
    splines: Mapping[str, Spline]
    layers: Mapping[str, Mask]
    meshes: Mapping[str, Mesh]
    footprints: Mapping[str, Size]

    def __init__(
        self,
        *,
        ground: Heightfield | None = None,
        water: Heightfield | None = None,
        instances: PointsLike | None = None,
        splines: Mapping[str, Spline] | None = None,
        layers: Mapping[str, Mask] | None = None,
        meshes: Mapping[str, Mesh] | None = None,
        footprints: Footprints | None = None,
    ) -> None:
        if not isinstance(instances, Instances):
            instances = Instances(() if instances is None else instances)
        self._set(
            ground=None if ground is None else require_type("ground", ground, Heightfield),
            water=None if water is None else require_type("water", water, Heightfield),
            instances=instances,
            splines=by_name("splines", splines, Spline),
            layers=by_name("layers", layers, Mask),
            meshes=by_name("meshes", meshes, Mesh),
            footprints=MappingProxyType({} if footprints is None else read_sizes(footprints)),
        )
        if self.layers and self.ground is None:
            raise ParameterError(
                f"layers must have ground to lie on, got {next(iter(self.layers))!r:.80} without; "
                "give ground= too"
            )

    @classmethod
    def read(cls, path: PathLike, *, progress: Callable[[float], object] | None = None) -> Level:
        """Read a level's .npz, or that of a layout, which becomes a level of instances alone.

        A damaged file, and one of a newer release, are a ValueError that names the cause.

        Parameters
        ----------
        progress
            Called now and then with the fraction done, which rises to 1.
        """
        from ..io._npz import level

        file = _archive(path)
        with reporting(progress) as report:
            try:
                return level.read(file, report)
            except ValueError as error:
                raise ValueError(f"{file}: {error}") from None

    def write(self, path: PathLike, *, progress: Callable[[float], object] | None = None) -> None:
        """Write one .npz that keeps every bit. If that fails, a file at `path` is left as it was.

        The instances' transforms must be finite. `io.write` also sends a level to USD and glTF.

        Parameters
        ----------
        progress
            Called now and then with the fraction done, which rises to 1.
        """
        from ..io._npz import level

        file = _archive(path)
        with reporting(progress) as report, replacing(file) as draft:
            level.write(draft, self, report)

    def tiles(self, size: ArrayLike) -> list[Level]:
        """Cut the level into squares for streaming, row by row with X fastest.

        They start at the ground's first sample, and neighbours share the samples of their edge.
        Each instance is in exactly one, by its pivot, and keeps its id. What lies beyond the ground
        goes to the nearest tile. Every tile has all splines, meshes and footprints.

        Without ground, the water's grid is cut. Without either, the squares start at the world's
        origin, and only those with instances are returned.

        Parameters
        ----------
        size
            A side in centimetres, or one each for X and Y. It is rounded down to whole squares of
            the ground, and the last tiles take what is left.

        Examples
        --------
        >>> level = Level(ground=Heightfield([[0] * 6] * 3), instances=[(50, 0, 0), (200, 0, 0)])
        >>> [(tile.ground.bounds[1], tile.instances.id.tolist()) for tile in level.tiles(200.0)]
        [((200.0, 200.0), [0]), ((400.0, 200.0), [1]), ((500.0, 200.0), [])]
        """
        sides = pair("size", size, 1e-6, 1e12, "2 numbers")
        tiles = tiling.cut(self.ground, self.water, self.instances, self.layers, sides)
        return [self._changed(**tile) for tile in tiles]

    def _changed(self, **fields: object) -> Level:
        """`replace` for fields that are in order, which does not copy the others."""
        level = Level.__new__(Level)
        level._set(**self._as_dict() | fields)
        return level

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self._as_dict()
        for name in "splines", "layers", "meshes", "footprints":
            fields[name] = dict(fields[name])
        return partial(Level, **fields), ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Level):
            return NotImplemented
        return list(self.layers) == list(other.layers) and self._as_dict() == other._as_dict()

    def __hash__(self) -> int:
        return hash((self.ground, self.instances))

    def __repr__(self) -> str:
        return f"<Level: {contents_of(self)}>"


# For the rest of the package, and hidden from users.


def contents_of(level: Level) -> str:
    """In a few words."""
    parts = []
    if level.ground is not None:
        parts.append("ground of {} by {}".format(*level.ground.heights.shape))
    if level.water is not None:
        parts.append("water")
    for noun in "instance", "spline", "layer", "mesh", "footprint":
        if count := len(getattr(level, plural(noun))):
            parts.append(counted(count, noun))
    return ", ".join(parts) or "empty"


def as_level(name: str, given: object) -> Level:
    """Of an argument that may also be bare `Instances`."""
    if isinstance(given, Instances):
        return Level(instances=given)
    if not isinstance(given, Level):
        got = type(given).__name__
        raise TypeError(f"{name} must be a directive.Level or directive.Instances, got {got}")
    return given


def by_name(name: str, given: object, kind: type[T]) -> Mapping[str, T]:
    given = {} if given is None else given
    if not isinstance(given, Mapping) or not all(isinstance(key, str) for key in given):
        raise TypeError(f"{name} must map names to a {kind.__name__} each, got {given!r:.80}")
    return MappingProxyType(
        {str(key): require_type(f"{name}[{key!r:.80}]", one, kind) for key, one in given.items()}
    )


def _archive(path: PathLike) -> Path:
    file = as_path(path)
    if file.suffix.lower() != ".npz":
        raise ValueError(
            f"{file}: a level's suffix must be .npz, got {file.suffix or 'none'}; "
            "io.read and io.write take the other formats"
        )
    return file
