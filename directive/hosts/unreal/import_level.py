"""Places a level in the map that is open in Unreal's editor. README.txt has the steps.

Run it with Tools, Execute Python Script. It needs only the editor and the two files of its own name
beside it: the .json says what to make, and the .bin has a row of doubles for each instance.

This script has not been run in Unreal. Its calls have the signatures of Unreal 5.6.
"""

from __future__ import annotations

import hashlib
import json
import re
import struct
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import unreal

OWNER = "DirectiveLevel"  # the metadata tag of a foliage type that this script made
POINT_TYPES = {
    "curve": "CURVE",
    "linear": "LINEAR",
    "constant": "CONSTANT",
    "custom": "CURVE_CUSTOM_TANGENT",
}


class Plan:
    """What was exported."""

    def __init__(self, script: Path) -> None:
        self.parts = json.loads(script.with_suffix(".json").read_bytes())
        self.key: str = self.parts["key"]
        self.floats = len(self.parts["custom_data"])
        self._row = struct.Struct(f"<{10 + self.floats}d")
        self._table = script.with_suffix(".bin").read_bytes()
        if hashlib.sha256(self._table).hexdigest() != self.parts["sha256"]:
            raise RuntimeError(
                f"Nothing was changed. {script.stem}.bin is damaged, or is from another export "
                f"than {script.stem}.json. Export the level again."
            )

    def rows(self, run: dict[str, Any]) -> list[tuple[float, ...]]:
        """Each has a location, a quaternion, a scale and then the custom data."""
        start, size = run["first"] * self._row.size, run["count"] * self._row.size
        return list(self._row.iter_unpack(self._table[start : start + size]))


class Assets:
    """All that the plan names, loaded. Every fault is told at once, with the earlier `faults`."""

    def __init__(self, plan: Plan, faults: list[str]) -> None:
        self._faults = list(faults)
        paths, water = plan.parts["assets"], plan.parts["water"]
        self.meshes = {name: self._load(path, unreal.StaticMesh) for name, path in paths.items()}
        self.plane = water and self._load(water["asset"], unreal.StaticMesh)
        material = water and water["material"]
        self.water_material = material and self._load(material, unreal.MaterialInterface)
        if self._faults:
            raise RuntimeError("\n".join(["Nothing was changed, because:", *self._faults]))

    def _load(self, path: str, kind: Any) -> Any:
        asset = unreal.load_asset(path)
        if not isinstance(asset, kind):
            fault = "is missing" if asset is None else f"is not a {kind.__name__}"
            self._faults.append(f"  {path!r} {fault}")
        return asset


class Foliage:
    """Unreal can only clear a foliage type from the whole map, so each level has its own types."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._folder = plan, f"/Game/Directive/{plan.key}"
        self._library = unreal.get_editor_subsystem(unreal.EditorAssetSubsystem)
        self._runs: dict[str, list[dict[str, Any]]] = {}
        for run in plan.parts["foliage"]:
            path = plan.parts["assets"][run["mesh"]]
            word = re.sub(r"\W", "_", path.rpartition("/")[2].partition(".")[0], flags=re.ASCII)
            digest = hashlib.sha256(ascii(path).encode()).hexdigest()[:8]
            self._runs.setdefault(f"FT_{word[:40]}_{digest}", []).append(run)
        self._types: dict[str, Any] = {}
        self._placed: dict[str, list[Any]] = {}
        if self._library.does_directory_exist(self._folder):
            for path in self._library.list_assets(self._folder, recursive=False):
                self._types[path.rpartition("/")[2].partition(".")[0]] = unreal.load_asset(path)

    def faults(self) -> list[str]:
        taken = [name for name in self._runs if name in self._types and not self._owns(name)]
        return [f"  '{self._folder}/{name}' was not made by this script" for name in taken]

    def is_in_use(self) -> bool:
        """Now, or by an earlier run."""
        return bool(self._runs) or any(map(self._owns, self._types))

    def steps(self, meshes: dict[str, Any]) -> list[Callable[[], None]]:
        """Each gets one type and its transforms ready, and leaves the map as it is."""
        return [partial(self._prepare, name, meshes) for name in self._runs]

    def swaps(self, world: Any) -> list[Callable[[], None]]:
        """Each puts one type's new instances in the place of its old ones."""
        names = {*self._runs, *filter(self._owns, self._types)}
        return [partial(self._swap, name, world) for name in sorted(names)]

    def _prepare(self, name: str, meshes: dict[str, Any]) -> None:
        if name not in self._types:
            kind = unreal.AssetToolsHelpers.get_asset_tools().create_asset(
                name,
                self._folder,
                unreal.FoliageType_InstancedStaticMesh,
                unreal.FoliageType_InstancedStaticMeshFactory(),
            )
            if kind is None:
                raise RuntimeError(f"Unreal could not make '{self._folder}/{name}'.")
            self._library.set_metadata_tag(kind, OWNER, self._plan.key)
            self._types[name] = kind
        runs = self._runs[name]
        if self._types[name].get_editor_property("mesh") != meshes[runs[0]["mesh"]]:
            self._types[name].set_editor_property("mesh", meshes[runs[0]["mesh"]])
        self._placed[name] = [transform_of(row) for run in runs for row in self._plan.rows(run)]

    def _swap(self, name: str, world: Any) -> None:
        unreal.InstancedFoliageActor.remove_all_instances(world, self._types[name])
        if name in self._placed:
            unreal.InstancedFoliageActor.add_instances(world, self._types[name], self._placed[name])

    def _owns(self, name: str) -> bool:
        kind = self._types[name]
        is_type = isinstance(kind, unreal.FoliageType_InstancedStaticMesh)
        return is_type and bool(self._library.get_metadata_tag(kind, OWNER) == self._plan.key)


class Actors:
    """Makes the level's actors, and knows those of an earlier run by their tag."""

    def __init__(self, plan: Plan, assets: Assets) -> None:
        self._plan, self._assets = plan, assets
        self._editor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
        self._parts = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
        self._made: list[Any] = []
        everyone = self._editor.get_all_level_actors()
        self._earlier = [actor for actor in everyone if actor.actor_has_tag(plan.key)]

    def steps(self) -> list[Callable[[], None]]:
        """Each makes one actor."""
        parts = self._plan.parts
        steps = [partial(self._add_cell, cell) for cell in parts["cells"]]
        steps += [partial(self._add_spline, spline) for spline in parts["splines"]]
        return [*steps, *([partial(self._add_water, parts["water"])] if parts["water"] else [])]

    def remove_earlier(self) -> None:
        if self._earlier and not self._editor.destroy_actors(self._earlier):
            raise RuntimeError("Unreal could not remove the earlier actors. Undo, and see its log.")

    def remove_new(self) -> None:
        if self._made:
            self._editor.destroy_actors(self._made)

    def _add_cell(self, cell: dict[str, Any]) -> None:
        actor = self._spawn(cell["label"], cell["location"])
        for run in cell["components"]:
            component = self._add_meshes(actor, run["name"], self._assets.meshes[run["mesh"]])
            if run["mirrored"]:
                component.set_editor_property("reverse_culling", True)
            rows = self._plan.rows(run)
            if self._plan.floats:
                component.set_num_custom_data_floats(self._plan.floats)
            component.add_instances([transform_of(row) for row in rows], False, True)
            for index, row in enumerate(rows):
                for place, value in enumerate(row[10:]):
                    component.set_custom_data_value(index, place, value)

    def _add_water(self, water: dict[str, Any]) -> None:
        rows = self._plan.rows(water)
        actor = self._spawn("Water", rows[0][:3])
        actor.set_editor_property("is_spatially_loaded", False)
        component = self._add_meshes(actor, "Water", self._assets.plane)
        component.set_collision_profile_name("NoCollision")
        if self._assets.water_material:
            component.set_material(0, self._assets.water_material)
        component.add_instances([transform_of(row) for row in rows], False, True)

    def _add_spline(self, spline: dict[str, Any]) -> None:
        actor = self._spawn(spline["label"], spline["transform"][:3])
        component = self._add_component(actor, "Spline", unreal.SplineComponent)
        actor.set_actor_transform(transform_of(spline["transform"]), False, False)
        points = []
        for i, kind in enumerate(spline["types"]):
            pitch, yaw, roll = spline["rotators"][i]
            point = unreal.SplinePoint(
                input_key=float(i),
                position=unreal.Vector(*spline["positions"][i]),
                arrive_tangent=unreal.Vector(*spline["arrive_tangents"][i]),
                leave_tangent=unreal.Vector(*spline["leave_tangents"][i]),
                rotation=unreal.Rotator(roll=roll, pitch=pitch, yaw=yaw),
                scale=unreal.Vector(*spline["scales"][i]),
                type=getattr(unreal.SplinePointType, POINT_TYPES[kind]),
            )
            points.append(point)
        component.set_editor_property("reparam_steps_per_segment", spline["steps"])
        component.clear_spline_points(False)
        component.add_points(points, False)
        component.set_closed_loop(spline["closed"], True)

    def _spawn(self, label: str, location: Sequence[float]) -> Any:
        actor = self._editor.spawn_actor_from_class(unreal.Actor, unreal.Vector(*location))
        if actor is None:
            raise RuntimeError("Unreal could not make an actor. Is the level locked?")
        self._made.append(actor)
        actor.set_editor_property("tags", [unreal.Name(self._plan.key)])
        actor.set_actor_label(f"{self._plan.key}_{label}")
        actor.set_folder_path(self._plan.key)
        if actor.root_component is not None:  # or all that is attached would be movable too
            actor.root_component.set_mobility(unreal.ComponentMobility.STATIC)
        return actor

    def _add_meshes(self, actor: Any, name: str, mesh: Any) -> Any:
        component = self._add_component(
            actor, name, unreal.HierarchicalInstancedStaticMeshComponent
        )
        component.set_static_mesh(mesh)
        component.set_mobility(unreal.ComponentMobility.STATIC)
        return component

    def _add_component(self, actor: Any, name: str, kind: Any) -> Any:
        """As the Details panel does it. A component made by calling its class is not saved."""
        handles = unreal.SubobjectDataBlueprintFunctionLibrary
        parent = self._parts.k2_gather_subobject_data_for_instance(actor)[0]
        wanted = unreal.AddNewSubobjectParams(parent_handle=parent, new_class=kind)
        handle, failure = self._parts.add_new_subobject(wanted)
        if not handles.is_handle_valid(handle):
            raise RuntimeError(f"Unreal could not add a {kind.__name__}. {failure}")
        self._parts.rename_subobject(handle, unreal.Text(name))
        component = handles.get_object(handles.get_data(handle))
        component.modify()
        return component


def load_earlier(key: str, with_foliage: bool) -> None:
    """An actor that World Partition has unloaded is out of reach, and shows no tags."""
    partition, foliage = unreal.WorldPartitionBlueprintLibrary, unreal.InstancedFoliageActor
    guids = [
        each.guid
        for each in partition.get_actor_descs() or []
        if str(each.label).startswith(key)
        or (with_foliage and each.native_class == foliage.static_class())
    ]
    if guids:
        partition.load_actors(guids)


def transform_of(row: Sequence[float]) -> Any:
    """The constructor takes only angles, which snap near a pitch of 90 degrees."""
    transform = unreal.Transform(location=unreal.Vector(*row[:3]), scale=unreal.Vector(*row[7:10]))
    transform.rotation = unreal.Quat(*row[3:7])
    return transform


def main() -> None:
    """The earlier work goes only when the new is complete, so stopping halfway loses nothing."""
    plan = Plan(Path(__file__))
    world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    if world is None:
        raise RuntimeError("Nothing was changed. Open a map, and stop playing it.")
    foliage = Foliage(plan)
    assets = Assets(plan, foliage.faults())
    load_earlier(plan.key, foliage.is_in_use())
    actors = Actors(plan, assets)

    title, steps = f"Import {plan.key}", actors.steps() + foliage.steps(assets.meshes)
    swaps = [actors.remove_earlier, *foliage.swaps(world)]
    work = len(steps) + len(swaps)
    with unreal.ScopedEditorTransaction(title), unreal.ScopedSlowTask(work, title) as task:
        task.make_dialog(True)
        try:
            for step in steps:
                if task.should_cancel():
                    raise RuntimeError("The import was cancelled, and the map is as it was.")
                task.enter_progress_frame(1)
                step()
        except BaseException:
            actors.remove_new()
            raise
        for swap in swaps:
            task.enter_progress_frame(1)
            swap()
    unreal.log(f"{plan.key} is in place. Choose File, Save All to keep it.")


if __name__ == "__main__":
    main()
