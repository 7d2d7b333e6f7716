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


@pytest.fixture(params=dv.info().available_isas)
def isa(request):
    use_isa(request.param)
    return request.param
