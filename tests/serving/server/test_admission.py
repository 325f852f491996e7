import asyncio
import gc
import threading
import weakref
from contextlib import closing

import pytest
from grpc import StatusCode

from misheard.serving.server.admission import (
    HELD_BYTES,
    LIGHT_COST,
    MOST_HEAVY_REQUESTS,
    SMALL_BYTES,
    Admission,
    Ticket,
)
from misheard.serving.status import ServingError

HEAVY = LIGHT_COST + 1


@pytest.fixture
def admission():
    with closing(Admission()) as admission:
        yield admission


def test_heavy_work_runs_one_at_a_time_and_keeps_no_light_work_waiting(admission):
    started, go_on = [], threading.Event()

    def work(number):
        started.append(number)
        return go_on.wait(30)

    async def scenario():
        under_way = Ticket(admission)
        await under_way.compute(HEAVY, int)
        waiting = [asyncio.create_task(Ticket(admission).compute(HEAVY, work, n)) for n in range(MOST_HEAVY_REQUESTS)]
        await asyncio.sleep(0)
        assert await Ticket(admission).compute(LIGHT_COST, int, "7") == 7
        with pytest.raises(ServingError, match="64 heavy requests are waiting") as refusal:
            await Ticket(admission).compute(HEAVY, int)
        assert refusal.value.code == StatusCode.RESOURCE_EXHAUSTED
        assert len(started) <= 1

        waiting.pop().cancel()  # its client has gone
        next_step = asyncio.create_task(under_way.compute(HEAVY, work, "next step"))
        await asyncio.sleep(0.01)
        go_on.set()
        assert all(await asyncio.gather(*waiting, next_step))
        assert started == [*range(MOST_HEAVY_REQUESTS - 1), "next step"]

    asyncio.run(scenario())


def test_a_request_whose_client_has_gone_is_let_go_before_its_turn(admission):
    go_on, bodies = threading.Event(), [threading.Event()]
    body = weakref.ref(bodies[0])

    async def scenario():
        running = asyncio.create_task(Ticket(admission).compute(HEAVY, go_on.wait, 30))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.create_task(Ticket(admission).compute(HEAVY, id, bodies.pop())), 0.01)
        await asyncio.sleep(0)
        gc.collect()
        kept = body()
        go_on.set()
        assert await running and kept is None

    asyncio.run(scenario())


def test_bytes_are_held_until_the_request_ends(admission):
    with Ticket(admission) as first, Ticket(admission) as second:
        first.hold(HELD_BYTES)
        second.hold(SMALL_BYTES)
        with pytest.raises(ServingError, match="busy"):
            second.hold(1)
    assert admission.held_bytes == 0
