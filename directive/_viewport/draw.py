"""A scene as viser's nodes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._model.camera import Camera, eyes_of
from .._model.triangles import rewound
from .._support.types import FloatArray
from .._support.words import printable
from ..io._film import half_view
from ..io._gltf.builder import INDICES, VERTICES, Builder
from ..io._scene import Z_UP
from .scene import Copies, Label, Lines, Node, Scene, Surface, box_of, frames_of, size_of

_UNITS = 8.0  # across a scene of any size, as viser's shadows reach only 20 units from the eye
_MOST_SHADOWED = 4_000_000  # triangles of instances, each of which is drawn three more times
# In viser's frame: on the left of the opening view, and a little in front.
_SUN = -0.75, -0.35, 0.62
# From the scene to the eye, so that X runs right, as on a map.
_EYE = np.array([-0.3, 0.8, 0.52]) / math.hypot(-0.3, 0.8, 0.52)
_HALF_VIEW = 0.5, 0.36  # at a distance of 1, to the side and to the top
_FILLED = 0.94  # of that, by the scene
_ZENITH, _HORIZON = (158, 192, 228), (238, 242, 245)


class Drawing:
    """The nodes on one server. It is placed and scaled for the scene that it is made with."""

    def __init__(self, server: Any, scene: Scene, camera: Camera | None) -> None:
        self._scene, corners = server.scene, scene.corners()
        box = box_of(corners)
        self._middle = box.mean(axis=0)
        self._frame = Z_UP._replace(centimetres=size_of(box) / _UNITS)
        self._has_floor = scene.has_floor
        self._shown: list[tuple[Node, Any]] = []
        self._light()
        if not scene.has_floor:
            self._add_grid(box, size_of(box))
        self._aim(server.initial_camera, corners, camera)

    def suits(self, scene: Scene) -> bool:
        """Whether that would still be in view, and neither a speck nor beyond the shadows."""
        box, size = scene.box(), self._frame.centimetres * _UNITS
        is_near = np.abs(box.mean(axis=0) - self._middle).max() < size
        return scene.has_floor == self._has_floor and is_near and 1 / 8 < size_of(box) / size < 3

    def show(self, scene: Scene) -> list[tuple[Node, Any]]:
        """In place of what it had. Returns the nodes that are new, with their handles."""
        heavy = sum(len(n.mesh.faces) * len(n.colors) for n in scene.nodes if isinstance(n, Copies))
        before, self._shown, added = self._shown, [], []
        for place, node in enumerate(scene.nodes):
            if place < len(before) and _is_same_surface(before[place][0], node):
                self._shown.append(before[place])
                continue
            if place < len(before):
                before[place][1].remove()
            path = f"/{place + 1} {printable(node.name).replace('/', '|')}"
            added.append((node, self._add(path, node, heavy <= _MOST_SHADOWED)))
            self._shown.append(added[-1])
        for _, handle in before[len(scene.nodes) :]:
            handle.remove()
        return added

    def seek(self, frame: int) -> None:
        """What has fewer frames stays at its last."""
        for node, handle in self._shown:
            if frames_of(node) > 1 and isinstance(node, Copies | Lines):
                for name, value in self._moving(node, min(frame, frames_of(node) - 1)).items():
                    setattr(handle, name, value)

    def _points(self, places: Any) -> NDArray[np.float32]:
        return self._frame.points(places - self._middle).clip(-1e30, 1e30).astype(np.float32)

    def _moving(self, node: Copies | Lines, frame: int) -> dict[str, Any]:
        if isinstance(node, Lines):
            return {"points": self._points(node.segments[frame])}
        poses = node.poses[frame]
        turns = np.roll(self._frame.rotations(poses.rotation), 1, axis=-1)
        return {
            "batched_positions": self._points(poses.location),
            "batched_wxyzs": turns.astype(np.float32),
            "batched_scales": poses.scale.astype(np.float32),
        }

    def _add(self, path: str, node: Node, casts_shadow: bool) -> Any:
        if isinstance(node, Surface):  # which its own shadow would stripe
            return self._scene.add_glb(path, self._glb(node), cast_shadow=False)
        if isinstance(node, Label):
            where = self._points(node.location)
            return self._scene.add_label(path, node.name, position=where, anchor="center-center")
        if isinstance(node, Lines):
            style = {"colors": _bytes(node.color), "thickness": node.pixels}
            return self._scene.add_line_segments(
                path, **self._moving(node, 0), **style, thickness_units="screen"
            )
        return self._scene.add_batched_meshes_simple(
            path,
            self._points(node.mesh.vertices + self._middle),
            rewound(node.mesh.faces),
            **self._moving(node, 0),
            batched_colors=_bytes(node.colors),
            lod="off",
            flat_shading=True,  # with both sides, this lights mirrored copies as it does the others
            side="double",
            cast_shadow=casts_shadow,
            receive_shadow=False,  # or their own would stripe them
        )

    def _glb(self, surface: Surface) -> bytes:
        """Only a glTF can have a colour for each vertex."""
        file, points = Builder({}), self._points(surface.mesh.vertices)
        faces = rewound(surface.mesh.faces)
        columns = {"POSITION": file.add_accessor(points, target=VERTICES, bounded=True)}
        color = surface.colors
        if color.ndim > 1:
            shades = np.pad(color, ((0, 0), (0, 1)), constant_values=1) * 1023
            columns["COLOR_0"] = file.add_accessor(shades.round() * 64, "<u2", target=VERTICES)
            color = np.ones(3)
        if surface.is_smooth:
            columns["NORMAL"] = file.add_accessor(_normals(points, faces), target=VERTICES)
        shading = {"baseColorFactor": [*color.tolist(), surface.opacity], "metallicFactor": 0}
        shading["roughnessFactor"] = surface.roughness
        material = {"pbrMetallicRoughness": shading, "doubleSided": True}
        material["alphaMode"] = "OPAQUE" if surface.opacity == 1 else "BLEND"
        primitive = {"attributes": columns, "material": file.add("materials", material)}
        primitive["indices"] = file.add_accessor(faces.ravel(), "<u4", target=INDICES)
        return file.to_bytes({"mesh": file.add("meshes", {"primitives": [primitive]})})

    def _light(self) -> None:
        scene, shares = self._scene, np.linspace(0, 1, 64)[:, None, None]
        scene.configure_environment_map(None)  # which washes colours out
        scene.configure_default_lights(False)
        scene.add_light_directional(
            "/lights/sun", color=(255, 246, 228), intensity=3.2, position=_SUN, cast_shadow=True
        )
        sky = {"sky_color": (215, 230, 255), "ground_color": (150, 140, 125)}
        scene.add_light_hemisphere("/lights/sky", **sky, intensity=1.9, position=(0, 0, 1))
        backdrop = (1 - shares) * _ZENITH + shares * _HORIZON + np.zeros((2, 1))
        scene.set_background_image(backdrop.astype(np.uint8), "png")

    def _add_grid(self, box: FloatArray, size: float) -> None:
        """Its lines lie on whole powers of ten."""
        cell = 10 ** math.floor(math.log10(size / 4))
        middle = np.append(np.round(self._middle[:2] / cell) * cell, box[0, 2] - size / 500)
        step = cell / self._frame.centimetres
        side = 2 * step * math.ceil(0.75 * _UNITS / step)
        lines = {"cell_size": step, "section_size": side, "cell_color": (165, 172, 182)}
        self._scene.add_grid(
            "/grid", side, side, **lines, section_thickness=0, position=self._points(middle)
        )

    def _aim(self, eye: Any, corners: FloatArray, camera: Camera | None) -> None:
        if camera is None:
            start, forward, half_height = _overview(corners), -_EYE, _HALF_VIEW[1]
        else:
            start, forward = eyes_of(camera)[:3], eyes_of(camera)[3:6]
            half_height = half_view(camera)[1][0]
        depth = max((self._middle - start) @ forward, self._frame.centimetres)
        eye.position, eye.look_at = self._points(start), self._points(start + depth * forward)
        eye.fov, eye.near = 2 * math.atan(half_height), 1e-3


def _overview(corners: FloatArray) -> FloatArray:
    """The nearest place from which, looking against `_EYE`, they are all in view."""
    right = np.cross(_EYE, (0, 0, 1)) / math.hypot(*_EYE[:2])
    axes, slopes = np.array([right, np.cross(right, _EYE)]), np.multiply(_HALF_VIEW, _FILLED)
    across, room = corners @ axes.T, np.outer(corners @ _EYE, slopes)
    highest, lowest = (across + room).max(axis=0), (across - room).min(axis=0)
    away = ((highest - lowest) / 2 / slopes).max()
    place: FloatArray = (highest + lowest) / 2 @ axes + away * _EYE
    return place


def _normals(points: NDArray[np.float32], faces: NDArray[Any]) -> FloatArray:
    """For each vertex, the mean of its faces'. Rounding them makes the page much smaller."""
    a, b, c = points[faces.T].astype(np.float64)
    each = np.cross(b - a, c - a).repeat(3, axis=0)
    sums = np.column_stack([np.bincount(faces.ravel(), axis, len(points)) for axis in each.T])
    units = np.nan_to_num(_core.vector_direction_and_distance((0, 0, 0), sums)[0])
    return np.round(units * 128) / 128


def _bytes(shares: Any) -> NDArray[np.uint8]:
    return np.asarray(np.multiply(shares, 255).round().clip(0, 255), np.uint8)


def _is_same_surface(old: Node, new: Node) -> bool:
    """Terrain is the heaviest part of a scene, and the one that a slider most often leaves be."""
    if not isinstance(old, Surface) or not isinstance(new, Surface):
        return False
    return old[:2] == new[:2] and old[3:] == new[3:] and np.array_equal(old.colors, new.colors)
