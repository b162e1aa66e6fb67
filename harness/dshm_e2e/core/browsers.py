"""Keeps the pages in a developer's browser, which can reach loopback too, away from the harness's own servers."""

from aiohttp import web
from aiohttp.typedefs import Handler


@web.middleware
async def refuse_pages(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A browser names the page in every POST, and these servers take no other method."""
    if "Origin" in request.headers:
        raise web.HTTPForbidden(text="This server takes no requests from web pages")
    return await handler(request)
