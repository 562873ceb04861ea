import asyncio
import os
import signal
import time
from functools import partial

import psutil
import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm.seeds import parse_date
from puzzlefarm_service.pool import WAITING_FOR_EACH, Busy, Pool
from tests.servers import wait_until
from tests.shell import is_running

pytestmark = pytest.mark.slow


def with_pool(test, *arguments):
    async def main():
        pool = Pool(*arguments)
        try:
            await test(pool)
        finally:
            await pool.close()

    asyncio.run(main())


def test_a_call_that_hangs_or_dies_costs_only_itself():
    async def test(pool):
        first = psutil.Process(await pool.run(os.getpid))
        hanging, after = pool.run(partial(time.sleep, 3600)), pool.run(os.getpid)
        cut_short, second = await asyncio.gather(hanging, after, return_exceptions=True)
        assert isinstance(cut_short, Busy)
        wait_until(lambda: not is_running(first))
        with pytest.raises(Busy):
            await pool.run(partial(os.kill, second, signal.SIGKILL))
        with pytest.raises(BadInput, match="is not a date"):
            await pool.run(partial(parse_date, "soon"))
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            await pool.run(partial(divmod, 1, 0))
        assert await pool.run(partial(print, "A game that prints.", flush=True)) is None

    with_pool(test, 1, 1, {})


def test_calls_past_the_queue_are_refused_and_a_warm_up_is_not_timed():
    async def test(pool):
        calls = [pool.run(partial(abs, -number)) for number in range(WAITING_FOR_EACH + 3)]
        results = await asyncio.gather(*calls, return_exceptions=True)
        assert results[:WAITING_FOR_EACH] == list(range(WAITING_FOR_EACH))
        assert [type(one) for one in results[WAITING_FOR_EACH:]] == [Busy] * 3
        assert await pool.run(os.getcwd, {"game": partial(os.chdir, "/")}) == "/"

    with_pool(test, 1, 1, {"slow": partial(time.sleep, 1.1)})
