"""Reads gRPC calls' messages a few at a time, so that slow senders neither fill the memory nor keep others waiting.

gRPC does not tell a message's size until all of it has come, so each one that is being read may hold the most.
"""

import asyncio
from itertools import count

import grpc

from ..status import ServingError
from .admission import CLIENT_SECONDS, overloaded, too_slow

MOST_READING, _MOST_WAITING = 16, 1024
# Patience is counted in looks, not by the clock, so that a pause of the server is not held against a client.
_LOOK_SECONDS, _PATIENT_LOOKS = 0.025, 12


class MessageReader:
    """A slow call keeps its place only while no other wants it. The newest call is next: older ones may be stalled."""

    def __init__(self) -> None:
        self._free = MOST_READING
        self._waiting: dict[asyncio.Future[None], None] = {}  # in order of arrival

    async def read(self, context: grpc.aio.ServicerContext) -> bytes:
        try:
            async with asyncio.timeout(CLIENT_SECONDS):
                await self._take_place()
                try:
                    message = await self._read_unless_slow(context)
                finally:
                    self._give_place()
        except TimeoutError:
            raise too_slow() from None
        if message is grpc.aio.EOF:
            raise ServingError.invalid("the call has no message")
        return message

    async def _read_unless_slow(self, context: grpc.aio.ServicerContext) -> bytes:
        reading, looks = asyncio.ensure_future(context.read()), count(1)
        try:
            while not (await asyncio.wait([reading], timeout=_LOOK_SECONDS))[0]:
                if next(looks) >= _PATIENT_LOOKS and self._waiting:
                    raise overloaded(f"{MOST_READING} calls are being read, and this one is slow to send")
            return reading.result()
        finally:
            reading.cancel()

    async def _take_place(self) -> None:
        if self._free:
            self._free -= 1
            return
        turn = asyncio.get_running_loop().create_future()
        if len(self._waiting) >= _MOST_WAITING:
            del self._waiting[oldest := next(iter(self._waiting))]
            oldest.set_exception(overloaded(f"{_MOST_WAITING} calls are waiting to be read"))
        self._waiting[turn] = None
        try:
            await asyncio.shield(turn)
        except asyncio.CancelledError:
            self._waiting.pop(turn, None)
            if turn.done() and not turn.exception():
                self._give_place()
            raise

    def _give_place(self) -> None:
        if self._waiting:
            self._waiting.popitem()[0].set_result(None)
        else:
            self._free += 1
