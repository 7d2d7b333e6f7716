"""Nothing in a stage takes the interpreter down, and a failed write says why."""

import contextlib
import errno
import os
import signal
import stat
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import directive as dv

from ..support.helpers import cloud, output_of, peak_bytes
from ..support.layouts import LOPSIDED, SCENES, written
from ..support.scenes import USDA, damaged, instancer, usda

Sdf = pytest.importorskip("pxr.Sdf")

from directive.io._usd import authoring, worker, write  # noqa: E402

DEEP = 200_000
ROCKS = instancer("rocks", [(1, 2, 3)], ["a"], 'def Cube "a" {}')

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs modes, limits or fork")


def package(path, *files):
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            archive.write(file, file.name)
    return path


def outcomes(*paths):
    """Of reading each in another interpreter, on a thread with the smallest stack we promise."""
    script = f"""
        import threading, directive as dv
        from concurrent.futures import ThreadPoolExecutor
        dv.io  # imports on the large stack
        threading.stack_size(128 * 1024)
        for path in {list(map(str, paths))!a}:
            job = ThreadPoolExecutor().submit(dv.io.read, path)
            print(type(job.exception() or job.result()).__name__)
    """
    return output_of(script).split()


def test_deep_text_in_any_layer_is_a_value_error(tmp_path):
    deep = usda(tmp_path / "deep.usd", 'def "a" {\n' * DEEP)
    (tmp_path / "sub.usda").write_text("#usda 1.0\n(subLayers = [@deep.usd@])\n" + ROCKS)
    reference, payload = (
        usda(tmp_path / f"{arc}.usda", f'{ROCKS}def "b" ({arc} = @./deep.usd@</a>) {{}}')
        for arc in ("references", "payload")
    )
    nested = "(" * DEEP + "/a" + ")" * DEEP
    in_string = usda(tmp_path / "string.usda", f'def "b" {{\npathExpression e = "{nested}"\n}}')
    zipped = package(tmp_path / "a.usdz", reference, deep)
    paths = deep, tmp_path / "sub.usda", reference, payload, in_string, zipped
    assert outcomes(*paths) == ["ValueError"] * 6


def test_deep_trees_and_long_chains_need_no_stack_of_the_caller(tmp_path):
    rocks = usda(tmp_path / "0.usda", ROCKS)
    for i in range(1, 500):
        (tmp_path / f"{i}.usda").write_text(f"#usda 1.0\n(subLayers = [@{i - 1}.usda@])\n")
    layer = Sdf.Layer.CreateNew(str(tmp_path / "tree.usdc"))
    layer.subLayerPaths.append(rocks.name)
    prim = layer.pseudoRoot
    for _ in range(1000):
        prim = Sdf.PrimSpec(prim, "a", Sdf.SpecifierDef)
    layer.Save()
    assert outcomes(tmp_path / "499.usda", tmp_path / "tree.usdc") == ["Instances"] * 2


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("form", ["usda", "usdc", "usdz"])
def test_a_damaged_file_is_read_or_refused(tmp_path, capfd, form):
    path = written(tmp_path, form.replace("z", "c"), LOPSIDED.with_attributes(age=3, note="a"))
    if form == "usdz":
        path = package(tmp_path / "scene.usdz", path)
    dv.set_size_limit(2**20)
    for i, content in enumerate(damaged(path.read_bytes(), 40)):
        path.with_stem(str(i)).write_bytes(content)
        with contextlib.suppress(ValueError):
            dv.io.read(path.with_stem(str(i)))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("form", ["usda", "usdc"])
def test_a_damaged_reference_is_refused_by_name(tmp_path, form):
    layer = written(tmp_path, form, LOPSIDED)
    layer.write_bytes(layer.read_bytes()[:500])
    with pytest.raises(ValueError, match=f"cannot read the layer .*{layer.name}"):
        dv.io.read(usda(tmp_path / "a.usda", f'{ROCKS}def "b" (references = @{layer.name}@) {{}}'))


def test_a_count_that_its_section_cannot_hold_is_refused(tmp_path):
    path = written(tmp_path, "usdc", LOPSIDED)
    content = bytearray(path.read_bytes())
    entry = content.rindex(b"SPECS\0") + 16
    content[int.from_bytes(content[entry : entry + 8], "little") + 3] = 0x10
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"damaged: a section of \d+ bytes claims"):
        dv.io.read(path)


@pytest.mark.parametrize("suffix", [".usda", ".usdc", ".usd", ".usdz"])
@pytest.mark.parametrize(
    "start", ["", "PXR-USDC", "PK\3\4", USDA, USDA + "words " * 2**18], ids=range(5)
)
def test_a_huge_file_of_nonsense_is_refused_by_its_ends(tmp_path, suffix, start):
    size = 2**28
    with (tmp_path / f"a{suffix}").open("wb") as file:
        file.write(start.encode())
        file.truncate(size)

    def refuse():
        with pytest.raises(ValueError, match=r"this is not a|it is damaged"):
            dv.io.read(tmp_path / f"a{suffix}")

    assert peak_bytes(refuse) < size / 8


def test_text_that_is_longer_than_what_is_checked_is_read(tmp_path):
    assert len(dv.io.read(written(tmp_path, "usda", cloud(30_000, 3)))) == 30_000


def test_a_worker_that_ended_or_was_interrupted_is_replaced(tmp_path):
    path = written(tmp_path, "usdc", LOPSIDED)
    expected = dv.io.read(path)
    worker._idle[-1]._process.kill()
    assert dv.io.read(path) == expected

    def interrupt(fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dv.io.read(written(tmp_path, "usda", LOPSIDED[:1]), progress=interrupt)
    assert dv.io.read(path) == expected


def test_threads_get_their_own_files(tmp_path):
    for count in range(12):
        dv.io.write(tmp_path / f"{count:02}.usdc", cloud(count, 3))
    with ThreadPoolExecutor(2) as pool:
        assert list(map(len, pool.map(dv.io.read, sorted(tmp_path.iterdir())))) == list(range(12))


@posix_only
def test_a_forked_process_does_not_share_a_worker(tmp_path):
    script = f"""
        import os, directive as dv
        from directive.io._usd import worker
        dv.io.read({str(written(tmp_path, "usdc", LOPSIDED))!a})
        if os.fork():
            os.wait()
        else:
            print(len(worker._idle))
    """
    assert output_of(script) == "0"


@pytest.mark.parametrize("executable", ["", "UnrealEditor.exe", "python-that-is-gone"])
def test_a_host_without_a_python_reads_in_its_own_process(tmp_path, monkeypatch, executable):
    path = usda(tmp_path / "a.usda", ROCKS + 'def "b" (references = @lost.usda@) {}')
    monkeypatch.setattr(sys, "executable", executable and str(tmp_path / executable))
    monkeypatch.setattr(worker, "_idle", [])
    with pytest.warns(UserWarning, match="lost.usda"):
        assert dv.io.read(path).location.tolist() == [[1, -2, 3]]
    with pytest.raises(ValueError, match="deeper than the limit of 256"):
        dv.io.read(
            usda(tmp_path / "b.usda", "\n" * 2**20 + 'def "a" {}\n' + 'def "b" {' * 300 + "}")
        )
    assert worker._idle == []


@posix_only
def test_a_write_past_the_file_size_limit_is_that_oserror(tmp_path):
    script = f"""
        import resource, directive as dv
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
        for name, format in {list(SCENES.values())}:
            try:
                dv.io.write({str(tmp_path)!a} + "/" + name, [(0, 0, 0)], format=format)
            except OSError as error:
                print(error.errno)
    """
    assert output_of(script, PYTHONDONTWRITEBYTECODE="1").split() == [str(errno.EFBIG)] * 5
    assert os.listdir(tmp_path) == []


@posix_only
def test_usd_saves_out_of_sight_and_the_draft_stays_the_same_file(tmp_path, monkeypatch):
    draft, export, modes = tmp_path / "draft.usdc", authoring._export, []
    draft.touch(0o600)
    before = draft.stat()

    def watched(layer, path):
        modes.append(stat.S_IMODE(path.parent.stat().st_mode) if path.parent != tmp_path else None)
        export(layer, path)

    monkeypatch.setattr(authoring, "_export", watched)
    write.write(draft, dv.Level(instances=LOPSIDED), lambda _: None)
    assert modes == [0o700]
    assert (draft.stat().st_ino, draft.stat().st_mode) == (before.st_ino, before.st_mode)
    assert os.listdir(tmp_path) == [draft.name]


@posix_only
def test_ctrl_c_is_left_to_the_caller(tmp_path):
    path = usda(tmp_path / "a.usda", ROCKS)
    dv.io.read(path)
    used = worker._idle[-1]
    used._process.send_signal(signal.SIGINT)
    assert len(dv.io.read(path)) == 1
    assert worker._idle[-1] is used


def test_a_search_path_that_is_set_later_counts(tmp_path, monkeypatch):
    (tmp_path / "assets").mkdir()
    usda(tmp_path / "assets" / "rocks.usda", ROCKS)
    path = usda(tmp_path / "a.usda", 'def "a" (references = @rocks.usda@</rocks>) {}')
    with pytest.raises(ValueError, match=r"rocks\.usda cannot be opened"):
        dv.io.read(path)
    monkeypatch.setenv("PXR_AR_DEFAULT_SEARCH_PATH", str(tmp_path / "assets"))
    assert len(dv.io.read(path)) == 1
