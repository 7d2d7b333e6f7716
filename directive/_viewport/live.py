"""A view that a server keeps up to date, and that answers clicks."""

import atexit
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from .._model.camera import Camera
from .._model.instances import Instances
from . import page, server
from .draw import Drawing
from .scene import Copies, Scene

_SHORTEST_WAIT = 1 / 60  # seconds between frames that are sent
_HINT = '<div style="font:12px sans-serif;color:#777">Click an instance to see its row.</div>'


class Session:
    def __init__(self, port: int, on_click: Callable[[Instances], object] | None) -> None:
        self._server, self._on_click = server.start(port), on_click
        self.selected: Instances | None = None
        self._drawing: Drawing | None = None
        self._scene = Scene()
        self._lock, self._closed = threading.RLock(), threading.Event()

        gui = self._server.gui
        gui.configure_theme(show_share_button=False, show_logo=False, control_width="small")
        gui.set_panel_label("directive")
        self._playing = gui.add_checkbox("Play", True, visible=False)
        self._frame = gui.add_slider("Frame", 0, 1, 1, 0, visible=False)
        self._frame.on_update(self._seek)
        self._caption, self._details = gui.add_html(""), gui.add_html(_padded(_HINT))
        self._player = threading.Thread(target=self._play, daemon=True)
        self._player.start()
        atexit.register(self.close)  # before viser's own, which prints

    @property
    def url(self) -> str | None:
        """None once it is closed."""
        return None if self._closed.is_set() else f"http://{server.HOST}:{self._server.get_port()}/"

    def show(self, scene: Scene, camera: Camera | None) -> None:
        """The user's angle is kept, unless the scene needs framing anew."""
        with self._lock, self._server.atomic():
            if self._closed.is_set():
                return
            if self._drawing is None or (scene.nodes and not self._drawing.suits(scene)):
                self._server.scene.reset()
                self._drawing = Drawing(self._server, scene, camera)
                opening = self._server.initial_camera
                for client in self._server.get_clients().values():
                    client.camera.position = opening.position
                    client.camera.look_at = opening.look_at
            self._scene = scene
            for node, handle in self._drawing.show(scene):
                if isinstance(node, Copies):
                    handle.on_click(partial(self._select, node))
            self._caption.content = _padded(page.caption(scene, scene.notes))
            self._playing.visible = self._frame.visible = scene.frames > 1
            self._frame.value = min(self._frame.value, scene.frames - 1)
            self._frame.max = max(scene.frames - 1, 1)
            self._drawing.seek(self._frame.value)

    def close(self) -> None:
        atexit.unregister(self.close)
        with self._lock:
            self._closed.set()
        self._player.join()
        server.stop(self._server)

    def _select(self, node: Copies, event: Any) -> None:
        if (index := event.instance_index) is not None and 0 <= index < len(node.rows):
            pose = node.poses[min(int(self._frame.value), len(node.poses) - 1), index]
            self.selected = row = node.rows[index].replace(transforms=pose)
            self._details.content = _padded(page.details(row))
            if self._on_click is not None:
                self._on_click(row)

    def _seek(self, event: Any) -> None:
        if event.client is not None:  # the user has taken hold of the slider
            self._playing.value = False
        with self._lock, self._server.atomic():
            if self._drawing is not None and not self._closed.is_set():
                self._drawing.seek(max(int(self._frame.value), 0))

    def _play(self) -> None:
        """Frames go by the clock, so that a slow one is skipped and does not slow the rest."""
        last, due = time.monotonic(), 0.0
        while not self._closed.wait(_SHORTEST_WAIT if self._scene.frames > 1 else 0.25):
            now, scene = time.monotonic(), self._scene
            if self._playing.value and scene.frames > 1 and self._server.get_clients():
                steps, due = divmod(due + (now - last) * scene.fps, 1)
                if steps:
                    self._frame.value = (self._frame.value + int(steps)) % scene.frames
            last = now


def _padded(text: str) -> str:
    return f'<div style="padding:0 10px 8px">{text}</div>' if text else ""
