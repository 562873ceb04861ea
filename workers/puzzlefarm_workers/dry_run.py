"""`reverify --dry-run`: works out in this process what a re-verification would change."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from puzzlefarm.engine.batches import batches_of
from puzzlefarm.engine.recheck import OK, Recheck, Rechecker
from puzzlefarm.game import AnyGame
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reverification.collections import Reviewer
from puzzlefarm_jobs.reverification.dedupe import DedupePass
from puzzlefarm_jobs.reverification.report import ReverificationReport, uses_of
from puzzlefarm_jobs.reverification.request import unsaved_reverification
from puzzlefarm_jobs.reverification.seed_drift import seed_warnings
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.reverifications import NEWLY_BROKEN, STORED_COLUMNS
from puzzlefarm_workers.tasks.signature import Prover


def dry_run(bank: Bank, game: AnyGame, settings: Settings, everything: bool) -> ReverificationReport:
    """Report what re-verifying the game would do. This only reads the bank."""
    row, rules, definitions = unsaved_reverification(bank, game, settings, everything)
    review = Reviewer(game, rules, row, Rechecker(game, rules, {}, Prover(bank).maker)).review(bank)
    if not (row.due or review.checked or review.slot_results):
        return ReverificationReport(row)
    rechecker = Rechecker(game, rules, definitions, Prover(bank).maker)

    def check_here(page: Sequence[Any]) -> dict[int, Recheck]:
        batches = batches_of(stored for stored in page if stored.is_due)
        return {one.number: one for batch in batches for one in rechecker.recheck_batch(batch)}

    affected: list[Recheck] = []
    for deduped in DedupePass(bank, game, rules, row).run(STORED_COLUMNS, check_here):
        row.checked += deduped.due + deduped.undue_but_broken
        affected += (one for one in deduped.found.values() if one.result != OK)
    row.results = Counter(one.result for one in affected) | Counter(
        {NEWLY_BROKEN: sum(one.is_newly_broken for one in affected)}
    )
    review.count_in(row)
    row.warnings = seed_warnings(bank, game, rules, definitions, tick=lambda: None)
    return ReverificationReport(row, sorted(affected), uses=uses_of(bank, row.game))
