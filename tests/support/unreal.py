"""A stand-in for the editor's module `unreal`, with a map and assets that its calls change.

It has only what the import script needs, so any other call fails. hosts/test_stand_in.py holds
each name and signature to the editor's own. How they behave is our reading of the engine.
"""

import enum
import functools
import inspect


class Editor:
    """The state that every call reads and changes. Tests put a new one in `editor`."""

    def __init__(self, assets=(), *, is_partitioned=False):
        self.assets = {path: StaticMesh() for path in assets}
        self.actors, self.foliage, self.metadata = [], {}, {}
        self.is_partitioned, self.unloaded = is_partitioned, []
        self.foliage_actor = InstancedFoliageActor()
        self.world = World()
        self.transactions, self.open_transactions, self.changes = [], 0, 0
        self.tasks, self.cancel_after = [], None
        self.components_left = 10**9  # before it refuses to add one
        self.log = []

    def change(self):
        assert self.open_transactions == 1, "this change could not be undone"
        self.changes += 1


def _typed(function):
    """Refuse arguments that are not of their annotated classes, as the editor does."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def checked(*arguments, **named):
        for name, value in signature.bind(*arguments, **named).arguments.items():
            wanted = signature.parameters[name].annotation
            if isinstance(wanted, list):
                assert all(isinstance(each, wanted[0]) for each in value), (name, value)
            elif wanted is not signature.empty:
                converted = {Name: str, Text: str, float: int}.get(wanted, wanted)
                assert isinstance(value, wanted | converted), (name, value)
        return function(*arguments, **named)

    return checked


class Name:
    def __init__(self, value="None"):
        assert len(value) < 1024
        self._value = value

    def __str__(self):
        return self._value


class Text:
    def __init__(self, value=""):
        self._value = value

    def __str__(self):
        return self._value


class _Closed:
    """Takes no attribute but those that its class declares, and its own private ones."""

    def __setattr__(self, name, value):
        assert name.startswith("_") or hasattr(type(self), name), name
        super().__setattr__(name, value)


class Vector(_Closed):
    @_typed
    def __init__(self, x: float = 0.0, y: float = 0.0, z: float = 0.0):
        self._values = [x, y, z]


class Rotator(_Closed):
    @_typed
    def __init__(self, roll: float = 0.0, pitch: float = 0.0, yaw: float = 0.0):
        self._pitch_yaw_roll = [pitch, yaw, roll]


class Quat(_Closed):
    @_typed
    def __init__(self, x: float = 0.0, y: float = 0.0, z: float = 0.0, w: float = 0.0):
        self._values = [x, y, z, w]


class Transform(_Closed):
    @_typed
    def __init__(self, location: Vector = None, rotation: Rotator = None, scale: Vector = None):
        assert rotation is None, "angles snap near the poles"
        self._location = location._values if location else [0, 0, 0]
        self._rotation, self._scale = [0, 0, 0, 1], scale._values if scale else [1, 1, 1]

    @property
    def rotation(self):
        return Quat(*self._rotation)

    @rotation.setter
    @_typed
    def rotation(self, value: Quat):
        self._rotation = value._values


class ComponentMobility(enum.Enum):
    STATIC, MOVABLE = range(2)


class SplinePointType(enum.Enum):
    LINEAR, CURVE, CONSTANT, CURVE_CUSTOM_TANGENT = range(4)


class SplinePoint(_Closed):
    @_typed
    def __init__(
        self,
        input_key: float = 0.0,
        position: Vector = None,
        arrive_tangent: Vector = None,
        leave_tangent: Vector = None,
        rotation: Rotator = None,
        scale: Vector = None,
        type: SplinePointType = SplinePointType.LINEAR,
    ):
        self._key, self._type, self._rotator = input_key, type, rotation._pitch_yaw_roll
        self._vectors = [each._values for each in (position, arrive_tangent, leave_tangent, scale)]


class Object(_Closed):
    _PROPERTIES = ()  # for each editor property its name, its type and its first value

    def __init__(self):
        self._properties = {name: first for name, _, first in self._PROPERTIES}
        self._is_modified = False

    @classmethod
    def static_class(cls):
        return cls

    def modify(self, always_mark_dirty=True):
        editor.change()
        self._is_modified = True
        return True

    def get_editor_property(self, name):
        return self._properties[name]

    def set_editor_property(self, name, value, notify_mode=None):
        (kind,) = (kind for known, kind, _ in self._PROPERTIES if known == name)
        assert isinstance(value, kind), (name, value)
        editor.change()
        self._properties[name] = value


class World(Object):
    pass


class StaticMesh(Object):
    pass


class MaterialInterface(Object):
    pass


class FoliageType_InstancedStaticMesh(Object):
    _PROPERTIES = (("mesh", StaticMesh, None),)


class FoliageType_InstancedStaticMeshFactory(Object):
    pass


class SceneComponent(Object):
    _mobility, _parent, _name = ComponentMobility.MOVABLE, None, ""

    @_typed
    def set_mobility(self, new_mobility: ComponentMobility):
        editor.change()
        is_held = self._parent and self._parent._mobility == ComponentMobility.MOVABLE
        self._mobility = ComponentMobility.MOVABLE if is_held else new_mobility


class HierarchicalInstancedStaticMeshComponent(SceneComponent):
    _PROPERTIES = (("reverse_culling", bool, False),)
    _mesh = _material = _collision = None
    _floats, _instances, _custom = 0, (), ()

    @_typed
    def set_static_mesh(self, new_mesh: StaticMesh):
        editor.change()
        self._mesh = new_mesh
        return True

    @_typed
    def set_material(self, element_index: int, material: MaterialInterface):
        editor.change()
        self._material = element_index, material

    @_typed
    def set_collision_profile_name(self, collision_profile_name: Name, update_overlaps=True):
        editor.change()
        self._collision = str(collision_profile_name)

    @_typed
    def add_instances(
        self,
        instance_transforms: [Transform],
        should_return_indices: bool,
        world_space: bool = False,
        update_navigation: bool = True,
    ):
        assert self._is_modified, "the editor neither saves nor undoes this by itself"
        assert world_space, "the actor does not stand at the origin"
        editor.change()
        self._instances = [*self._instances, *instance_transforms]
        self._custom = [*self._custom, *([0.0] * self._floats for _ in instance_transforms)]
        return []

    @_typed
    def set_num_custom_data_floats(self, num_custom_data_floats: int):
        editor.change()
        self._floats = num_custom_data_floats
        self._custom = [[0.0] * self._floats for _ in self._instances]

    @_typed
    def set_custom_data_value(
        self,
        instance_index: int,
        custom_data_index: int,
        custom_data_value: float,
        mark_render_state_dirty: bool = False,
    ):
        editor.change()
        self._custom[instance_index][custom_data_index] = custom_data_value
        return True


class SplineComponent(SceneComponent):
    _PROPERTIES = (("reparam_steps_per_segment", int, 10),)
    _points, _closed, _is_updated = ("a new spline's", "two points"), False, True

    @_typed
    def clear_spline_points(self, update_spline: bool = True):
        editor.change()
        self._points, self._is_updated = (), update_spline

    @_typed
    def add_points(self, points: [SplinePoint], update_spline: bool = True):
        editor.change()
        self._points, self._is_updated = [*self._points, *points], update_spline

    @_typed
    def set_closed_loop(self, closed_loop: bool, update_spline: bool = True):
        editor.change()
        self._closed, self._is_updated = closed_loop, update_spline


class Actor(Object):
    _PROPERTIES = ("tags", list, ()), ("is_spatially_loaded", bool, True)
    _label = _folder = ""

    def __init__(self):
        super().__init__()
        self._root, self._components, self._transform = SceneComponent(), [], Transform()

    @property
    def root_component(self):
        return self._root

    @_typed
    def actor_has_tag(self, tag: Name):
        return str(tag).lower() in (str(each).lower() for each in self._properties["tags"])

    @_typed
    def set_actor_label(self, new_actor_label: str, mark_dirty: bool = True):
        editor.change()
        self._label = new_actor_label

    @_typed
    def set_folder_path(self, new_folder_path: Name):
        editor.change()
        self._folder = str(new_folder_path)

    @_typed
    def set_actor_transform(self, new_transform: Transform, sweep: bool, teleport: bool):
        editor.change()
        self._transform = new_transform


class InstancedFoliageActor(Actor):
    @classmethod
    @_typed
    def add_instances(
        cls,
        world_context_object: World,
        foliage_type: FoliageType_InstancedStaticMesh,
        transforms: [Transform],
    ):
        assert foliage_type.get_editor_property("mesh") is not None
        assert editor.foliage_actor not in editor.unloaded
        editor.change()
        editor.foliage.setdefault(foliage_type, []).extend(transforms)

    @classmethod
    @_typed
    def remove_all_instances(
        cls, world_context_object: World, foliage_type: FoliageType_InstancedStaticMesh
    ):
        editor.change()
        if editor.foliage_actor not in editor.unloaded:
            editor.foliage.pop(foliage_type, None)


class EditorActorSubsystem(Object):
    @_typed
    def spawn_actor_from_class(
        self, actor_class: type, location: Vector, rotation: Rotator = None, transient: bool = False
    ):
        assert not transient, "it would not be saved"
        editor.change()
        editor.actors.append(actor := actor_class())
        actor._transform = Transform(location)
        return actor

    def get_all_level_actors(self):
        return [actor for actor in editor.actors if actor not in editor.unloaded]

    @_typed
    def destroy_actors(self, actors_to_destroy: [Actor]):
        editor.change()
        for actor in actors_to_destroy:
            editor.actors.remove(actor)
        return True


class Guid(_Closed):
    pass


class ActorDesc(_Closed):
    @property
    def guid(self):
        guid = Guid()
        guid._actor = self._actor
        return guid

    @property
    def label(self):
        return Name(self._actor._label)

    @property
    def native_class(self):
        return type(self._actor)


class WorldPartitionBlueprintLibrary(Object):
    @classmethod
    def get_actor_descs(cls):
        actors = [*editor.actors, editor.foliage_actor]
        descs = [ActorDesc() for _ in actors]
        for desc, actor in zip(descs, actors, strict=True):
            desc._actor = actor
        return descs if editor.is_partitioned else None

    @classmethod
    @_typed
    def load_actors(cls, actors_to_load: [Guid]):
        loaded = [guid._actor for guid in actors_to_load]
        editor.unloaded = [actor for actor in editor.unloaded if actor not in loaded]


class SubobjectDataHandle(_Closed):
    _object = None


class SubobjectData(_Closed):
    _object = None


def _wrapped(kind, thing):
    wrapper = kind()
    wrapper._object = thing
    return wrapper


class AddNewSubobjectParams(_Closed):
    @_typed
    def __init__(self, parent_handle: SubobjectDataHandle = None, new_class: type = Object):
        self._actor, self._class = parent_handle._object, new_class


class SubobjectDataSubsystem(Object):
    @_typed
    def k2_gather_subobject_data_for_instance(self, context: Actor):
        things = context, context._root, *context._components
        return [_wrapped(SubobjectDataHandle, thing) for thing in things]

    @_typed
    def add_new_subobject(self, params: AddNewSubobjectParams):
        editor.components_left -= 1
        if editor.components_left < 0 or not isinstance(params._actor, Actor):
            return SubobjectDataHandle(), Text()
        editor.change()
        params._actor._components.append(component := params._class())
        component._parent = params._actor._root
        return _wrapped(SubobjectDataHandle, component), Text()

    @_typed
    def rename_subobject(self, handle: SubobjectDataHandle, new_name: Text):
        editor.change()
        handle._object._name = str(new_name)
        return True


class SubobjectDataBlueprintFunctionLibrary(Object):
    @classmethod
    @_typed
    def is_handle_valid(cls, data_handle: SubobjectDataHandle):
        return data_handle._object is not None

    @classmethod
    @_typed
    def get_data(cls, data_handle: SubobjectDataHandle):
        return _wrapped(SubobjectData, data_handle._object)

    @classmethod
    @_typed
    def get_object(cls, data: SubobjectData, even_if_pending_kill: bool = False):
        return data._object


class UnrealEditorSubsystem(Object):
    def get_editor_world(self):
        return editor.world


class EditorAssetSubsystem(Object):
    @_typed
    def does_directory_exist(self, directory_path: str):
        return any(path.startswith(f"{directory_path}/") for path in editor.assets)

    @_typed
    def list_assets(self, directory_path: str, recursive: bool = True, include_folder=False):
        assert self.does_directory_exist(directory_path), "the editor logs an error"
        paths = (path.rpartition("/") for path in editor.assets)
        return [f"{folder}/{name}.{name}" for folder, _, name in paths if folder == directory_path]

    @_typed
    def get_metadata_tag(self, object: Object, tag: Name):
        return editor.metadata.get((object, str(tag)), "")

    @_typed
    def set_metadata_tag(self, object: Object, tag: Name, value: str):
        editor.change()
        editor.metadata[object, str(tag)] = value


class AssetTools(Object):
    @_typed
    def create_asset(
        self,
        asset_name: str,
        package_path: str,
        asset_class: type,
        factory: FoliageType_InstancedStaticMeshFactory,
        calling_context: Name = "None",
    ):
        path = f"{package_path}/{asset_name}"
        assert path.replace("/", "_").isidentifier(), "the editor refuses such a name"
        assert path not in editor.assets, "the editor asks whether to overwrite it"
        editor.change()
        editor.assets[path] = asset_class()
        return editor.assets[path]


class AssetToolsHelpers(Object):
    @classmethod
    def get_asset_tools(cls):
        return AssetTools()


class ScopedEditorTransaction(_Closed):
    @_typed
    def __init__(self, desc: Text):
        self._title = str(desc)

    def __enter__(self):
        editor.transactions.append(self._title)
        editor.open_transactions += 1
        return self

    def __exit__(self, type, value, traceback):
        editor.open_transactions -= 1  # and nothing is rolled back
        return False


class ScopedSlowTask(_Closed):
    @_typed
    def __init__(self, work: float, desc: Text = "", enabled: bool = True):
        self._work, self._done, self._can_cancel = work, 0, False

    def __enter__(self):
        editor.tasks.append(self)
        return self

    def __exit__(self, type, value, traceback):
        return False

    @_typed
    def make_dialog(self, can_cancel: bool = False, allow_in_pie: bool = False):
        self._can_cancel = can_cancel

    @_typed
    def enter_progress_frame(self, work: float = 1.0, desc: Text = ""):
        self._done += work
        assert self._done <= self._work

    def should_cancel(self):
        return self._can_cancel and self._done == editor.cancel_after


@_typed
def get_editor_subsystem(subsystem: type):
    assert subsystem in (EditorActorSubsystem, EditorAssetSubsystem, UnrealEditorSubsystem)
    return subsystem()


@_typed
def get_engine_subsystem(subsystem: type):
    assert subsystem is SubobjectDataSubsystem
    return subsystem()


@_typed
def load_asset(name: str):
    folder, _, file = name.rpartition("/")
    package, dot, asset = file.partition(".")
    return None if dot and asset != package else editor.assets.get(f"{folder}/{package}")


def log(arg):
    editor.log.append(arg)


editor = Editor()
