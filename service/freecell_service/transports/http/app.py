"""What is at each path of the HTTP port, and which other sites may call it."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from pathlib import Path

from aiohttp import web

from freecell_service.core import METHODS, SERVICE, Core
from freecell_service.transports.http.adapter import Exchange

WEB = Path(__file__).parents[2] / "web"

_RPCS = {f"/{SERVICE.full_name}/{name}": method for name, method in METHODS.items()}
_NOT_FOUND = {"code": "unimplemented", "message": "there is nothing here; /openapi.json lists the calls"}
_EXPOSED_HEADERS = ", ".join(
    [f"freecell-error-{key}" for key in ("reason", "field", "index", "violation", "retry-after")]
    + ["retry-after", "connect-content-encoding", "grpc-encoding"]
)
_PREFLIGHT_HEADERS = {"access-control-allow-methods": "GET, POST", "access-control-max-age": "600"}
_PAGE_HEADERS = {
    "cache-control": "no-cache",  # so that no release's page runs with another's modules
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'",
    "x-content-type-options": "nosniff",
}


class App:
    def __init__(self, core: Core, is_ready: Callable[[], bool], cors_origins: Sequence[str]) -> None:
        self._core, self._is_ready, self._origins = core, is_ready, cors_origins
        self._files = {f"/{path.relative_to(WEB).as_posix()}": path for path in WEB.rglob("*.*")}
        self._files["/"] = WEB / "index.html"

    async def answer(self, request: web.BaseRequest, headers: dict[str, str]) -> web.StreamResponse:
        """`headers` go into the response, whatever it is."""
        headers |= {"server": "freecell", **self._cors_headers(request)}
        if "access-control-allow-methods" in headers:
            return web.Response(headers=headers)
        if method := _RPCS.get(request.path):
            return await Exchange(self._core, method, request, headers).run()
        if request.path == "/ready":
            status = HTTPStatus.OK if self._is_ready() else HTTPStatus.SERVICE_UNAVAILABLE
            return web.Response(status=status, headers=headers)
        if request.path in self._files and request.method in ("GET", "HEAD") and not request.body_exists:
            return web.FileResponse(self._files[request.path], headers=headers | _PAGE_HEADERS)
        return web.json_response(_NOT_FOUND, status=HTTPStatus.NOT_FOUND, headers=headers)

    def _cors_headers(self, request: web.BaseRequest) -> dict[str, str]:
        headers, origin = (
            {"vary": "origin"},
            "*" if "*" in self._origins else request.headers.get("origin", ""),
        )
        if origin in self._origins:
            headers |= {
                "access-control-allow-origin": origin,
                "access-control-expose-headers": _EXPOSED_HEADERS,
            }
            if request.method == "OPTIONS":
                asked = request.headers.get("access-control-request-headers", "")
                headers |= _PREFLIGHT_HEADERS | {"access-control-allow-headers": asked}
        return headers
