"""Changes a game's collections in an optimistic transaction.

An edit reads all of the game's collections, finds puzzles with no lock held, and commits once. If another
command has changed the collections meanwhile, the commit fails and `run_edit` starts again.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from puzzlefarm.engine.dedupe import Candidate, keys_from_json
from puzzlefarm.engine.maker import Maker, rules_fingerprint
from puzzlefarm.engine.recheck import OFF_RECIPE, OK, WRONG_SHARE, Recheck, Rechecker
from puzzlefarm.errors import AnswerIsNo, BadInput, Unreachable, quoted
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model
from puzzlefarm.recipes import Definition, define
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reverification.slots import frozen_rules_of, recheck_slot
from puzzlefarm_publishing.editing.dry_runs import DryRun
from puzzlefarm_publishing.editing.unique_set import Keys, UniqueSet
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change, ConcurrentChange, commit_changes
from puzzlefarm_storage.queries.collections import (
    CollectionContents,
    GameCollections,
    find_collection,
    label_of,
    read_game_collections,
)
from puzzlefarm_storage.queries.games import rules_in_force
from puzzlefarm_storage.queries.puzzles import lenient_json
from puzzlefarm_storage.tables import Collection, CollectionKind, Slot, Veto

ResultT = TypeVar("ResultT")

_MOST_ATTEMPTS = 8


class Offer(NamedTuple):
    """A puzzle that could fill a slot, with the job and worker that made it if it is from the bank."""

    candidate: Candidate
    job: int | None = None
    worker: str | None = None


class Built(NamedTuple):
    """The result of a build: the collection's stored name, and the number of puzzles added."""

    name: str
    added: int


class CollectionEdit:
    """One attempt at a change. `existing` is the snapshot of collections and vetoes that it works from."""

    def __init__(
        self,
        bank: Bank,
        game: AnyGame,
        settings: Settings,
        rules: Model,
        existing: GameCollections,
        dry_run: DryRun | None = None,
    ) -> None:
        self._dry_run = dry_run
        self.bank, self.game, self.settings = bank, game, settings
        self.rules, self.existing = rules, existing
        self.fingerprint = rules_fingerprint(game, self.rules)
        self._rechecker = Rechecker(game, self.rules, {}, lambda job: None)

    def contents(self, name: str, kind: CollectionKind) -> CollectionContents:
        """Return the collection with that name, or a new empty one.

        Raises `BadInput` if the name belongs to another game or another kind of collection.
        """
        game = self.game.about.name
        row = find_collection(self.bank, name)
        if row is None or row.is_dropped:
            # A dropped collection's name keeps its spelling, so that its pack versions continue.
            return CollectionContents(Collection(name=row.name if row else name, game=game, kind=kind), [])
        for contents in self.existing.collections:
            if (contents.row.name, contents.row.kind) == (row.name, kind):
                return contents
        if (row.game, row.kind) == (game, kind):
            raise ConcurrentChange
        raise BadInput(f"{quoted(row.name)} is a {row.kind} of {row.game}. Choose another name.")

    def unique_set(self, leaving: Iterable[Slot] = ()) -> UniqueSet:
        """Return the puzzles that a new one must differ from: those of all slots except `leaving`."""
        gone = {slot.number for slot in leaving}
        members = [self._current_keys(slot) for slot in self.existing.slots if slot.number not in gone]
        vetoed = (veto.duplicate_key for veto in self.existing.vetoes)
        return UniqueSet(self.game, self.rules, members, vetoed)

    def _current_keys(self, slot: Slot) -> Keys:
        """Return a slot's keys, recomputed if they were stored under another rules fingerprint."""
        if slot.fingerprint == self.fingerprint:
            return Keys(slot.duplicate_key, slot.traits)
        return Keys(*(keys_from_json(self.game, slot.puzzle, slot.solution) or (slot.duplicate_key, None)))

    def require_verified(self, contents: CollectionContents, everything: bool = False) -> None:
        """Raise `AnswerIsNo` if levels are missing, or if a live slot fails or changes when rechecked.

        Only slots with an old rules fingerprint are rechecked, unless `everything` is true.
        """
        contents.refuse_gaps()
        for slot in contents.slots:
            is_due = slot.problems is None and (everything or slot.fingerprint != self.fingerprint)
            if is_due and (found := self.recheck(contents, slot)) and found.result != OK:
                option = " --all" if slot.fingerprint == self.fingerprint else ""
                raise AnswerIsNo(
                    f"Checked again, {label_of(slot)} of {quoted(slot.collection)} is now {found.result}. "
                    f"Run `puzzlefarm reverify {slot.game}{option}` first."
                )

    def recheck(self, contents: CollectionContents, slot: Slot) -> Recheck | None:
        return recheck_slot(self.game, self._rechecker, contents, slot)

    def own_rules(self, slot: Slot) -> Json | None:
        """Return a frozen slot's rule settings if they differ from the bank's, and otherwise None."""
        try:
            frozen = frozen_rules_of(self.game, slot)
        except BadInput:
            return lenient_json(str(slot.frozen_rules))
        return frozen.to_dict() if frozen and frozen != self.rules else None

    def store_definitions(self, contents: CollectionContents, definitions: Iterable[Definition]) -> None:
        """Put definitions in the collection's row, which the commit stores.

        Slots are checked against the stored filter of their recipe. So this raises `AnswerIsNo` if a recipe
        was defined anew in a way that would break a live slot.
        """
        row, new = contents.row, {one.name: one.to_dict() for one in definitions}
        old, row.definitions = row.definitions, row.definitions | new
        changed = {name for name, one in new.items() if _differs_in_filter(old.get(name, {}), one)}
        for slot in contents.slots:
            found = self.recheck(contents, slot) if slot.recipe in changed and not slot.problems else None
            if found and found.problems in (OFF_RECIPE, WRONG_SHARE):
                raise AnswerIsNo(
                    f"The recipe {quoted(slot.recipe)} has changed, and {label_of(slot)} of "
                    f"{quoted(row.name)} does not meet it. Give the changed recipe another name."
                )

    def definition(self, typed: str, known: Json) -> Definition:
        """Look a recipe up in the settings, or else in `known`, the definitions stored with a collection."""
        try:
            return define(self.game, typed, self.settings.recipes_of(self.game), {})
        except BadInput:
            if typed not in known:
                raise
            return Definition(typed, **known[typed])

    def maker(self, definition: Definition) -> Maker:
        return Maker(self.game, definition, self.rules)

    def slot(self, collection: str, offer: Offer, **where: Any) -> Slot:
        """Build an unsaved slot for an offer. `where` gives its place, and its chapter or date."""
        origin: Json = {
            "game": self.game.about.name,
            "fingerprint": self.fingerprint,
            "job": offer.job,
            "worker": offer.worker,
        }
        return Slot(collection=collection, **offer.candidate._asdict(), **origin, **where)

    def commit(
        self, changes: Sequence[Change], vetoes: Sequence[Veto] = (), lifted: Sequence[Veto] = ()
    ) -> None:
        """Store the changes and vetoes. Raise `ConcurrentChange` if the snapshot is out of date."""
        if self._dry_run is None:
            commit_changes(self.bank, self.game, self.rules, self.existing, changes, vetoes, lifted)
        else:
            in_force = [*vetoes, *(veto for veto in self.existing.vetoes if veto not in lifted)]
            self._dry_run.apply(self.game.about.name, self.existing, changes, in_force)


def _differs_in_filter(old: Json, new: Json) -> bool:
    return any(old.get(key) != new.get(key) for key in ("where", "parent"))


def stored_definition(row: Collection, recipe: str) -> Definition:
    return Definition(recipe, **row.definitions[recipe])


def as_stored(definition: Definition, row: Collection) -> Definition:
    """Return the collection's own definition of this name if its filter differs, since slots must meet it."""
    stored = row.definitions.get(definition.name)
    differs = stored is not None and _differs_in_filter(stored, definition.to_dict())
    return stored_definition(row, definition.name) if differs else definition


def begin_edit(
    bank: Bank, game: AnyGame, settings: Settings, dry_run: DryRun | None = None
) -> CollectionEdit:
    """Read the game's rules and collections from the bank. In a dry run the edit stores nothing."""
    name, rules = game.about.name, rules_in_force(bank, game, settings)
    existing = (dry_run and dry_run.by_game.get(name)) or read_game_collections(bank, name)
    return CollectionEdit(bank, game, settings, rules, existing, dry_run)


def run_edit(
    bank: Bank,
    game: AnyGame,
    settings: Settings,
    work: Callable[[CollectionEdit], ResultT],
    dry_run: DryRun | None = None,
) -> ResultT:
    """Call `work` with a new edit, and retry if another command changes the collections first."""
    for _ in range(_MOST_ATTEMPTS):
        try:
            return work(begin_edit(bank, game, settings, dry_run))
        except ConcurrentChange:
            continue
    raise Unreachable(f"Other commands keep changing the collections of {game.about.name}. Try again later.")
