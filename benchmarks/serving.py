"""What `serve` answers on one core, with a million puzzles banked. It needs wrk, and a second core for that.

python -m benchmarks.serving
"""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import puzzlefarm
from benchmarks.measuring import print_table
from puzzlefarm_publishing.exports import Selection
from tests.servers import PostgreSQL, free_port, program, wait_until
from tests.shell import Shell
from tests.web import READ, TOKENS, Caller

BANKED = 1_000_000
DAYS = 3650
FIRST = date(2015, 1, 1)
FILLING = (
    "daily slidesmith easy medium hard --name trio --keep-ahead 60",
    f"daily sums plenty --name archive --from {FIRST} --days {DAYS}",
    "ladder seiche --name main",
    f"run sums plenty --count {BANKED}",
    "run sudoku hard --count 1000",
)
_SCRIPT = """
paths, sent = {{{paths}}}, 0
wrk.headers["Authorization"] = {authorization}
wrk.method, wrk.body = {method_and_body}
request = function() sent = sent + 1; return wrk.format(nil, paths[sent % #paths + 1]) end
done = function(summary, latency)
  local errors = summary.errors
  print("result", summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000,
        latency:percentile(99) / 1000, errors.status + errors.timeout + errors.read + errors.connect)
end
"""


def _wrk(port: int, paths: list[str], token: bool, connections: int, seconds: int) -> list[float]:
    """Return requests a second, and the median and the 99th percentile of their milliseconds."""
    script = _SCRIPT.format(
        paths=", ".join(f'"{path}"' for path in paths),
        authorization=f'"Bearer {READ}"' if token else "nil",
        method_and_body='"POST", "{}"' if paths[0].endswith("/hint") else '"GET", nil',
    )
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as file:
        file.write(script)
        file.flush()
        options = ["-t1", f"-c{connections}", f"-d{seconds}", "-s", file.name, f"http://127.0.0.1:{port}"]
        out = subprocess.check_output([*_on_core(-1), program("wrk"), *options], text=True)
    *figures, failures = map(float, re.findall(r"^result(.*)", out, re.MULTILINE)[0].split())
    if failures:
        raise SystemExit(f"Requests for {paths[0]} failed:\n{out}")
    # wrk leaves a request in flight, and the next would otherwise have the server start a second process.
    time.sleep(1)
    return figures


def _on_core(place: int) -> list[str]:
    return [program("taskset"), "-c", str(sorted(os.sched_getaffinity(0))[place])]


def _lookups(db: str) -> dict[str, tuple[list[str], bool]]:
    """Name each kind of request, with paths from all over the bank and whether it has a token."""
    cursors = range(0, BANKED, BANKED // 1000)
    with puzzlefarm.open_bank(db) as bank:
        stock = [bank.page(Selection(limit=1), after).records[0] for after in cursors]
        today = bank.daily("trio")
    dates = [f"/v1/calendars/archive/{FIRST + timedelta(day)}" for day in range(DAYS)]
    levels = [f"/v1/ladders/main/{level}" for level in range(1, 51)]
    pages = "/v1/puzzles?game=sums&recipe=plenty&unused=true&after="
    return {
        "A date out of ten years": (dates, False),
        "A level": (levels, False),
        "A released puzzle by its id": ([f"/v1/puzzles/{one.id}" for one in today], False),
        "A hint for today's Slidesmith": ([f"/v1/puzzles/{one.id}/hint" for one in today], False),
        "With a token: a date out of ten years": (dates, True),
        "Stock by its id": ([f"/v1/puzzles/{one.id}" for one in stock], True),
        "Stock by its share code": ([f"/v1/puzzles/{one.share}" for one in stock], True),
        "A page of 100, unused": ([f"{pages}{after}" for after in cursors], True),
        "A page of a game that was banked last": (["/v1/puzzles?game=sudoku"], True),
        "20 with `where=hardest=x-wing`": (["/v1/puzzles?game=sudoku&where=hardest=x-wing&limit=20"], True),
        "The jobs": (["/v1/jobs"], True),
    }


def _measure(folder: Path, db: str) -> Iterator[tuple[str, str]]:
    with Shell(folder, PUZZLEFARM_DB=db, **TOKENS) as shell:
        for line in FILLING:
            shell.start(line).finish(seconds=1800)
        anyone, today = Caller(free_port()), ["/v1/calendars/trio/today"]
        shell.start("serve trio archive main --port", anyone.port, prefix=_on_core(0))
        wait_until(lambda: anyone.get("/healthz").status)
        for name, (paths, token) in _lookups(db).items():
            # The first request may have to wait for a process to start, or to load a game.
            first = anyone.using(READ if token else None)
            (first.post(paths[0], {}) if paths[0].endswith("/hint") else first.get(paths[0])).json()
            _, median, slow = _wrk(anyone.port, paths, token, connections=1, seconds=4)
            yield name, f"{median:.1f} ms ({slow:.1f})"
        rate, _, _ = _wrk(anyone.port, today, False, connections=64, seconds=15)
        yield "Today's three Slidesmith runs, to 64 connections", f"{rate:,.0f} a second"
        yield "The machine's load, over the last minute", f"{os.getloadavg()[0]:.1f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, PostgreSQL(durable=True) as postgresql:
        banks = (f"sqlite:///{folder}/bank.db", postgresql.new_database())
        on_sqlite, on_postgresql = (dict(_measure(Path(folder), db)) for db in banks)
    rows = ([name, figure, on_postgresql[name]] for name, figure in on_sqlite.items())
    print_table(["Request", "SQLite", "PostgreSQL"], rows)
