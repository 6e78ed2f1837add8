"""What a request must pass before any route sees it: who may ask, and how much they may send."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from starfray_agents.server import limits
from starfray_agents.server.refusals import Refusal

REPLY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """`host` is the name that the server listens on, and `origins` the other sites that may ask."""

    def __init__(self, app: ASGIApp, host: str, origins: Collection[str]) -> None:
        self.app, self.names, self.origins = app, ("localhost", host.lower()), origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(REPLY_HEADERS)
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._check_host(headers)
            self._check_site(scope, headers)
            waiting = [await _body(scope, headers, receive)]
        except Refusal as refusal:
            return await refusal.response()(scope, receive, send_with_headers)

        async def receive_again() -> Message:
            return waiting.pop() if waiting else await receive()

        await self.app(scope, receive_again, send_with_headers)

    def _check_host(self, headers: Headers) -> None:
        """Another site can point its own name at this machine, but it cannot own an address."""
        name = re.sub(r":\d+$", "", headers.get("host", "")).strip("[]").lower()
        try:
            if name not in self.names:
                ipaddress.ip_address(name)
        except ValueError:
            raise Refusal(403, "Host", "Ask for this server by address, or as localhost.") from None

    def _check_site(self, scope: Scope, headers: Headers) -> None:
        """Browsers say which site a request comes from. Other programs do not, and may ask."""
        origin = headers.get("origin")
        if origin in self.origins:
            return
        foreign = origin not in (None, f"{scope['scheme']}://{headers['host']}")
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or (embedded and scope["path"].startswith("/v1/")):
            reason = "Another site's page may not use this server. See --allow-origin."
            raise Refusal(403, "Origin", reason)


async def _body(scope: Scope, headers: Headers, receive: Receive) -> Message:
    """The whole of it, counted as it comes, since a chunked one states no length."""
    limit = limits.MAX_REPLAY_BYTES if scope["path"] == "/v1/replays" else limits.MAX_BODY_BYTES
    too_large = Refusal(413, "body", f"The body is larger than the limit of {limit >> 20} MB.")
    stated = headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > limit:
        raise too_large
    body, more = bytearray(), True
    while more:
        message = await receive()
        if message["type"] != "http.request":
            return message
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > limit:
            raise too_large
    kind = headers.get("content-type", "").partition(";")[0].strip().lower()
    if body and kind != "application/json":
        raise Refusal(415, "Content-Type", "Send the body as application/json.")
    return {"type": "http.request", "body": bytes(body)}
