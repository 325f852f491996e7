"""JSON over HTTP, for any endpoint: bodies and replies within limits, and errors as statuses."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from aiohttp import web
from aiohttp.http import HttpProcessingError, HttpVersion11
from aiohttp.log import server_logger
from grpc import StatusCode

from ...schema.serving_contract import REQUEST_BYTES
from ..status import ServingError
from .admission import CLIENT_SECONDS, Admission, Ticket, too_slow
from .http_connection import MOST_CONNECTIONS, Connection
from .rest_json import write_json

# From a request and its body to the JSON of its reply. It refuses by raising ServingError.
type Endpoint = Callable[[Ticket, web.BaseRequest, bytes], Awaitable[bytes]]

_HTTP_STATUSES = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.NOT_FOUND: 404,
    StatusCode.DEADLINE_EXCEEDED: 408,
    StatusCode.RESOURCE_EXHAUSTED: 429,
}


@asynccontextmanager
async def http_server(
    endpoint: Endpoint, admission: Admission, host: str, port: int, grace_seconds: float
) -> AsyncIterator[int]:
    """Gives the port that it listens on."""
    server_logger.addFilter(_is_our_fault)
    server = web.Server(partial(_handle, endpoint, admission), handler_cancellation=True, access_log=None)
    connections: dict[Connection, None] = {}
    listener = await asyncio.get_running_loop().create_server(
        lambda: Connection(server(), connections), host, port, backlog=MOST_CONNECTIONS
    )
    try:
        yield listener.sockets[0].getsockname()[1]
    finally:
        listener.close()
        server.pre_shutdown()
        await server.shutdown(grace_seconds)


async def _handle(endpoint: Endpoint, admission: Admission, request: web.BaseRequest) -> web.Response:
    with Connection.serving(request) as connection, Ticket(admission) as ticket:
        try:
            body = await _read(request, ticket)
            with connection.working():
                reply, status = await endpoint(ticket, request, body), 200
            ticket.hold_reply(len(reply))
        except ServingError as error:
            reply, status = write_json({"error": error.message}), _HTTP_STATUSES.get(error.code, 500)
        headers = {"Retry-After": "1"} if status == 429 else None
        response = web.Response(body=reply, status=status, headers=headers, content_type="application/json")
        try:
            with suppress(ConnectionError):
                async with asyncio.timeout(CLIENT_SECONDS):
                    await response.prepare(request)
                    await response.write_eof()
        except TimeoutError:
            connection.abort()
        return response


async def _read(request: web.BaseRequest, ticket: Ticket) -> bytes:
    _require_within_limit(request.content_length or 0)
    body = bytearray()
    try:
        async with asyncio.timeout(CLIENT_SECONDS):
            if request.version == HttpVersion11 and request.headers.get("Expect", "").lower() == "100-continue":
                await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            async for chunk in request.content.iter_any():
                _require_within_limit(len(body) + len(chunk))
                ticket.hold(len(chunk))
                body += chunk
    except TimeoutError:
        raise too_slow() from None
    except (web.RequestPayloadError, ConnectionError):
        raise ServingError.invalid("the body is cut short, or not encoded as its headers say") from None
    return bytes(body)


def _require_within_limit(size: int) -> None:
    if size > REQUEST_BYTES:
        raise ServingError.invalid(f"the body is larger than {REQUEST_BYTES} bytes")


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp answers 400 to broken HTTP, and would also log a traceback for it."""
    faults = HttpProcessingError | web.RequestPayloadError | ConnectionError
    return not (record.exc_info and isinstance(record.exc_info[1], faults))
