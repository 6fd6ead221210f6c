"""Serves the monitor to a browser, as a terminal in a page.

Any page that the operator visits can reach a loopback port, and so can any user of the machine.
So everything is served under a secret path, and the socket only to the monitor's own page.
"""

import secrets
import socket
from collections.abc import Callable
from importlib.resources import files
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.server import Server

from voicedialer.errors import VoiceDialerError

MOST_VIEWERS = 8
"""Each open page has a process of its own."""
FAREWELL_SECONDS = 1.0

_HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


def serve(command: str, listen: str, announce: Callable[[str], None]) -> None:
    """Run `command` for each viewer until interrupted. `announce` is given the page's address."""
    host, listener = _listener(listen)
    root = f"/{secrets.token_urlsafe(24)}/"
    announce(f"http://{host}:{listener.getsockname()[1]}{root}")
    app = _application(command, root)
    web.run_app(app, sock=listener, print=None, access_log=None, shutdown_timeout=FAREWELL_SECONDS)


def _listener(listen: str) -> tuple[str, socket.socket]:
    try:
        address = urlsplit(f"//{listen}")
        if not address.hostname or address.port is None:
            raise ValueError
        family = socket.AF_INET6 if ":" in address.hostname else socket.AF_INET
        listener = socket.create_server((address.hostname, address.port), family=family)
    except ValueError as error:
        raise VoiceDialerError(f"--listen takes HOST:PORT, not {listen!r}") from error
    except OSError as error:
        raise VoiceDialerError(f"can't listen on {listen}: {error.strerror}") from error
    return listen.rpartition(":")[0], listener


def _application(command: str, root: str) -> web.Application:
    terminals = Server(command)
    viewers: set[object] = set()

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.raw_path[: len(root)].encode(errors="replace")
        if not secrets.compare_digest(given, root.encode()):
            raise web.HTTPForbidden(text="Open the whole address that the monitor printed.")
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)

    async def page(request: web.Request) -> web.Response:
        # textual-serve's own page fetches a font from the internet.
        html = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
        return web.Response(text=html, content_type="text/html")

    async def terminal(request: web.Request) -> web.StreamResponse:
        if request.headers.get("Origin", "").partition("://")[2] != request.host:
            raise web.HTTPForbidden(text="Only the monitor's own page may connect.")
        if len(viewers) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"{MOST_VIEWERS} pages are open already.")
        viewers.add(viewer := object())
        try:
            return await terminals.handle_websocket(request)
        finally:
            viewers.remove(viewer)

    app = web.Application(middlewares=[guard])
    app.on_response_prepare.append(add_headers)
    app.router.add_get(root, page)
    app.router.add_get(f"{root}terminal", terminal)
    app.router.add_static(f"{root}static", terminals.statics_path)
    return app
