"""How much memory a call takes, and what happens when there is none."""

import ctypes
import os
import sys

import pytest

from ..support.helpers import output_of

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's process accounts"),
    pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="has its own allocator"),
]

PRELUDE = """
        import resource, numpy as np, directive as dv
        from directive import *
        def status(field):
            return 1024 * int(open("/proc/self/status").read().split(field + ":")[1].split()[0])
        def leave(room):
            most = resource.RLIM_INFINITY if room is None else status("VmSize") + room
            resource.setrlimit(resource.RLIMIT_AS, (most, resource.RLIM_INFINITY))
"""


@pytest.mark.parametrize(
    ("call", "result_bytes"),
    [
        ("dv.points.sphere(n, 1)", 24),
        ("dv.noise.offset(points, 37, 25)", 24),
        ("dv.noise.offset(narrow, 37, 25)", 24),
        ("dv.noise.offset(points, 37, 25, out=points)", 0),
        ("dv.screen.indicators(dv.Camera(), points)", 25),
        ("dv.Transforms(points, (0, 90, 0), 2)", 24),
        ("dv.Transforms.facing(narrow, (1, 2, 3))", 56),
        ("dv.Spline(points[:99]).sample_points(count=n)", 24),
        ("dv.random.in_sphere(1, n, rng=rng)", 24),
        ("dv.stats.normalize(points)", 24),
        ("dv.stats.median(points)", 0),
        ("dv.stats.median(narrow)", 0),
        ("dv.stats.median(whole)", 0),
        ("dv.stats.percentile(points, [5, 50, 95], axis=0)", 0),
        ("dv.stats.std(narrow), dv.stats.sum(whole), dv.stats.circular_mean(points)", 0),
    ],
)
def test_a_call_needs_its_result_and_a_tenth_more(call, result_bytes):
    count = 4_000_000
    script = f"""
        n, rng = {count}, np.random.default_rng(0)
        points, narrow = rng.random((n, 3)), rng.random((n, 3), "f4")
        whole = rng.integers(0, 3, (n, 3), "i4")
        before = status("VmHWM")
        {call}
        print(status("VmHWM") - before)
    """
    grown = int(output_of(PRELUDE + script, DIRECTIVE_THREADS="2")) / count
    assert 0.9 * result_bytes <= grown <= result_bytes + 2.4


def test_erosion_takes_less_than_100_bytes_a_sample():
    script = """
        ground = dv.Heightfield.fractal((1009, 1009), 5e4, 6e3)
        before = status("VmHWM")
        dv.terrain.erode(ground, hardness=dv.Mask([[0, 0], [0, 1]], ground.bounds))
        print(status("VmHWM") - before)
    """
    untrimmed = {"MALLOC_MMAP_THRESHOLD_": "65536"}  # glibc then keeps no freed block for later
    assert 24 < int(output_of(PRELUDE + script, **untrimmed)) / 1009**2 < 100


def test_a_refused_size_costs_no_memory():
    script = """
        many = np.broadcast_to(np.float32(1), (2 * 10**9, 3))
        ground = dv.Heightfield(np.zeros((2, 2)))
        before = status("VmHWM")
        for call in (
            lambda: dv.points.grid((10**5, 10**4), 1),
            lambda: dv.noise.offset(many, 1, 1),
            lambda: dv.Transforms.facing(many, (0, 0, 0)),
            lambda: dv.Instances(many),
            lambda: dv.Spline(many),
            lambda: ground.drape(many),
            lambda: dv.hexgrid.hexagon(10**5),
            lambda: dv.scatter.poisson(((0, 0), (30_000, 30_000)), 1),
            lambda: dv.ripples.Surface((1, 1), (10**5, 10**4)),
            lambda: dv.ceiling.Ceiling((10**5, 10**4), (1, 1)),
            lambda: dv.random.in_sphere(1, 10**9),
        ):
            try:
                print(call())
            except ValueError as error:
                assert "set_size_limit" in str(error), error
        print(status("VmHWM") - before)
    """
    assert int(output_of(PRELUDE + script)) < 4 * 2**20


def test_without_room_for_a_thread_the_caller_does_the_work():
    script = """
        import threading
        dv.set_threads(1)
        expected, out = dv.points.sphere(10**6, 5), np.zeros((10**6, 3))
        dv.set_threads(8)
        leave(2**19)  # half of a helper's stack
        dv.points.sphere(10**6, 5, out=out)
        threading.stack_size(2**20)
        try:
            threading.Thread().start()
        except RuntimeError:
            leave(None)
            print(np.array_equal(out, expected))
    """
    assert output_of(PRELUDE + script) == "True"


def test_a_failed_allocation_is_a_memory_error_wherever_it_comes():
    """Each kernel gets more and more room, until it gives its usual bits."""
    script = """
        from tests.support.kernels import KERNELS, digest
        dv.set_threads(2)
        np.setbufsize(16)  # NumPy itself crashes if it cannot allocate a ufunc's buffer
        import warnings
        # Where == cannot allocate its result, NumPy 1.24 only warns, and gives False.
        warnings.filterwarnings("error", "elementwise comparison failed")
        failures = 0
        for name in KERNELS:
            expected, room = digest(name, [30_001]), 2**17
            while True:
                try:
                    leave(room)
                    got = digest(name, [30_001])
                    break
                except (MemoryError, DeprecationWarning):
                    failures, room = failures + 1, room * 3 // 2
                finally:
                    leave(None)
            assert got == expected, name
        print(failures)
    """
    # With these, glibc takes every large block from the system, and keeps none for later.
    untrimmed = {"MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_ARENA_MAX": "1"}
    assert int(output_of(PRELUDE + script, **untrimmed)) > 300


def test_working_space_is_freed_after_a_result_and_after_an_interrupt():
    """tracemalloc, which the other leak tests use, does not see what the C runtime allocates."""
    if not hasattr(ctypes.CDLL(None), "mallinfo2"):
        pytest.skip("reads glibc's accounts")
    script = """
        import contextlib, ctypes, gc, signal
        from tests.support.kernels import KERNELS

        class Accounts(ctypes.Structure):
            _fields_ = [("counts", ctypes.c_size_t * 10)]
        accounts = ctypes.CDLL(None).mallinfo2
        accounts.restype = Accounts
        def in_use():
            gc.collect()
            counts = accounts().counts
            return counts[4] + counts[7]  # in blocks of their own, and in the heap

        def interrupted(call):
            with contextlib.suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.02)
                call()
                signal.pause()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        ones = np.broadcast_to(1.0, (10**4, 10**8))
        calls = {name: lambda f=f: f(5001) for name, (f, _) in KERNELS.items()} | {
            "long median": lambda: interrupted(lambda: stats.median(ones, axis=1)),
            "many percents": lambda: interrupted(
                lambda: stats.percentile(ones[:, : 10**6], range(99), axis=1)
            ),
            "wide scatter": lambda: interrupted(lambda: scatter.poisson(((0, 0), (3e3, 3e3)), 1)),
        }
        gc.freeze()
        for name, call in calls.items():
            # Caches fill up and then stop growing.
            for _ in range(10):
                before = in_use()
                call(), call()
                if in_use() - before < 1024:
                    break
            else:
                print(name)
    """
    # glibc counts the freed blocks in a thread's cache as in use, and that cache fills by chance.
    assert output_of(PRELUDE + script, GLIBC_TUNABLES="glibc.malloc.tcache_count=0") == ""
