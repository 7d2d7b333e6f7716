"""viser's server, closed off.

Left to itself it listens on every interface, opens a public tunnel for any client that asks, and
talks to pages of any origin. Only the first has an option. So the one call by which it starts to
listen is replaced while it starts.
"""

import contextlib
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from http import HTTPStatus
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from .._support.extras import require_extra

HOST = "127.0.0.1"
POLICY = "default-src 'unsafe-inline' 'unsafe-eval' data: blob:"
"""For a page's Content-Security-Policy: it runs what it holds, and fetches nothing."""

_LOCK = threading.Lock()  # for what is replaced in other libraries


def start(port: int | None) -> Any:
    """On that port of this machine, or any free one for 0. With None, no socket is opened."""
    viser = require_extra("viser")
    sockets: Any = import_module("websockets.asyncio.server")

    class Server(viser.ViserServer):  # type: ignore[misc, name-defined]
        def request_share_url(self, verbose: bool = True) -> None:
            """Refused."""

        def disconnect_share_url(self) -> None:
            """There is none."""

    started = threading.Event()

    def serve(handler: Any, *arguments: Any, **options: Any) -> Any:
        if not getattr(handler, "__module__", "").startswith("viser."):  # another thread's
            return plain(handler, *arguments, **options)
        started.set()
        if port is None:
            return _deaf()
        options["process_request"] = _guarded(options["process_request"])
        return plain(handler, *arguments, **options)

    with _quietly():
        plain, sockets.serve = sockets.serve, serve
        try:
            server = Server(host=HOST, port=port or 0, verbose=False)
        finally:
            sockets.serve = plain
    if not started.is_set():
        stop(server)
        raise RuntimeError(f"viser {viser.__version__} cannot be closed off; install viser 1.1")
    return server


def stop(server: Any) -> None:
    with _quietly():
        server.stop()


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """viser prints a banner as it starts and stops, whatever it is told."""
    console = import_module("rich").get_console()
    with _LOCK:
        was_quiet, console.quiet = console.quiet, True
        try:
            yield
        finally:
            console.quiet = was_quiet


@contextlib.asynccontextmanager
async def _deaf() -> AsyncIterator[object]:
    yield SimpleNamespace(server=SimpleNamespace(sockets=()))


def _guarded(answer: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """A foreign Host is a site whose name has been pointed at this machine."""

    def process_request(connection: Any, request: Any) -> Any:
        hosts, origins = (request.headers.get_all(name) for name in ("Host", "Origin"))
        name, _, port = hosts[0].partition(":") if len(hosts) == 1 else ("", "", "")
        is_ours = name in (HOST, "localhost") and port.isdecimal()
        if not is_ours or origins not in ([], [f"http://{hosts[0]}"]):
            return connection.respond(HTTPStatus.FORBIDDEN, "This view serves only its own page.\n")
        if (response := answer(connection, request)) is not None:
            response.headers["Content-Security-Policy"] = f"{POLICY} ws://{hosts[0]}"
        return response

    return process_request
