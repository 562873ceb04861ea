"""Makes a small bank with every table filled, and notes what the commands say of it. Writes its packs too.

For each new format that is released, add its bank with: python -m tests.releases.banks
"""

import json
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from puzzlefarm_jobs import worker_registry
from puzzlefarm_jobs.reports.jobs import read_reports
from puzzlefarm_jobs.reverification.request import request_unattended
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_publishing.freezing import freeze_collection
from puzzlefarm_publishing.packs import write_pack
from puzzlefarm_publishing.repair.vetoes import veto_puzzles
from puzzlefarm_storage.queries.collection_changes import record_top_up
from puzzlefarm_storage.queries.collections import read_collections, record_in
from puzzlefarm_storage.queries.puzzles import banked_records
from puzzlefarm_storage.schema import REVISIONS, open_bank
from puzzlefarm_storage.tables import Disagreement
from tests.by_hand import HandFarm
from tests.monitoring.scrapes import Scrape
from tests.publishing.studio import Studio, chapter
from tests.shell import GAMES

FOLDER = Path(__file__).parent
_REPORT_KEYS = ("job", "game", "recipe", "state", "seeds", "tries", "outcomes")


def contents_of(bank):
    """What a user can get out of it."""
    reports = (report.to_dict() for report in read_reports(bank))
    # Which findings there are depends on the day.
    samples = [one for one in Scrape(exposition(bank).decode()).samples if one.name != "puzzlefarm_finding"]
    return {
        "live": [record.to_dict() for record in banked_records(bank)],
        "quarantined": [record.to_dict() for record in banked_records(bank, state="quarantined")],
        "collections": {
            one.row.name: [record_in(slot).to_dict() for slot in one.slots] for one in read_collections(bank)
        },
        "jobs": [{key: report[key] for key in _REPORT_KEYS} for report in reports],
        "metrics": sorted({f"{sample.name}{{{','.join(sorted(sample.labels))}}}" for sample in samples}),
    }


def fill(bank, plain_pack, full_pack):
    farm = HandFarm(bank, range_seeds=4)
    for game in GAMES:
        farm.run(game, "five-fish" if game == "seiche" else "easy", count=8 if game == "seiche" else 2)
    farm.run("stars", "two-easy", count=2, keep=True)
    farm.run("sudoku", "easy+symmetry=mirror", count=2)
    farm.run("seiche", "five-fish@what_ifs.ge.2", count=8)
    Studio(bank, "sudoku").kept("easy", "medium", ahead=2, name="kept")
    record_top_up(bank, "kept", "The disk was full.")
    studio = Studio(bank, "seiche")
    levels = studio.ladder(
        chapter("Lessons", 2, "teach-1", "teach-2", in_order=True), chapter("Étang", 4, "five-fish")
    )
    studio.daily("five-fish", first=date(2026, 1, 1), days=4)
    write_pack(bank, studio.settings, "main", plain_pack)
    veto_puzzles(bank, studio.settings, [levels[3]["id"]])
    freeze_collection(bank, studio.settings, "main", "3")
    request_unattended(bank, [studio.game], farm.settings, date(2026, 1, 1))
    farm.settle()
    farm.reverify("seiche", max_rings=7)
    studio.repair()
    write_pack(bank, studio.settings, "main", full_pack, with_steps=True, since=plain_pack)

    # A job in mid-flight, with its second range staged and its first still to come.
    job = farm.submit("seiche", "four-fish", seeds=range(8))
    farm.start()
    farm.deliver(farm.mail[1])
    note_processes(farm)
    with bank.writing() as session:
        session.add(Disagreement(job=job, first=0, last=3, author="first", auditor="second", found_at=0))


def note_processes(farm):
    broker = "redis://example:6379/0"
    fault = {"kind": "database-timeout", "cause": "A statement took too long.", "remedy": "Raise the limit."}
    worker = farm.workers["first"]
    worker.sqlmodel_update({"busy_share": 0.9, "database_share": 0.1, "silent_seconds": 2.5, "fault": fault})
    worker_registry.heartbeat(farm.bank, worker, [], 0)
    worker_registry.scheduler_heartbeat(farm.bank, 0, broker, fault)
    farm.sql("UPDATE workers SET host = 'example', broker = :broker, deadline = 0", broker=broker)
    farm.sql("UPDATE schedulers SET host = 'example'")


if __name__ == "__main__":
    file = FOLDER / f"bank-{REVISIONS[-1]}.sqlite"
    if file.exists():
        raise SystemExit(f"{file.name} is released, and stays as it is.")
    with open_bank(file, create=True) as opened:
        fill(opened, FOLDER / f"pack-{REVISIONS[-1]}.json", FOLDER / f"pack-{REVISIONS[-1]}-later.json")
        file.with_suffix(".json").write_text(json.dumps(contents_of(opened)) + "\n")
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM")
