"""What aiohttp's own connections lack: an answer for a client that has half-closed, and a limit on their number."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from aiohttp import web

MOST_CONNECTIONS = 1024  # more than the requests that can be worked on, so one can always be dropped
_NEXT_REQUEST_SECONDS = 0.05  # for aiohttp to take up a request that it has already received


class Connection(asyncio.Protocol):
    """Stands between the socket and aiohttp's protocol. `connections` are those open, the least recently used first."""

    def __init__(self, http: web.RequestHandler, connections: dict["Connection", None]) -> None:
        self._http, self._connections = http, connections
        self._request: web.BaseRequest | None = None
        self._half_closed = self._working = False

    @classmethod
    @contextmanager
    def serving(cls, request: web.BaseRequest) -> Iterator["Connection"]:
        """The request's connection, which stays open until the block ends."""
        if request.transport is None:
            raise asyncio.CancelledError  # as aiohttp does to a handler whose client has gone
        connection = cast(Connection, request.transport.get_protocol())
        connection._request = request
        connection._wind_up()
        try:
            yield connection
        finally:
            connection._request = None
            connection._wind_up()

    @contextmanager
    def working(self) -> Iterator[None]:
        """While the client waits for us, the connection is not dropped for another."""
        self._working = True
        try:
            yield
        finally:
            self._working = False

    def abort(self) -> None:
        self._connections.pop(self, None)
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._http.connection_made(transport)
        self._connections[self] = None
        if len(self._connections) > MOST_CONNECTIONS:
            next(each for each in self._connections if not each._working).abort()

    def data_received(self, data: bytes) -> None:
        self._connections[self] = self._connections.pop(self, None)
        self._http.data_received(data)

    def eof_received(self) -> bool:
        self._half_closed = True
        self._wind_up()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.pop(self, None)
        self._http.connection_lost(exc)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def _wind_up(self) -> None:
        """Once the client has sent all that it will, the requests that came whole are answered, and no more."""
        if self._half_closed and self._request is None:
            asyncio.get_running_loop().call_later(_NEXT_REQUEST_SECONDS, self._close_if_idle)
        elif self._half_closed and self._request is not None and not self._request.content.is_eof():
            self._request.content.set_exception(ConnectionResetError())

    def _close_if_idle(self) -> None:
        if self._request is None:
            self._transport.close()
