"""A live view's server is for its own page on this machine, and a snapshot has none."""

import contextlib
import http.client
import signal
import socket
import subprocess
import sys
import threading
import types
from urllib.parse import urlsplit

import numpy as np
import pytest

import directive as dv

from ..support.helpers import output_of

viser = pytest.importorskip("viser")
client = pytest.importorskip("websockets.sync.client")
refusals = pytest.importorskip("websockets.exceptions")


@pytest.fixture
def bound(monkeypatch):
    """The addresses that sockets are bound to from now on."""
    addresses, bind = [], socket.socket.bind

    def watched(self, address):
        addresses.append(address)
        bind(self, address)

    monkeypatch.setattr(socket.socket, "bind", watched)
    return addresses


@pytest.fixture(scope="module")
def live():
    with dv.view(dv.Mesh.box(100.0), live=True) as shown:
        yield shown


def get(url, **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("GET", "/", headers=headers)
        response = connection.getresponse()
        response.read()
        return response


def connect(url, origin):
    protocol = f"viser-v{viser.__version__}"
    address = url.replace("http", "ws")
    return client.connect(address, origin=origin, subprotocols=[protocol], proxy=None)


def have_ended(threads):
    for thread in threads:
        thread.join(120)
    return not any(thread.is_alive() for thread in threads)


@pytest.mark.skipif(sys.platform == "win32", reason="there asyncio itself binds a socket")
def test_a_snapshot_listens_nowhere_and_leaves_no_thread(bound, in_tmp_path):
    before = set(threading.enumerate())
    dv.view(dv.Mesh.box(100.0)).write_html("box.html")
    assert bound == []
    assert have_ended(set(threading.enumerate()) - before)


def test_a_live_view_binds_to_this_machine_alone_and_stops_when_closed(bound, capfd):
    before = set(threading.enumerate())
    with dv.view(live=True) as shown:
        url = shown.url
        assert {host for host, _ in bound} == {"127.0.0.1"}
        assert get(url).status == 200
        assert f'src="{url}"' in shown._repr_html_()
        loop = shown._session._server.get_event_loop()
    assert have_ended(set(threading.enumerate()) - before)
    assert loop.is_closed()
    assert shown.url is None
    assert "srcdoc" in shown._repr_html_()
    shown.close()
    assert capfd.readouterr() == ("", "")


def test_only_its_own_page_is_served(live):
    port = urlsplit(live.url).port
    assert (
        "default-src" in get(live.url, Host=f"localhost:{port}").headers["Content-Security-Policy"]
    )
    assert get(live.url, Host=f"rebound.invalid:{port}").status == 403
    assert get(live.url, Origin="http://other.invalid").status == 403
    with connect(live.url, live.url[:-1]) as connection:
        assert connection.recv()
    for origin in "http://other.invalid", "null", f"http://127.0.0.1:{port + 1}":
        with pytest.raises(refusals.InvalidStatus, match="403"):
            connect(live.url, origin)


def test_a_client_cannot_ask_for_a_share_link(live, monkeypatch):
    """The tunnel is replaced, so that even a failure of this test reaches no other machine."""
    import msgspec

    tunnels, answered, server = [], threading.Event(), live._session._server
    monkeypatch.setattr("viser._viser.ViserTunnel", lambda *to: tunnels.append(to))
    request = server.request_share_url

    def watched():
        try:
            request()
        finally:
            answered.set()

    monkeypatch.setattr(server, "request_share_url", watched)
    with connect(live.url, live.url[:-1]) as connection:
        connection.send(msgspec.msgpack.encode({"type": "ShareUrlRequest"}))
        assert answered.wait(120)
    assert tunnels == []


def test_an_update_that_is_refused_changes_nothing(live):
    with pytest.raises(ValueError, match="by must be"):
        live.update(dv.Instances([(0, 0, 0)]), by="age")
    assert repr(live) == f"<View: mesh, live at {live.url}>"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_the_command_serves_until_it_is_interrupted(in_tmp_path):
    dv.io.write("posts.csv", [(0, 0, 0)])
    script = """if True:
        import signal, sys
        from directive._cli import main
        signal.signal(signal.SIGINT, signal.default_int_handler)  # which a job's shell may ignore
        sys.exit(main(["view", "posts.csv", "--live"]))"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            url = next(line for line in child.stdout if line.startswith("Serving")).split()[1]
            assert get(url).status == 200
            child.send_signal(signal.SIGINT)
            assert child.wait(120) == 0
        finally:
            child.kill()


def test_a_click_gives_the_pose_of_the_frame_that_is_shown():
    poses = dv.Transforms(np.arange(18).reshape(3, 2, 3))
    with dv.view(poses, live=True) as shown:
        shown._session._frame.value = 2
        shown._session._select(shown._scene.nodes[0], types.SimpleNamespace(instance_index=1))
        assert (shown.selected.id[0], shown.selected.transforms[0]) == (1, poses[2, 1])


def test_a_view_that_is_left_open_ends_quietly_with_python():
    assert output_of("import directive as dv; dv.view(live=True)") == ""
