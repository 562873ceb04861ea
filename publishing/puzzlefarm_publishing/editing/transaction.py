"""One attempt at changing a game's collections: what it reads at the start, and its one commit."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from puzzlefarm.engine.dedupe import Candidate, keys_from_json
from puzzlefarm.engine.maker import Maker, rules_fingerprint
from puzzlefarm.engine.recheck import OK, Rechecker
from puzzlefarm.errors import AnswerIsNo, BadInput, Unreachable, quoted
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json
from puzzlefarm.recipes import Definition, define
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.editing.unique_set import Keys, UniqueSet
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change, ConcurrentChange, commit_changes
from puzzlefarm_storage.queries.collections import (
    CollectionContents,
    find_collection,
    label_of,
    read_game_collections,
)
from puzzlefarm_storage.queries.games import rules_in_force
from puzzlefarm_storage.tables import Collection, CollectionKind, Slot, Veto

ResultT = TypeVar("ResultT")

_MOST_ATTEMPTS = 8


class Offer(NamedTuple):
    """A sound puzzle that a slot could hold, and who made it if it comes from the bank."""

    candidate: Candidate
    job: int | None = None
    worker: str | None = None


class Built(NamedTuple):
    name: str
    added: int


class CollectionEdit:
    def __init__(self, bank: Bank, game: AnyGame, settings: Settings) -> None:
        self.bank, self.game, self.settings = bank, game, settings
        self.rules = rules_in_force(bank, game, settings)
        self.fingerprint = rules_fingerprint(game, self.rules)
        self._rechecker = Rechecker(game, self.rules, {}, lambda job: None)
        self.existing = read_game_collections(bank, game.about.name)

    def contents(self, name: str, kind: CollectionKind) -> CollectionContents:
        """The collection of that name, or an empty one."""
        game = self.game.about.name
        row = find_collection(self.bank, name)
        if row is None or row.is_dropped:
            # A name that was dropped is taken as it was spelled, so that its packs' versions go on.
            return CollectionContents(Collection(name=row.name if row else name, game=game, kind=kind), [])
        for contents in self.existing.collections:
            if (contents.row.name, contents.row.kind) == (row.name, kind):
                return contents
        if (row.game, row.kind) == (game, kind):
            raise ConcurrentChange
        raise BadInput(f"{quoted(row.name)} is a {row.kind} of {row.game}. Choose another name.")

    def unique_set(self, leaving: Iterable[Slot] = ()) -> UniqueSet:
        """Keys that other code has worked out cannot be compared with today's, so they are made anew."""
        gone = {slot.number for slot in leaving}
        members = [self._as_of_today(slot) for slot in self.existing.slots if slot.number not in gone]
        return UniqueSet(
            self.game, self.rules, members, (veto.duplicate_key for veto in self.existing.vetoes)
        )

    def _as_of_today(self, slot: Slot) -> Keys:
        if slot.fingerprint == self.fingerprint:
            return Keys(slot.duplicate_key, slot.traits)
        return Keys(*(keys_from_json(self.game, slot.puzzle, slot.solution) or (slot.duplicate_key, None)))

    def refuse_unchecked(self, contents: CollectionContents, everything: bool = False) -> None:
        """Raises if it is damaged, or if today's code or rules would say something new of a live slot."""
        contents.refuse_gaps()
        for slot in contents.slots:
            is_due = slot.problems is None and (everything or slot.fingerprint != self.fingerprint)
            if is_due and (found := self._rechecker.recheck(slot)) and found.result != OK:
                option = " --all" if slot.fingerprint == self.fingerprint else ""
                raise AnswerIsNo(
                    f"Checked again, {label_of(slot)} of {quoted(slot.collection)} is now {found.result}. "
                    f"Run `puzzlefarm reverify {slot.game}{option}` first."
                )

    def definition(self, typed: str, known: Json) -> Definition:
        """As the settings define it, else as it was `known` when the collection was last built."""
        try:
            return define(self.game, typed, self.settings.recipes_of(self.game), {})
        except BadInput:
            if typed not in known:
                raise
            return Definition(typed, **known[typed])

    def maker(self, definition: Definition) -> Maker:
        return Maker(self.game, definition, self.rules)

    def slot(self, collection: str, offer: Offer, **where: Any) -> Slot:
        origin: Json = {
            "game": self.game.about.name,
            "fingerprint": self.fingerprint,
            "job": offer.job,
            "worker": offer.worker,
        }
        return Slot(collection=collection, **offer.candidate._asdict(), **origin, **where)

    def commit(self, changes: Sequence[Change], vetoes: Sequence[Veto] = ()) -> None:
        commit_changes(self.bank, self.game, self.rules, self.existing, changes, vetoes)


def run_edit(
    bank: Bank, game: AnyGame, settings: Settings, work: Callable[[CollectionEdit], ResultT]
) -> ResultT:
    """Puzzles are made with no lock held, so the work is done again if another command comes between."""
    for _ in range(_MOST_ATTEMPTS):
        try:
            return work(CollectionEdit(bank, game, settings))
        except ConcurrentChange:
            continue
    raise Unreachable(f"Other commands keep changing the collections of {game.about.name}. Try again later.")
