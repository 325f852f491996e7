"""How much work may run and wait, and how many bytes may be held, whatever the protocol."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from grpc import StatusCode

from ..status import ServingError

CLIENT_SECONDS = 60  # to send a request, and over HTTP again to take its reply
HELD_BYTES = 128 << 20  # of all bodies and replies together
SMALL_BYTES = 64 << 10  # a request of this size, with its reply, always has room
LIGHT_COST = 24 << 20
MOST_LIGHT_REQUESTS, MOST_HEAVY_REQUESTS = 512, 64
_INLINE_BYTES = 4 << 10  # parsing these takes less time than handing them to a thread


def overloaded(cause: str) -> ServingError:
    return ServingError(StatusCode.RESOURCE_EXHAUSTED, f"the server is busy: {cause}; try again later")


def too_slow() -> ServingError:
    return ServingError(StatusCode.DEADLINE_EXCEEDED, f"the request did not arrive within {CLIENT_SECONDS} seconds")


class _Queue(ThreadPoolExecutor):
    def __init__(self, kind: str, threads: int, most_requests: int) -> None:
        super().__init__(threads)
        self.kind, self.most_requests, self.requests = kind, most_requests, 0


class Admission:
    """Heavy work has one thread, which bounds its memory, and light work never waits for it. Used on the event loop."""

    def __init__(self) -> None:
        self.light = _Queue("light", min(2 * len(os.sched_getaffinity(0)), 8), MOST_LIGHT_REQUESTS)
        self.heavy = _Queue("heavy", 1, MOST_HEAVY_REQUESTS)
        self.large = _Queue("large", 1, MOST_HEAVY_REQUESTS)
        self.held_bytes = 0

    def close(self) -> None:
        for queue in (self.light, self.heavy, self.large):
            queue.shutdown(cancel_futures=True)


class Ticket:
    """One request's claim on the server, until the `with` block ends. Each method raises ServingError if it is full."""

    def __init__(self, admission: Admission) -> None:
        self._admission, self._queues = admission, set[_Queue]()
        self._held_bytes = self._reply_bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._admission.held_bytes -= self._held_bytes

    def hold(self, size: int) -> None:
        """Counts so many more bytes of the request, as it came or parsed."""
        if size > 0 and self._held_bytes + size > SMALL_BYTES and self._admission.held_bytes + size > HELD_BYTES:
            raise overloaded(f"it holds {HELD_BYTES >> 20} MiB of requests and replies")
        self._held_bytes += size
        self._admission.held_bytes += size

    def hold_reply(self, size: int) -> None:
        """The reply's whole size, in place of any that was given for it before."""
        self.hold(size - self._reply_bytes)
        self._reply_bytes = size

    async def convert[T, *Arguments](self, size: int, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """For parsing, checking or writing out `size` bytes."""
        if size <= _INLINE_BYTES:
            return work(*arguments)
        queue = self._admission.light if size <= SMALL_BYTES else self._admission.large
        return await self._run(queue, lambda: work(*arguments))

    async def compute[T, *Arguments](self, cost: int, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """For work that can take `cost` bytes of memory."""
        queue = self._admission.light if cost <= LIGHT_COST else self._admission.heavy
        return await self._run(queue, lambda: work(*arguments))

    async def resolve[T, *Arguments](self, cost: int, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """For slow Python. Heavy requests share one thread, since each busy one keeps the event loop waiting."""
        queue = self._admission.light if cost <= LIGHT_COST else self._admission.large
        return await self._run(queue, lambda: work(*arguments))

    async def _run[T](self, queue: _Queue, work: Callable[[], T]) -> T:
        # A request that is under way goes to the back of the queue for each step, but is not refused.
        if queue not in self._queues and queue.requests >= queue.most_requests:
            raise overloaded(f"{queue.most_requests} {queue.kind} requests are waiting")
        self._queues.add(queue)
        queue.requests += 1
        # A cancelled job stays in the executor's queue until its turn, and must not keep the request's bytes there.
        job = [work]
        try:
            return await asyncio.get_running_loop().run_in_executor(queue, lambda: job[0]())
        finally:
            job.clear()
            queue.requests -= 1
