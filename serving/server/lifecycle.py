"""The local stand-in for TF Serving: both protocols, following a run folder until a signal stops it."""

import asyncio
import gc
import resource
import signal
import sys
from contextlib import AsyncExitStack, closing, suppress
from functools import partial

from ...schema.errors import InputError
from ...schema.serving_contract import MODEL_NAME
from ...schema.storage.run_folder import RunFolder
from .admission import Admission
from .grpc_api import grpc_server
from .http_server import http_server
from .loaded_versions import LoadedVersions
from .model_service import ModelService
from .rest_api import rest_reply

_POLL_SECONDS = 1
_GRACE_SECONDS = 10


async def serve(run: RunFolder, host: str, grpc_port: int, rest_port: int) -> None:
    """A port of 0 means any free one. On SIGINT or SIGTERM, requests in flight are answered first."""
    gc.freeze()  # or each full collection would stop every thread, to go through all that TensorFlow imported
    versions = LoadedVersions(run, _report)
    versions.refresh()
    if not versions.models:
        raise InputError(f"{run.name} has no version that can be served")
    service, stopping = ModelService(versions), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    # The usual soft limit of 1,024 open files is under the limits on connections.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    shown_host = f"[{host}]" if ":" in host else host

    async with AsyncExitStack() as running:
        admission = running.enter_context(closing(Admission()))
        rest = http_server(partial(rest_reply, service), admission, host, rest_port, _GRACE_SECONDS)
        try:
            rest_port = await running.enter_async_context(rest)
        except OSError as error:
            raise InputError(f"cannot listen on {shown_host}:{rest_port} for REST: {error.strerror}") from None

        rpc = grpc_server(service, admission)
        try:
            grpc_port = rpc.add_insecure_port(f"{shown_host}:{grpc_port}")
        except RuntimeError:
            raise InputError(f"cannot listen on {shown_host}:{grpc_port} for gRPC: is the port in use?") from None
        await rpc.start()
        running.push_async_callback(rpc.stop, _GRACE_SECONDS)

        print(f"gRPC  {shown_host}:{grpc_port}")
        print(f"REST  http://{shown_host}:{rest_port}/v1/models/{MODEL_NAME}", flush=True)
        await _follow(versions, stopping)


async def _follow(versions: LoadedVersions, stopping: asyncio.Event) -> None:
    while not stopping.is_set():
        # A folder can go while it is being read. The next look settles it.
        with suppress(OSError):
            await asyncio.to_thread(versions.refresh)
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), _POLL_SECONDS)


def _report(event: str) -> None:
    print(f"misheard: {event}", file=sys.stderr, flush=True)
