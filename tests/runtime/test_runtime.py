"""Settings, threads and signals."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import directive as dv

from ..support.helpers import output_of, python
from ..support.kernels import KERNELS, digest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's process accounts")


def test_settings_read_back():
    dv.set_threads(7)
    dv.set_size_limit(12345)
    now = dv.info()
    assert (now.version, now.threads, now.size_limit) == (dv.__version__, 7, 12345)


def test_the_defaults_are_the_fastest_instruction_set_and_8_gib():
    got = output_of("import directive; now = directive.info(); print(now.isa, now.size_limit)")
    assert got == f"{dv.info().available_isas[-1]} {8 * 2**30}"


def test_environment_variables_set_the_settings():
    script = "import directive; now = directive.info(); print(now.isa, now.threads, now.size_limit)"
    got = output_of(
        script, DIRECTIVE_ISA="baseline", DIRECTIVE_THREADS="3", DIRECTIVE_SIZE_LIMIT="99"
    )
    assert got == "baseline 3 99"


@pytest.mark.parametrize(
    ("name", "text"),
    [("DIRECTIVE_ISA", "mmx"), ("DIRECTIVE_THREADS", "0"), ("DIRECTIVE_SIZE_LIMIT", "lots")],
)
def test_a_bad_environment_variable_is_named(name, text):
    assert f"ValueError: {name}={text}" in python("-c", "import directive", **{name: text}).stderr


@linux_only
def test_the_default_thread_count_follows_affinity():
    script = """
        import os, directive
        print(directive.info().threads)
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        print(directive.info().threads)
    """
    assert output_of(script).split() == [str(len(os.sched_getaffinity(0))), "1"]


def test_an_unbuilt_checkout_says_what_to_run(tmp_path):
    unbuilt = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(dv.__file__).parent, tmp_path / "directive", ignore=unbuilt)
    # -S leaves out the installed copy.
    error = python("-S", "-c", "import directive", cwd=tmp_path).stderr
    assert "extension is not built" in error
    assert "pip install -e ." in error


def test_calls_from_many_python_threads_agree():
    def work(name):
        return digest(name, [50_001])

    dv.set_threads(3)
    alone = list(map(work, KERNELS))
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(work, [name for name in KERNELS for _ in range(3)]))
    assert together[0::3] == together[1::3] == together[2::3] == alone


def test_calls_fit_a_stack_of_128_kb(isa):
    script = """
        import threading, numpy as np, directive as dv
        points = dv.points.sphere(1_000_003, 500).astype("f4")
        def work():
            dv.screen.indicators(dv.Camera(points[:999]), dv.noise.offset(points[:999], 9, 9))
            for values in points, points[:3000].reshape(100, -1):
                dv.stats.median(values, axis=0), dv.stats.weighted_mean(values, values[:, 0])
                dv.stats.std(values, axis=0), dv.stats.rms(values * 0, axis=0)
            holed = np.where(points[:120_000] > 499, np.nan, points[:120_000])
            for rows in 100, 1000, 20_000:  # some columns are done again, one at a time
                dv.stats.median(holed.reshape(rows, -1), axis=0)
                dv.stats.std(holed.reshape(rows, -1), axis=0)
            dv.Heightfield.fractal((99, 99), 500, 1, kind="cellular", warp=9)
            spline = dv.Spline(points[:99], rotation=points[:99])
            turns = spline.sample_transforms(count=999).rotation
            dv.quat.slerp(turns, turns[::-1], 0.3), spline.closest(points[:999])
            dv.HexLayout(5).from_location(dv.Transforms.facing(points[:999], (0, 0, 0)).location)
            print(dv.stats.median(points).round())
        threading.stack_size(128 * 1024)
        threading.Thread(target=work).start()
    """
    assert abs(float(output_of(script, DIRECTIVE_ISA=isa))) == 0


@pytest.mark.once
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_runs_threaded_kernels():
    script = """
        import os, signal, threading, numpy as np, directive as dv
        from tests.support.kernels import KERNELS, digest
        dv.set_threads(4)
        every = lambda: [digest(name, [50_001]) for name in KERNELS]
        before = every()
        # The fork comes while another thread is inside a kernel.
        threading.Thread(target=dv.stats.std, args=[np.broadcast_to(1.0, 10**9)]).start()
        if (child := os.fork()) == 0:
            signal.alarm(100)
            os._exit(42 if every() == before else 1)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """
    assert output_of(script) == "42"


@pytest.mark.parametrize("threads", [pytest.param("1", marks=pytest.mark.once), "3"])
@pytest.mark.parametrize(
    "call",
    [
        "stats.std(endless((10**14,)))",
        "stats.circular_mean(np.broadcast_to(1e308, 10**14))",
        "stats.sum(endless((10**7, 10**6)), axis=1)",
        "stats.percentile(endless((10**6, 10**8)), 0, axis=1)",
        "dv.scatter.inside(endless((10**7, 2)), np.random.default_rng(0).normal(size=(10**6, 2)))",
        "dv.scatter.distance(np.zeros((10**7, 2)), dv.points.circle(10**6, 9))",
        "dv.Spline(dv.points.circle(10**5, 9)).closest(np.zeros((10**6, 2)))",
        "dv.ripples.Surface((2000, 2000), (2000, 2000)).step(3000)",
        "(wind := dv.wind.Wind()).add(np.ones((10**5, 3))), wind.at(endless((10**7, 3)))",
        "dv.HexMap(row).visible(row[0], row, np.zeros(len(row), bool))",
    ],
)
def test_ctrl_c_stops_a_call_that_would_take_hours(call, threads):
    # The timer is a Python thread, so this also shows that the GIL is released.
    script = f"""
        import signal, threading, numpy as np, directive as dv
        from directive import stats
        row = dv.hexgrid.line((0, 0), (2_000_000, 0))
        endless = lambda shape: np.broadcast_to(1.0, shape)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            threading.Timer(0.4, signal.raise_signal, [signal.SIGINT]).start()
            {call}
        except KeyboardInterrupt:
            print(stats.sum([1, 2]))
    """
    assert output_of(script, DIRECTIVE_THREADS=threads) == "3"
