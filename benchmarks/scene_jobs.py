"""The scene systems' jobs. Ceilings, emitters and portals are made outside the timing."""

from functools import partial

import numpy as np

import directive as dv
from directive._support.types import FloatArray

from . import numpy_scenes
from .job import Job
from .timing import Call

PITCH = 60.0


def _wind_job(side: int, count: int, falloff: float) -> Job:
    """Each emitter reaches about 200 tiles."""
    rng, wind = np.random.default_rng(0), dv.wind.Wind()
    places = rng.uniform((0, 0, -150), (side * PITCH, side * PITCH, -20), (count, 3))
    radii = rng.uniform(440, 540, count)
    for place, radius in zip(places, radii, strict=True):
        wind.add(place, dv.wind.Emitter(radius, falloff=falloff))
    ceiling = dv.ceiling.Ceiling((side, side), (side * PITCH, side * PITCH))
    theirs = partial(numpy_scenes.wind, side, PITCH, places, radii, falloff)
    return Job(lambda: ceiling.wind_at_tiles(wind), {"NumPy": theirs})


def _holding(call: Call) -> Call:
    """Keep each result until the next is made, as a simulation does. Freeing so much at once
    would hand it back to the system, and have every call pay for new pages."""
    held = [None]

    def hold() -> object:
        held[0] = call()
        return held[0]

    return hold


def _portal_job(speed: float) -> Job:
    """Doors of 4 by 4 m, anywhere in a cube of 20 m."""
    rng = np.random.default_rng(0)
    ends = dv.Transforms(rng.uniform(-800, 800, (8, 2, 3)), rng.normal(size=(8, 2, 4)))
    portals = [dv.Portal(entry, exit, (400, 400)) for entry, exit in ends]
    bodies = rng.uniform(-1000, 1000, (10**6, 3)), rng.normal(0, speed / 3**0.5, (10**6, 3)), 1 / 60

    def ours() -> tuple[FloatArray, FloatArray]:
        step = dv.portals.advance(portals, *bodies)
        return step.location, step.velocity

    theirs = partial(numpy_scenes.Portals(portals).advance, *bodies)
    return Job(_holding(ours), {"NumPy": _holding(theirs)}, bodies)


def _ripple_job() -> Job:
    surface = dv.ripples.Surface((200, 200), (512, 512), damping=0.0)
    surface.disturb(np.random.default_rng(0).uniform(-90, 90, (50, 2)))

    def ours() -> FloatArray:
        surface.step(surface.tick)
        return surface._surface()

    return Job(ours, {"NumPy": numpy_scenes.Ripples(surface).tick}, (surface._surface(),) * 2)


def scene_jobs() -> dict[str, Job]:
    return {
        "wind of 256 emitters on 100,000 tiles": _wind_job(316, 256, 1.0),
        "bodies through 8 portals": _portal_job(600),
        "a tick of 512 × 512 ripples": _ripple_job(),
    }
