"""Plain HTTP calls, with nothing but the standard library."""

import http.client
import json
from contextlib import closing
from typing import NamedTuple

PREFIX = "/freecell.v1.FreeCellService/"
JSON = {"content-type": "application/json"}


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)

    @property
    def reason(self):
        return self.headers["freecell-error-reason"]


def connect(address, tls=None):
    if tls:
        return closing(http.client.HTTPSConnection(address, timeout=60, context=tls))
    return closing(http.client.HTTPConnection(address, timeout=60))


def fetch(address, path, method="GET", body=None, headers=(), tls=None):
    with connect(address, tls) as connection:
        connection.request(method, path, body, dict(headers))
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())


def post(address, rpc, request, headers=(), tls=None):
    body = json.dumps(request) if isinstance(request, dict) else request
    return fetch(address, PREFIX + rpc, "POST", body, JSON | dict(headers), tls)
