"""A stand-in for the editor's `unreal` module, with only what the example in docs/files.md needs.

Arguments have the names and the order that Unreal 5.6 gives them. Any other call is an error.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import directive as dv

level = []  # the actors that have been spawned


@dataclass(frozen=True)
class Vector:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@dataclass(frozen=True)
class Rotator:
    roll: float = 0.0
    pitch: float = 0.0
    yaw: float = 0.0


@dataclass(frozen=True)
class Quat:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 0.0

    def rotator(self):
        pitch, yaw, roll = dv.quat.to_rotator((self.x, self.y, self.z, self.w))
        return Rotator(roll, pitch, yaw)


@dataclass(frozen=True)
class Transform:
    location: list[float]  # the editor takes a list for a Vector
    rotation: Rotator
    scale: list[float]


@dataclass(frozen=True)
class StaticMesh:
    path: str


@dataclass(slots=True)
class HierarchicalInstancedStaticMeshComponent:
    mesh: StaticMesh | None = None
    instances: list[Transform] = field(default_factory=list)

    def set_static_mesh(self, new_mesh):
        assert isinstance(new_mesh, StaticMesh)
        self.mesh = new_mesh
        return True

    def add_instances(
        self, instance_transforms, should_return_indices, world_space=False, update_navigation=True
    ):
        assert all(isinstance(each.rotation, Rotator) for each in instance_transforms)
        self.instances += instance_transforms


@dataclass(slots=True)
class Actor:
    components: list = field(default_factory=list)

    def get_component_by_class(self, component_class=None):
        return next((each for each in self.components if isinstance(each, component_class)), None)


@dataclass(frozen=True)
class SubobjectDataHandle:
    actor: Actor


@dataclass(frozen=True)
class AddNewSubobjectParams:
    parent_handle: SubobjectDataHandle
    new_class: type


class EditorActorSubsystem:
    def spawn_actor_from_class(self, actor_class, location):
        assert location == Vector(), "only at the origin are local and world space the same"
        level.append(actor_class())
        return level[-1]


class SubobjectDataSubsystem:
    def k2_gather_subobject_data_for_instance(self, context):
        return [SubobjectDataHandle(context)]

    def add_new_subobject(self, params):
        params.parent_handle.actor.components.append(params.new_class())


def get_editor_subsystem(subsystem):
    assert subsystem is EditorActorSubsystem
    return subsystem()


def get_engine_subsystem(subsystem):
    assert subsystem is SubobjectDataSubsystem
    return subsystem()


def load_asset(name):
    return StaticMesh(name)
