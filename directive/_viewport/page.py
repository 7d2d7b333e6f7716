"""A snapshot as one HTML page, and the text that goes with any view. Users' words are escaped."""

import math
from collections.abc import Sequence
from html import escape

from .._model.camera import Camera
from .._model.instances import Instances
from .._model.value import brief
from .._support.words import printable
from . import server
from .draw import Drawing
from .scene import Copies, Scene, frames_of

_MOST_POSES = 2_000_000  # over all frames: some 60 MB of page
_MOST_LISTED = 24  # in the legend
_OVERLAY = (
    "position:fixed;left:10px;top:10px;z-index:1;max-width:calc(100% - 100px);padding:6px 10px;"
    "border-radius:4px;background:#fffc;color:#222;pointer-events:none"
)


def snapshot(scene: Scene, camera: Camera | None) -> str:
    """No server listens while it is made."""
    stride, recorder = stride_of(scene), server.start(None)
    try:
        drawing = Drawing(recorder, scene, camera)
        drawing.show(scene)
        film = recorder.get_scene_serializer()
        for frame in range(0, scene.frames, stride) if scene.frames > 1 else ():
            drawing.seek(frame)
            film.insert_sleep(min(stride, scene.frames - frame) / scene.fps)
        page: str = film.as_html()
    finally:
        server.stop(recorder)

    policy = f'<meta http-equiv="Content-Security-Policy" content="{server.POLICY}">'
    page = page.replace("<title>Viser</title>", f"{policy}<title>directive</title>", 1)
    if text := caption(scene, notes_of(scene)):
        head, end, tail = page.rpartition("</body>")
        page = f'{head}<div id="caption" style="{_OVERLAY}">{text}</div>{end}{tail}'
    return page


def stride_of(scene: Scene) -> int:
    """A snapshot keeps one frame in so many."""
    moving = (node for node in scene.nodes if isinstance(node, Copies) and frames_of(node) > 1)
    return max(math.ceil(sum(math.prod(node.poses.shape) for node in moving) / _MOST_POSES), 1)


def notes_of(scene: Scene) -> list[str]:
    stride = stride_of(scene)
    return scene.notes + [f"The timeline has 1 in {stride} of the frames"] * (stride > 1)


def caption(scene: Scene, notes: Sequence[str]) -> str:
    """The legend, and what is thinned."""
    entries = []
    for name, color in list(scene.legend.items())[-_MOST_LISTED:]:
        swatch = f'<span style="color:#{bytes(round(255 * c) for c in color).hex()}">&#9632;</span>'
        entries.append(f'<span style="display:inline-block">{swatch} {_text(name)}&ensp;</span>')
    lines = [f"<i>{_text(note, 200)}</i>" for note in dict.fromkeys(notes)]
    return _block([" ".join(entries), *lines] if entries else lines)


def details(row: Instances) -> str:
    """Of a batch of one."""
    pose = row.transforms[0]
    fields = [("id", row.id[0]), ("mesh", row.mesh[0]), ("location", brief(pose.location.round(1)))]
    fields += [("rotation", brief(pose.rotators().round(1))), ("scale", brief(pose.scale.round(3)))]
    fields += [(name, column[0]) for name, column in row.attributes.items()]
    return _block([f"<b>{_text(name)}</b> {_text(value, 200)}" for name, value in fields])


def frame(height: int, **source: str) -> str:
    """An iframe with a `src` or a `srcdoc`, for a notebook."""
    ((name, value),) = source.items()
    style = f"width:100%;height:{height}px;border:1px solid #ddd"
    return f'<iframe {name}="{escape(value)}" style="{style}"></iframe>'


def _block(lines: list[str]) -> str:
    style = "font:12px/1.5 sans-serif;overflow-wrap:anywhere"
    return f'<div style="{style}">{"<br>".join(lines)}</div>' if lines else ""


def _text(value: object, longest: int = 60) -> str:
    return escape(printable(str(value), longest))
