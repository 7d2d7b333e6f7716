"""A job: our call, its peers' calls, and its floor. Every call allocates its result."""

import dataclasses
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

import directive as dv
from directive._model.transforms import parts_of

from .timing import Call


@dataclass(frozen=True)
class Job:
    ours: Call
    peers: dict[str, Call]
    inputs: tuple[object, ...] = ()
    """The arrays among these are what any program would have to read."""
    tolerance: float | None = 1e-7
    """None where the peers do the same work, but have other results or another form of them."""
    floor: Call | None = None
    """For a job whose result is no array."""


def with_peers(modules: dict[str, ModuleType], ours: Call, name: str, *arguments: object) -> Job:
    """Our call, beside the function of that name in each module that has one."""
    peers = {
        peer: partial(getattr(module, name), *arguments)
        for peer, module in modules.items()
        if hasattr(module, name)
    }
    return Job(ours, peers, arguments)


def also(job: Job, **peers: Call) -> Job:
    return dataclasses.replace(job, peers=job.peers | peers)


def _as_tuple(result: object) -> tuple[Any, ...]:
    return result if isinstance(result, tuple) else (result,)


def check_agreement(name: str, job: Job) -> None:
    """A peer that computes something else is no peer."""
    if job.tolerance is None:
        return
    ours = job.ours()
    wanted = dataclasses.astuple(ours) if dataclasses.is_dataclass(ours) else _as_tuple(ours)
    for peer, call in job.peers.items():
        theirs = _as_tuple(call())
        if isinstance(ours, dv.Transforms):  # q and -q are one rotation
            signs = np.sign((theirs[1] * ours.rotation).sum(axis=1, keepdims=True))
            wanted = ours.location, signs * ours.rotation
        for got, want in zip(theirs, wanted, strict=False):
            np.testing.assert_allclose(
                got, want, job.tolerance, job.tolerance, err_msg=f"{name}: {peer}"
            )


def _stored_bytes(value: Any) -> int:
    if isinstance(value, dv.Instances):
        return _stored_bytes(value.transforms) + value.id.nbytes
    if isinstance(value, dv.Transforms):
        return _stored_bytes(parts_of(value))
    if isinstance(value, dv.Heightfield):
        return value.heights.nbytes
    if isinstance(value, dv.HexMap):
        return len(value) * 4 * (2 + 1 + 6)  # int32: the cell, its slot and its neighbours
    if dataclasses.is_dataclass(value):
        value = tuple(getattr(value, each.name) for each in dataclasses.fields(value))
    if isinstance(value, tuple):
        return sum(map(_stored_bytes, value))
    return value.nbytes if isinstance(value, np.ndarray) else 0


def floors_of(job: Job) -> list[Call]:
    """Calls that move as many bytes as the job must, and do nothing else. The fastest counts: new
    memory may cost page faults, but is the likelier to be in the cache."""
    if job.floor:
        return [job.floor]
    read, written = _stored_bytes(job.inputs), _stored_bytes(job.ours())
    if written < read / 100:
        return [np.ones(read // 8, np.int64).max]
    if read < written / 100:
        return [partial(np.full, written, 1, np.uint8), partial(np.ones(written, np.uint8).fill, 1)]
    target, source = np.ones((2, (read + written) // 16))  # a copy reads half, and writes half
    return [source.copy, partial(np.copyto, target, source)]
