"""Locks a game's row, and reads the rule settings that every process takes from it."""

from collections.abc import Iterator

from sqlmodel import Session, select

from puzzlefarm.catalog import BrokenGame, load_game
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model, parse
from puzzlefarm.recipes import spell
from puzzlefarm.settings import FILE_NAME, Settings
from puzzlefarm_storage.bank import Bank, BankCaller
from puzzlefarm_storage.locks.postgresql import queue_for
from puzzlefarm_storage.sql import insert_unless_there
from puzzlefarm_storage.tables import GameRow

# "FOR NO KEY UPDATE" on PostgreSQL, which lets others add rows that refer to the locked one.
ROW_LOCK = {"key_share": True}


def lock_game(session: Session, name: str) -> GameRow:
    """Lock a game's row until the transaction ends, and return it freshly read."""
    at_once = ROW_LOCK | {"skip_locked": True}
    if row := session.get(GameRow, name, with_for_update=at_once, populate_existing=True):
        return row
    if session.get_bind().dialect.name == "postgresql":
        locking = select(GameRow.name).where(GameRow.name == name).with_for_update(key_share=True)
        queue_for(session.connection(), locking)
    return session.get_one(GameRow, name, with_for_update=ROW_LOCK, populate_existing=True)


def stored_rules(game: AnyGame, row: GameRow) -> Json:
    """Return the stored rule settings, without any that this release of the game does not have."""
    return {key: value for key, value in row.rules.items() if key in game.about.rules.model_fields}


def rules_of(game: AnyGame, row: GameRow) -> Model:
    """Parse the stored rule settings. Raise `BadInput` if they do not suit this release."""
    context = f"The bank's rules for {row.name} do not suit this release"
    try:
        rules: Model = parse(game.about.rules, stored_rules(game, row), context)
    except BadInput as error:
        raise BadInput(f"{error} Set it in {FILE_NAME}, and run `puzzlefarm reverify {row.name}`.") from None
    return rules


def read_game(bank: Bank, name: str) -> GameRow | None:
    with bank.reading() as session:
        return session.get(GameRow, name)


def rules_in_bank(bank: BankCaller, game: AnyGame) -> Model | None:
    """Return the bank's rule settings for a game, or None if the game is new to it."""
    row = bank.call(read_game, game.about.name)
    return None if row is None else rules_of(game, row)


def rules_in_force(bank: Bank, game: AnyGame, settings: Settings) -> Model:
    """Return the bank's rule settings, or the file's for a new game. Raise `BadInput` if they conflict."""
    wanted, held = settings.rules_of(game), rules_in_bank(bank, game)
    if held is None:
        return wanted
    name, wanted_values, held_values = game.about.name, wanted.to_dict(), held.to_dict()
    for key in settings.rules.get(name, {}):
        if wanted_values[key] != held_values[key]:
            raise BadInput(
                f"{FILE_NAME} sets {key} = {spell(wanted_values[key])} for {name}, but the bank's puzzles "
                f"were checked with {spell(held_values[key])}. Run `puzzlefarm reverify {name}` to change it."
            )
    return held


def without_rules(settings: Settings) -> Settings:
    """Return settings that cannot conflict in `rules_in_force`, so that the bank's rule settings apply."""
    return settings.model_copy(update={"rules": {}})


def rule_conflicts(bank: Bank, settings: Settings) -> Iterator[BadInput]:
    """Yield an error for each game whose rule settings in the file conflict with the bank's."""
    for name in settings.rules:
        try:
            rules_in_force(bank, load_game(name), settings)
        except BrokenGame:
            continue
        except BadInput as conflict:
            yield conflict


def enrol_game(session: Session, game: AnyGame, rules: Model) -> GameRow:
    """Lock the game's row, creating it if needed. Raise `BadInput` if its rules are no longer `rules`."""
    name = game.about.name
    insert_unless_there(session, GameRow(name=name, rules=rules.to_dict(), sources=[game.source_hash]))
    row = lock_game(session, name)
    if rules_of(game, row) != rules:
        raise BadInput(f"The bank's rule settings for {name} have just changed. Repeat the command.")
    return row
