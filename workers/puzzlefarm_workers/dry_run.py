"""What a re-verification would do, worked out in this process. It only reads the bank."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from puzzlefarm.batches import batches_of
from puzzlefarm.game import AnyGame
from puzzlefarm.rechecking import OK, Recheck, Rechecker
from puzzlefarm.settings import Settings
from storage.bank import Bank
from storage.rechecks import NEWLY_BROKEN, STORED_COLUMNS
from storage.reverification_reports import ReverificationReport, uses_of
from storage.reverification_requests import rehearsal
from storage.seed_samples import seed_warnings
from storage.sifting import Sifter
from storage.slot_reviews import Reviewer
from workers.proving import Prover


def dry_run(bank: Bank, game: AnyGame, settings: Settings, everything: bool) -> ReverificationReport:
    row, rules, definitions = rehearsal(bank, game, settings, everything)
    review = Reviewer(game, rules, row, Rechecker(game, rules, {}, Prover(bank).maker)).review(bank)
    if not (row.due or review.checked or review.news):
        return ReverificationReport(row)
    rechecker = Rechecker(game, rules, definitions, Prover(bank).maker)

    def check_here(page: Sequence[Any]) -> dict[int, Recheck]:
        batches = batches_of(stored for stored in page if stored.is_due)
        return {one.number: one for batch in batches for one in rechecker.recheck_batch(batch)}

    affected: list[Recheck] = []
    for sifted in Sifter(bank, game, rules, row).sift(STORED_COLUMNS, check_here):
        row.checked += sifted.due + sifted.undue_but_broken
        affected += (one for one in sifted.found.values() if one.result != OK)
    row.results = Counter(one.result for one in affected) | Counter(
        {NEWLY_BROKEN: sum(one.is_newly_broken for one in affected)}
    )
    review.count_in(row)
    row.warnings = seed_warnings(bank, game, rules, definitions, tick=lambda: None)
    return ReverificationReport(row, sorted(affected), uses=uses_of(bank, row.game))
