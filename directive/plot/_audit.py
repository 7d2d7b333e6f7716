"""A HUD's audit as a timeline."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._support.checks import require_type
from .._support.words import counted
from ..screen import Audit
from ._canvas import ACCENT, INK, axes, library
from ._colors import legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STATES = {"off screen": "#f2f2f2", "merged": "#cfd8e3", "in view": "#ffe79a", "hidden": "#5b7fb5"}
_MOST_ROWS = 300  # that each get a pixel of their own
_MOST_MARKS = 500  # of one kind, beyond which they are drawn small


def audit(audit: Audit, *, ax: Axes | None = None) -> Axes:
    """Draw what `screen.audit` found: a row for each target, with the frames from left to right.

    The colour is its marker's state, and a mark shows each jump and each flicker.

    Examples
    --------
    >>> import directive as dv
    >>> pan = dv.Camera(rotation=[(0, yaw / 4, 0) for yaw in range(240)])
    >>> ax = audit(dv.screen.audit(pan, [(1000, 0, 0), (1000, 500, 0)]))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['off screen', 'in view', '1 jump']
    """
    found, ax = require_type("audit", audit, Audit), axes(ax)
    ax.set(xlabel="frame", ylabel="target")
    ax.locator_params(integer=True)
    if not found.drawn.size:
        return ax
    states = found.markers.on_screen * np.uint8(2) + found.hidden
    states[~found.drawn & np.isfinite(found.markers.angle)] = 1
    colors = (255 * library("colors").to_rgba_array(list(_STATES.values()))).astype(np.uint8)
    sampling = "nearest" if states.shape[1] <= _MOST_ROWS else "antialiased"
    ax.imshow(colors[states.T], aspect="auto", origin="upper", interpolation=sampling)
    present = np.bincount(states.ravel(), minlength=len(_STATES))
    legend(ax, {name: _STATES[name] for name, n in zip(_STATES, present, strict=True) if n}, "s")

    marks = (found.jumped, "jump", INK, "D"), (found.flickered, "flicker", ACCENT, "X")
    for flags, noun, color, marker in marks:
        frames, targets = np.nonzero(flags)
        if len(frames):
            size = 5 if len(frames) <= _MOST_MARKS else 2
            ax.plot(frames, targets, marker, color=color, markersize=size, markeredgewidth=0)
            legend(ax, {counted(len(frames), noun): color}, marker)
    return ax
