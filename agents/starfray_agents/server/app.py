"""The application, and running it."""

from __future__ import annotations

import mimetypes
import re
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from platformdirs import user_data_path
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

import starfray
from starfray.errors import StarfrayError
from starfray_agents.server import battles, stateless
from starfray_agents.server.directory import CaptainDirectory
from starfray_agents.server.guard import Guard
from starfray_agents.server.refusals import Problem, answer_refusals
from starfray_agents.server.schemas import with_positions
from starfray_agents.server.store import BattleStore

LOOPBACK = "127.0.0.1"
STATIC = Path(__file__).parent / "static"

mimetypes.add_type("text/javascript", ".js")  # some Windows registries call it plain text


def make_app(
    host: str = LOOPBACK,
    origins: Iterable[str] = (),
    captains: Iterable[Path] = (),
    data: Path | None = None,
) -> FastAPI:
    """`origins` are the other sites whose pages may use it, and `captains` are files to offer.

    Battles are kept in the folder `data`, or else in the user's data folder.
    """
    app = FastAPI(
        title="Starfray",
        version=starfray.__version__,
        summary="Starship captains for any frontend.",
        docs_url=None,  # the stock pages load their scripts from another site
        redoc_url=None,
    )
    app.state.directory = directory = CaptainDirectory(captains)
    folder = data or user_data_path("starfray", appauthor=False)
    app.state.store = BattleStore(folder, partial(battles.revived, directory))
    app.openapi = cache(lambda: with_positions(FastAPI.openapi(app)))  # type: ignore[method-assign]
    answer_refusals(app)
    for routes in (stateless.routes, battles.routes):
        refused = {"model": Problem, "description": "A refusal"}
        app.include_router(routes, prefix="/v1", responses={"4XX": refused})
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_route("/", lambda _: FileResponse(STATIC / "index.html"), include_in_schema=False)
    app.add_route("/docs", lambda _: FileResponse(STATIC / "docs.html"), include_in_schema=False)
    allowed = [_origin(origin) for origin in origins]
    app.add_middleware(Guard, host=host, origins=allowed)
    if allowed:
        app.add_middleware(CORSMiddleware, allow_origins=allowed, allow_methods=["*"])
    return app


def _origin(typed: str) -> str:
    origin = typed.strip().lower().removesuffix("/")
    if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*\s]+", origin):
        raise StarfrayError(f"An origin looks like http://localhost:5173, and {typed!r} does not.")
    return origin


def listen(host: str, port: int) -> socket.socket:
    """Bound here and not by uvicorn, to report a failure plainly and to learn what port 0 gave."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise StarfrayError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acked.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: FastAPI) -> uvicorn.Server:
    """Start it with `run([listener])`. A `log_config` would close every log in the process."""
    config = uvicorn.Config(
        app, log_config=None, log_level="warning", proxy_headers=False, ws="none"
    )
    return uvicorn.Server(config)


@contextmanager
def running(app: FastAPI | None = None) -> Iterator[str]:
    """The address of a server that runs in a thread, on a free loopback port, for a while.

    Unless it is given an `app`, its battles end with it.
    """
    with TemporaryDirectory() as data, listen(LOOPBACK, 0) as listener:
        server = make_server(app or make_app(data=Path(data)))
        thread = threading.Thread(target=server.run, args=([listener],))
        address = address_of(listener)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
