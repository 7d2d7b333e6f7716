import os
import sys

import pytest
from hypothesis import HealthCheck, settings

import directive as dv
from directive._support.settings import use_isa

os.environ["MPLBACKEND"] = "agg"  # plots need no display

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    # Fixtures here only choose settings, which need no reset between examples.
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--brief",
        action="store_true",
        help="for a further build or platform: leave out the tests marked `once`, and the repeats "
        "on other back ends than the one in use",
    )


def pytest_generate_tests(metafunc):
    if "isa" in metafunc.fixturenames:
        now, is_brief = dv.info(), metafunc.config.getoption("brief")
        is_cut = is_brief and not metafunc.definition.get_closest_marker("every_back_end")
        metafunc.parametrize("isa", [now.isa] if is_cut else now.available_isas, indirect=True)


def pytest_collection_modifyitems(config, items):
    if config.getoption("brief"):
        config.hook.pytest_deselected(
            items=[one for one in items if one.get_closest_marker("once")]
        )
        items[:] = [one for one in items if not one.get_closest_marker("once")]


@pytest.fixture(autouse=True)
def restore_settings():
    before = dv.info()
    yield
    use_isa(before.isa)
    dv.set_threads(None)
    dv.set_size_limit(before.size_limit)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def isa(request):
    use_isa(request.param)
    return request.param
