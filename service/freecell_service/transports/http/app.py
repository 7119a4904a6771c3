"""What is at each path of the HTTP port, and which other sites may call it."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from freecell_service.core import METHODS, SERVICE, Core
from freecell_service.transports.http.adapter import Exchange

WEB = Path(__file__).parents[2] / "web"

_RPCS = {f"/{SERVICE.full_name}/{name}": method for name, method in METHODS.items()}
_ERROR_HEADERS = [f"freecell-error-{key}" for key in ("reason", "field", "index", "violation", "retry-after")]
_ERROR_HEADERS.append("retry-after")
_PAGE_HEADERS = {
    "cache-control": "no-cache",  # so that no release's page runs with another's modules
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'",
    "x-content-type-options": "nosniff",
}


def http_app(core: Core, is_ready: Callable[[], bool], cors_origins: Sequence[str]) -> ASGIApp:
    files = StaticFiles(directory=WEB, html=True)

    async def page(scope: Scope) -> Response:
        if scope["path"] == "/ready":
            return Response(status_code=HTTPStatus.OK if is_ready() else HTTPStatus.SERVICE_UNAVAILABLE)
        try:
            response = await files.get_response(files.get_path(scope), scope)
        except (HTTPException, ValueError):
            error = {
                "code": "unimplemented",
                "message": "there is nothing here; /openapi.json lists the calls",
            }
            return JSONResponse(error, HTTPStatus.NOT_FOUND)
        response.headers.update(_PAGE_HEADERS)
        return response

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if method := _RPCS.get(scope["path"]):
            await Exchange(core, method, scope, receive, send).run()
        else:
            await (await page(scope))(scope, receive, send)

    if not cors_origins:
        return app
    return CORSMiddleware(
        app, cors_origins, allow_methods=["GET", "POST"], allow_headers=["*"], expose_headers=_ERROR_HEADERS
    )
