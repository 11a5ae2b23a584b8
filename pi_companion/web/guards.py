"""What every request must pass, and what every answer carries."""

import asyncio
import json
from collections.abc import Sequence

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from pi_companion.web.addresses import HOST_HEADER, is_ours

BODY_BYTES = 4096
BODY_SECONDS = 5.0
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    "Server": "pi-companion",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'{socket}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


def same_site_only(names: Sequence[str]) -> Middleware:
    """Keeps other web sites from using a family's browser to reach the camera."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        if not is_ours(host, names):
            raise web.HTTPMisdirectedRequest(text="Open this page by its address, or add this name to web.names.")
        origin = request.headers.get("Origin")
        needs_origin = request.method not in ("GET", "HEAD") or "Upgrade" in request.headers
        if (needs_origin or origin is not None) and (origin or "").lower() not in (f"http://{host}", f"https://{host}"):
            raise web.HTTPForbidden(text="Only the scoreboard's own page may ask this.")
        # A link may lead to the page itself, but no other site may embed anything.
        if request.path != "/" and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            raise web.HTTPForbidden(text="Only the scoreboard's own page may ask this.")
        return await handler(request)

    return guard


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    host = request.headers.get("Host", "").lower()
    # Safari before 15.4 does not count a WebSocket as 'self'.
    socket = f" ws://{host}" if HOST_HEADER.fullmatch(host) and "[" not in host else ""
    response.headers.update({**HEADERS, "Content-Security-Policy": POLICY.format(socket=socket)})
    response.headers.setdefault("Cache-Control", "no-store")


async def read_json(request: web.Request) -> object:
    if request.content_type != "application/json" or "Content-Encoding" in request.headers:
        raise web.HTTPUnsupportedMediaType(text="Send plain application/json.")
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return json.loads(await request.read())
    except (OSError, web.RequestPayloadError):  # TimeoutError is an OSError.
        raise web.HTTPRequestTimeout(text="The request did not arrive whole.") from None
    except (ValueError, RecursionError):
        raise web.HTTPBadRequest(text="This is not JSON.") from None
