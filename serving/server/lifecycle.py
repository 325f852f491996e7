"""The local stand-in for TF Serving: both protocols, following a run folder until a signal stops it."""

import asyncio
import logging
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.log import server_logger

from ...schema.errors import InputError
from ...schema.serving_contract import MODEL_NAME
from ...schema.storage.run_folder import RunFolder
from .grpc_api import grpc_server
from .loaded_versions import LoadedVersions
from .model_service import ModelService
from .rest_api import rest_application

_POLL_SECONDS = 1
_GRACE_SECONDS = 10


async def serve(run: RunFolder, host: str, grpc_port: int, rest_port: int) -> None:
    """A port of 0 means any free one. On SIGINT or SIGTERM, requests in flight are answered first."""
    versions = LoadedVersions(run, _report)
    versions.refresh()
    if not versions.sessions:
        raise InputError(f"{run.name} has no version that can be served")
    service, stopping = ModelService(versions), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    server_logger.addFilter(_is_our_fault)
    shown_host = f"[{host}]" if ":" in host else host

    async with AsyncExitStack() as running:
        workers = running.enter_context(ThreadPoolExecutor(4 * len(os.sched_getaffinity(0))))
        rest = web.AppRunner(rest_application(service, workers), access_log=None, shutdown_timeout=_GRACE_SECONDS)
        await rest.setup()
        running.push_async_callback(rest.cleanup)
        try:
            await web.TCPSite(rest, host, rest_port).start()
        except OSError as error:
            raise InputError(f"cannot listen on {shown_host}:{rest_port} for REST: {error.strerror}") from None

        rpc = grpc_server(service, workers)
        try:
            grpc_port = rpc.add_insecure_port(f"{shown_host}:{grpc_port}")
        except RuntimeError:
            raise InputError(f"cannot listen on {shown_host}:{grpc_port} for gRPC: is the port in use?") from None
        rpc.start()
        running.push_async_callback(asyncio.to_thread, lambda: rpc.stop(_GRACE_SECONDS).wait())

        print(f"gRPC  {shown_host}:{grpc_port}")
        print(f"REST  http://{shown_host}:{rest.addresses[0][1]}/v1/models/{MODEL_NAME}", flush=True)
        await _follow(versions, stopping)


async def _follow(versions: LoadedVersions, stopping: asyncio.Event) -> None:
    while not stopping.is_set():
        # A folder can go while it is being read. The next look settles it.
        with suppress(OSError):
            await asyncio.to_thread(versions.refresh)
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), _POLL_SECONDS)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp answers 400 to broken HTTP, and would also log a traceback for it."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError))


def _report(event: str) -> None:
    print(f"misheard: {event}", file=sys.stderr, flush=True)
