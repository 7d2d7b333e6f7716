"""What goes wrong with a HUD's markers over a whole flight."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._model.camera import Camera, eyes_of
from .._support.checks import locations_of, number_within, rows
from .._support.limits import require_room
from .._support.progress import Report, reporting
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, FloatArray, IndexArray, PointsLike
from .._support.words import counted
from ._markers import Indicators, declutter, indicators

if TYPE_CHECKING:
    from .._model.heightfield import Heightfield
    from .._model.mesh import Mesh

_BYTES_A_MARKER = 160  # in each frame: the results, and the steps between frames
_MOST_LISTED = 5


@public("directive.screen")
@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Audit:
    """What `audit` returns, for F frames and N targets. Printing it gives a summary."""

    markers: Indicators
    """Where each marker is in each frame."""
    drawn: BoolArray
    """Shape (F, N): the target is finite, and its marker is not merged into another."""
    occluded: BoolArray
    """Shape (F, N): the ground is between the camera and the target, on screen or not."""
    jumped: BoolArray
    """Shape (F, N): the marker has just jumped here."""
    flickered: BoolArray
    """Shape (F, N): the marker has just changed, and will change back within moments."""

    @property
    def hidden(self) -> BoolArray:
        """Shape (F, N): the marker is drawn on a target that the ground hides."""
        return self.occluded & self.markers.on_screen & self.drawn

    @property
    def on_screen_frames(self) -> IndexArray:
        """Shape (N,): the frames in which each target is within the viewport, hidden or not."""
        return _count(self.markers.on_screen, 0)

    @property
    def hidden_frames(self) -> IndexArray:
        """Shape (N,): the frames in which each is `hidden`."""
        return _count(self.hidden, 0)

    @property
    def jumps(self) -> IndexArray:
        """Shape (N,): how often each marker jumps."""
        return _count(self.jumped, 0)

    @property
    def flickers(self) -> IndexArray:
        """Shape (N,): how often each marker flickers."""
        return _count(self.flickered, 0)

    @property
    def worst_frames(self) -> IndexArray:
        """The frames with markers that are hidden, jump or flicker; those with the most first."""
        faults = _count(self.hidden | self.jumped | self.flickered, 1)
        return _most_first(faults)

    def __str__(self) -> str:
        frames, targets = self.drawn.shape
        lines = [f"{counted(targets, 'target')} over {counted(frames, 'frame')}"]
        for title, noun, counts in (
            ("hidden by the ground", "frame", self.hidden_frames),
            ("jumping", "time", self.jumps),
            ("flickering", "time", self.flickers),
        ):
            worst = _most_first(counts)
            listed = [f"{i} ({counted(counts[i], noun)})" for i in worst[:_MOST_LISTED]]
            lines.append(f"  {len(worst):,} {title}{_listing(listed, len(worst))}")
        if len(worst := self.worst_frames):
            lines.append(f"  worst frames: {', '.join(map(str, worst[:_MOST_LISTED]))}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        frames, targets = self.drawn.shape
        faults = f"{counted(self.jumps.sum(), 'jump')}, {counted(self.flickers.sum(), 'flicker')}"
        return f"<Audit of {counted(targets, 'target')} over {counted(frames, 'frame')}: {faults}>"


@public("directive.screen")
def audit(
    cameras: Camera,
    points: PointsLike,
    *,
    ground: Heightfield | Mesh | None = None,
    spacing: float | None = None,
    priority: ArrayLike | None = None,
    hysteresis: float = 0.0,
    hold: int = 0,
    jump: float = 24.0,
    brief: int = 6,
    progress: Callable[[float], object] | None = None,
    **options: Any,
) -> Audit:
    """Follow every marker through a flight, and find those that are hidden, jump or flicker.

    Parameters
    ----------
    cameras
        One for each of F frames.
    points
        The targets, shape (N, 3), or (F, N, 3) if they move.
    ground
        What may hide them. A target that lies on it is not hidden by the place where it lies.
    spacing, priority, hysteresis, hold
        As for `declutter`. Without a spacing, no markers merge.
    jump
        A drawn marker jumps when its step from the last frame is longer than this many pixels, and
        that far outside the range of the steps before and after. So a cut is a jump, while a fast
        pan is none, and nor is sliding round a corner of the screen.
    brief
        A marker flickers when it merges, shows, or passes behind or out from the ground on screen,
        and is back as it was after at most this many frames.
    progress
        Called now and then with the fraction done, which rises to 1.
    options
        As for `indicators`.

    Examples
    --------
    >>> pan = Camera(rotation=[(0, 0.1 + yaw / 4, 0) for yaw in range(240)])
    >>> found = audit(pan, [(1000, 0, 0), (1000, 500, 0)])
    >>> found.on_screen_frames.tolist(), found.jumps.tolist(), found.worst_frames.tolist()
    ([180, 240], [1, 0], [180])
    >>> audit(pan, [(1000, 0, 0), (1000, 500, 0)], clamp_visible=True)
    <Audit of 2 targets over 240 frames: 0 jumps, 0 flickers>
    """
    eyes, least = eyes_of(cameras), number_within("jump", jump, 0, 1e9)
    longest = _core.as_count("brief", brief)
    if eyes.ndim < 2:
        raise ValueError("cameras must be a sequence, with one for each frame, got a single one")
    targets = np.atleast_2d(rows("points", locations_of(points), 3))
    if targets.shape[:-2] not in ((), (len(eyes),)):
        raise ValueError(
            f"points must have shape (N, 3) or ({len(eyes)}, N, 3), got {targets.shape}"
        )
    require_room("the audit", (len(eyes), targets.shape[-2]), _BYTES_A_MARKER)

    with reporting(progress) as report:
        markers = indicators(cameras, targets, **options)
        drawn = drawn_of(markers, spacing, priority=priority, hysteresis=hysteresis, hold=hold)[0]
        occluded = occluded_of(cameras, targets, ground, report) & np.isfinite(markers.angle)
        blinks = _brief_changes(occluded, longest) & markers.on_screen & drawn
        flickered = blinks | _brief_changes(drawn, longest)
        return Audit(markers, drawn, occluded, _jumps(markers.position, drawn, least), flickered)


def drawn_of(
    markers: Indicators, spacing: float | None, **merging: Any
) -> tuple[BoolArray, IndexArray]:
    """Whether each marker is drawn, and how many it stands for. `merging` is for `declutter`."""
    if spacing is not None:
        merged = declutter(markers, spacing, **merging)
        return merged.visible, merged.count
    for name, value in merging.items():
        if value is not None and (_core.as_array(name, value).ndim or value):
            raise ValueError(f"{name} must come with a spacing, at which markers merge, got none")
    is_placed = np.isfinite(markers.angle)
    return is_placed, is_placed.astype(np.int64)


def occluded_of(
    camera: Camera, targets: FloatArray, ground: object, report: Report | None = None
) -> BoolArray:
    """For targets of shape (N, 3) or (F, N, 3). One that is not finite counts as occluded."""
    from .._model.heightfield import Heightfield  # which a HUD without ground need not load
    from .._model.mesh import Mesh

    eyes = eyes_of(camera)
    if ground is None:
        return np.zeros((*eyes.shape[:-1], targets.shape[-2]), bool)
    if not isinstance(ground, Heightfield | Mesh):
        got = type(ground).__name__
        raise TypeError(f"ground must be a directive.Heightfield or directive.Mesh, got {got}")
    starts = eyes[..., None, :3]
    if camera.ortho_width is not None:  # whose rays are parallel
        _, depth, _ = _core.screen_project(eyes, targets)
        with np.errstate(all="ignore"):
            starts = targets - depth[..., None] * eyes[..., None, 3:6]
    if eyes.ndim == 1:
        return ~ground.visible(starts, targets, progress=report)
    # Target by target, as one's rays cross much the same ground from frame to frame.
    ends = (each.swapaxes(0, 1) for each in np.broadcast_arrays(starts, targets))
    return np.ascontiguousarray(~ground.visible(*ends, progress=report).T)


def _jumps(positions: FloatArray, drawn: BoolArray, least: float) -> BoolArray:
    def is_long(ways: FloatArray) -> BoolArray:
        x, y = ways[..., 0], ways[..., 1]
        is_over: BoolArray = ~(x * x + y * y <= least * least)  # an unknown step explains nothing
        return is_over

    steps, jumped = positions[1:] - positions[:-1], np.zeros(drawn.shape, bool)
    around = np.pad(steps, ((1, 1), (0, 0), (0, 0)), constant_values=np.nan)
    before, after = around[:-2], around[2:]
    explained = np.minimum(np.maximum(steps, np.fmin(before, after)), np.fmax(before, after))
    jumped[1:] = is_long(steps) & is_long(steps - explained) & drawn[1:] & drawn[:-1]
    return jumped


def _brief_changes(flags: BoolArray, longest: int) -> BoolArray:
    """The first frame of each run of at most so many, with another run on each side."""
    target, frame = np.nonzero((flags[1:] != flags[:-1]).T)
    is_brief = (target[1:] == target[:-1]) & (frame[1:] - frame[:-1] <= longest)
    starts = np.zeros(flags.shape, bool)
    starts[frame[:-1][is_brief] + 1, target[:-1][is_brief]] = True
    return starts


def _count(flags: BoolArray, axis: int) -> IndexArray:
    counts: IndexArray = flags.sum(axis=axis, dtype=np.int64)
    return counts


def _most_first(counts: IndexArray) -> IndexArray:
    """The indices of those that are not 0. Of equals, the lower comes first."""
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].astype(np.int64)


def _listing(items: list[str], total: int) -> str:
    return f": {', '.join(items)}{', ...' * (total > len(items))}" if items else ""
