"""Makes a bank that is stopped in the middle of its work, and notes how the same release finishes it.

It imports only what every release has, so it can also be run in the checkout of an earlier one:

    PYTHONPATH=. python PATH/TO/under_way.py
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from sqlalchemy import event

from tests.by_hand import HandFarm
from tests.releases.banks import REVISIONS, contents_of, open_bank
from tests.shell import GAMES

FOLDER = Path(__file__).parent


def start_work(bank):
    farm = HandFarm(bank, range_seeds=4, ranges_per_core=40, audit_share=0.2)
    farm.run("seiche", "five-fish", count=12)
    farm.run("seiche", "three-fish", count=60)
    farm.add_worker("second")
    # This quarantines too few to be held back, and none that is like a pond of the jobs below.
    farm.request("seiche", max_rings=7)
    farm.submit("seiche", "two-fish", count=80)
    farm.submit("seiche", "two-fish", seeds=range(1000, 1020))
    for game in (game for game in GAMES if game != "seiche"):
        farm.submit(game, "easy", count=30)
    if REVISIONS[-1] >= "0004":
        farm.submit("seiche", "six-fish@what_ifs.ge.3", count=20)
    farm.start()
    return farm


def sent_ranges(farm):
    """Return the messages of the unclaimed ranges: a list in seed order for each job or re-verification."""
    messages = {one.ids[0]: one for one in farm.mail if one.task.endswith(("generate", "check"))}
    sent = (one for one in farm.ranges() if one.state == "sent" and one.id in messages)
    owner = attrgetter("kind", "owner")
    return [[messages[one.id] for one in own] for _, own in groupby(sorted(sent, key=owner), owner)]


def stop_part_way(farm):
    """Admit the first range of each job, lease the second, and leave the later ones in every state."""
    for first, *_ in sent_ranges(farm):
        farm.deliver(first)
    farm.scheduler.make_round()
    for message in [one for one in farm.mail if one.task.endswith("admit")]:
        farm.deliver(message)
    for second, *later in sent_ranges(farm):
        die_after_claiming(farm, second)
        for message in later[::3] + later[1::6]:
            farm.deliver(message)
    # A worker that starts again gives back what it held, and those ranges wait.
    farm.add_worker("second")
    farm.sql("UPDATE workers SET host = 'example'")


def die_after_claiming(farm, message):
    statements = []

    def die_if_claimed(connection, cursor, statement, *_):
        if any(one.startswith("UPDATE ranges") for one in statements):
            raise SystemExit
        statements.append(statement)

    event.listen(farm.bank.engine, "before_cursor_execute", die_if_claimed)
    with suppress(SystemExit):
        farm.deliver(message)
    event.remove(farm.bank.engine, "before_cursor_execute", die_if_claimed)


def finish_work(bank):
    """Finish all that is under way with a new worker, and return what must come out the same."""
    farm = HandFarm(bank, range_seeds=2000)
    farm.sql("UPDATE workers SET deadline = 0")
    farm.add_worker("third")
    for (job,) in farm.sql("SELECT id FROM jobs"):
        farm.finish(job)
    farm.settle()
    contents = contents_of(bank)
    # Timing decides how the puzzles of different recipes interleave, but not their order within one.
    puzzles = {
        state: sorted(
            ([one["game"], one["recipe"], one["seed"], one["id"]] for one in contents[state]),
            key=lambda one: one[:2],
        )
        for state in ("live", "quarantined")
    }
    return puzzles | {
        "jobs": contents["jobs"],
        "done seeds": sorted(map(list, farm.sql("SELECT signature, first, last FROM done_seeds"))),
        "totals": sorted(map(list, farm.sql("SELECT game, recipe, live, quarantined FROM tallies"))),
    }


if __name__ == "__main__":
    file = FOLDER / f"under-way-{REVISIONS[-1]}.sqlite"
    if file.exists():
        raise SystemExit(f"{file.name} is released, and stays as it is.")
    with open_bank(file, create=True) as opened:
        stop_part_way(start_work(opened))
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM")
    with tempfile.TemporaryDirectory() as folder, open_bank(Path(shutil.copy(file, folder))) as opened:
        file.with_suffix(".json").write_text(json.dumps(finish_work(opened)) + "\n")
