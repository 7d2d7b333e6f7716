"""A valid call of every public function, recorded while the examples and the kernels' table run."""

import contextlib
import copy
import functools
import importlib.util
import inspect
import io
import os
import sys
import tempfile

import directive as dv

from ..nodes.compare import converted
from ..nodes.inputs import INPUTS, draw
from . import library
from .docstrings import DOCSTRINGS, doctest_of, library_for
from .kernels import KERNELS
from .surface import FUNCTIONS


def is_installed(name):
    return importlib.util.find_spec(library_for(name)) is not None


NAMES = [name for name in FUNCTIONS if is_installed(name)]


def run_docstrings():
    for name in filter(is_installed, DOCSTRINGS):
        test = doctest_of(name)
        for example in test.examples:
            exec(example.source, test.globs)


def run_the_rest():
    for kernel, _ in KERNELS.values():
        kernel(9)
    for name in INPUTS:
        getattr(dv.nodes, name)(*map(converted, draw(name, 0).values()))
    dv.nodes.find_screen_edge_location_for_world_location(dv.Camera(), library.V, 0.9)
    dv.Heightfield(library.GROUND.heights[:8, :15]).write("ground.r16")
    dv.Heightfield.read("ground.r16", shape=(8, 15))
    dv.io.write("post.glb", library.V)
    dv.Mesh.read("post.glb")
    forest = dv.Level(instances=library.V, splines={"road": dv.Spline([(0, 0, 0), library.V])})
    dv.hosts.unreal.export(forest, "unreal")
    if is_installed("blender"):
        dv.hosts.blender.load(forest)
    library.LAYOUT.rectangle((2, 3))
    library.DOOR.map_transforms(library.STOPS)
    dv.RandomStream(1).reset()
    dv.cursor.Tracker().reset()

    door = dv.Portal.mirror(dv.Transforms((0, 0, 0)), (99, 99))
    events = dv.portals.advance([door], [(1, 0, 0)], (-9, 0, 0), 1).events
    dv.ripples.Surface(door.size, (9, 9)).splash(door, events)

    wind = dv.wind.Wind([dv.wind.PocketVolume((0, 0, 0), (9, 9, 9))])
    fan, ceiling = wind.add((1, 2, 3)), dv.ceiling.Ceiling((3, 2), (300, 200))
    ceiling.index((1, 1))
    ceiling.wind_at_tiles(wind)
    wind.move(fan, (3, 2, 1))
    wind.send(fan, (9, 9, 9))
    wind.remove(fan)
    wind.set_interval(0, 0.5)
    wind.spawn(0, radius=9)
    wind.bake(2, 0.3)


@functools.cache
def calls():
    """For each function, its arguments by name. One that nothing calls is missing."""
    code_of = {name: inspect.unwrap(FUNCTIONS[name]).__code__ for name in NAMES}
    codes, found = set(code_of.values()), {}

    def record(frame, event, _):
        if event == "call" and frame.f_code in codes and frame.f_code not in found:
            given = {key: each for key, each in frame.f_locals.items() if key != "__class__"}
            if frame.f_code.co_name == "__init__":
                given["self"] = type(given["self"])
                if given["self"].__init__.__code__ is not frame.f_code:  # called through super()
                    return
            found[frame.f_code] = copy.deepcopy(given)

    before, settings = os.getcwd(), dv.info()
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        os.chdir(folder)
        sys.setprofile(record)
        try:
            run_docstrings()
            run_the_rest()
        finally:
            sys.setprofile(None)
            os.chdir(before)
            dv.set_threads(None)
            dv.set_size_limit(settings.size_limit)
    return {name: found[code] for name, code in code_of.items() if code in found}


def example(name):
    """A copy of the arguments, which a call may change."""
    return copy.deepcopy(calls()[name])


def call(name, arguments):
    named = dict(arguments)
    function, positional = FUNCTIONS[name], []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind == parameter.VAR_KEYWORD:
            named |= named.pop(parameter.name)
        elif parameter.kind == parameter.VAR_POSITIONAL:
            positional += named.pop(parameter.name)
        elif parameter.kind != parameter.KEYWORD_ONLY:
            positional.append(named.pop(parameter.name))
    if function.__name__ == "__init__":
        function = positional.pop(0)
    return function(*positional, **named)
