"""What every writer owes the file that it replaces, and the name that it is given."""

import errno
import os
import stat
from pathlib import Path

import numpy as np
import pytest

import directive as dv
from directive._cli import main

from ..support.helpers import cloud, output_of
from ..support.layouts import EVERY_FORM

pytestmark = pytest.mark.usefixtures("in_tmp_path")
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes or limits")

NAMES = {form: name for form, (name, _) in EVERY_FORM.items()}
NAMES |= {"png": "ground.png", "r16": "ground.r16", "raw": "ground.raw", "gif": "film.gif"}
NEEDS = {"usda": "pxr", "usdc": "pxr", "usd": "pxr", "png": "PIL", "gif": "matplotlib"}


@pytest.fixture(params=NAMES)
def form(request):
    pytest.importorskip(NEEDS.get(request.param, "numpy"))
    return request.param


def write(form, name=None, count=3, progress=None):
    name = name or NAMES[form]
    if form == "gif":
        dv.plot.animate(name, lambda frame, ax: ax.plot(cloud(count)), 1, 0.1)
    elif form in EVERY_FORM:
        dv.io.write(name, cloud(count, 3), format=EVERY_FORM[form][1], progress=progress)
    else:
        dv.Heightfield(cloud(64, 64, seed=count)).write(name)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def mode_of(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def test_a_read_only_file_is_refused(form):
    write(form)
    before = folder()
    os.chmod(NAMES[form], 0o444)
    with pytest.raises(PermissionError, match=f"read-only.*{NAMES[form]}"):
        write(form, count=4)
    assert folder() == before


def test_a_file_that_is_locked_during_the_write_is_spared():
    write("plain")
    before = folder()
    with pytest.raises(PermissionError, match="read-only"):
        write("plain", count=4, progress=lambda _: os.chmod(NAMES["plain"], 0o444))
    assert folder() == before


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])  # no umask gives a new file both
def test_a_replaced_file_keeps_its_permissions(form, mode):
    write(form)
    before = folder()
    os.chmod(NAMES[form], mode)
    write(form, count=4)
    assert mode_of(NAMES[form]) == mode
    assert folder() != before


@posix_only
def test_a_new_file_has_the_usual_permissions(form):
    Path("usual").touch()
    write(form)
    assert mode_of(NAMES[form]) == mode_of("usual")


@posix_only
def test_a_draft_is_no_more_readable_than_its_target(form, monkeypatch):
    write(form)
    for path in Path().iterdir():
        path.chmod(0o600)
    seen, fsync = {}, os.fsync

    def look(*_):
        seen.update({path.name: mode_of(path) for path in Path().iterdir()})

    monkeypatch.setattr(os, "fsync", lambda descriptor: (look(), fsync(descriptor)))
    write(form, count=5000, progress=look)
    assert any(name.startswith(".directive") for name in seen)
    assert set(seen.values()) == {0o600}


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root has every group")
def test_a_groups_permissions_go_to_no_other_group(monkeypatch):
    write("npz")
    os.chown(NAMES["npz"], -1, 4321)
    os.chmod(NAMES["npz"], 0o660)
    write("npz")
    assert (os.stat(NAMES["npz"]).st_gid, mode_of(NAMES["npz"])) == (4321, 0o660)

    def refuse(*arguments):
        raise PermissionError(errno.EPERM, "as for a user outside that group")

    monkeypatch.setattr(os, "chown", refuse)
    write("npz")
    assert mode_of(NAMES["npz"]) == 0o600


@posix_only
def test_a_pipe_is_not_replaced_by_a_file():
    os.mkfifo("a.csv")
    with pytest.raises(OSError, match=r"Not an ordinary file.*a\.csv"):
        write("plain", "a.csv")
    assert stat.S_ISFIFO(os.stat("a.csv").st_mode)


def test_a_name_may_begin_with_a_tilde(form):
    write(form, f"~{NAMES[form]}")
    if form in EVERY_FORM:
        np.testing.assert_allclose(dv.io.read(f"./~{NAMES[form]}").location, cloud(3, 3), 1e-6)
    assert f"~{NAMES[form]}" in folder()


def test_a_tilde_is_home_only_where_it_can_mean_nothing_else(tmp_path, monkeypatch):
    for name in "home", "~", "~root", "~drafts":
        os.mkdir(tmp_path / name)
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    dv.io.write("~/a.npz", [(1, 2, 3)])
    for name in "./~/b.npz", "~root/c.npz", "~drafts/d.npz":
        assert main(["convert", "~/a.npz", name]) == 0
    found = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*"))
    assert found == ["home/a.npz", "~/b.npz", "~drafts/d.npz", "~root/c.npz"]


@posix_only
def test_a_disk_that_fills_names_the_file_and_keeps_the_old_one(tmp_path):
    """A limit on the size of files fails a write in the same place."""
    for module in NEEDS.values():
        pytest.importorskip(module)
    for form in NAMES:
        write(form)
    before = folder()
    script = f"""
        import os, resource
        from tests.io.test_replacing import NAMES, write
        os.chdir({str(tmp_path)!r})
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        for form in NAMES:
            try:
                write(form, count=2000)
            except OSError as error:
                print(error.errno, error.filename)
    """
    assert output_of(script).splitlines() == [f"{errno.EFBIG} {name}" for name in NAMES.values()]
    assert folder() == before
