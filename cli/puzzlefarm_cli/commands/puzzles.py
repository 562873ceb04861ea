"""The commands that make, judge and show single puzzles."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from puzzlefarm.errors import AnswerIsNo, BadInput, PuzzlefarmError, quoted
from puzzlefarm_cli.options import (
    AsJson,
    Changes,
    Db,
    DefaultGame,
    File,
    Format,
    Game,
    Recipe,
    Seeds,
    Solved,
    Where,
    settings_from,
)
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import on_terminal, print_json, print_records

if TYPE_CHECKING:
    from puzzlefarm.engine.check import Verdict
    from puzzlefarm.game import Hint
    from puzzlefarm.reading import Entry
    from puzzlefarm.records import Record


def generate(
    game: Game,
    recipe: Recipe,
    seed: Annotated[int | None, Option(metavar="N", help="One seed.")] = None,
    code: Annotated[str | None, Option(metavar="K7MP2Q", help="A seed as a six-character code.")] = None,
    date: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="The seed of a date.")] = None,
    skip: Annotated[int | None, Option(metavar="N", help="With --date: a later seed of that date.")] = None,
    seeds: Seeds = None,
    changes: Changes = None,
    where: Where = None,
    form: Format = None,
    solved: Solved = False,
    as_json: AsJson = False,
) -> None:
    """Make puzzles here and now, without banking them.

    With no seed given, it picks a fresh code. Exits 1 if a seed gives no puzzle.

    With a filter and no seed, it searches on from that code, for at most 100,000 seeds or a minute. With a
    filter and --seeds, it prints those that match, and exits 1 only if none does.

    \b
    Example:
      puzzlefarm generate seiche six-fish --code K7MP2Q
      puzzlefarm generate seiche six-fish --seeds 0:12 --format svg > ponds.svg
      puzzlefarm generate seiche six-fish --where 'what_ifs>=3'
    """
    from puzzlefarm.conditions import filtered_name
    from puzzlefarm.engine.maker import maker_for
    from puzzlefarm.engine.searching import first_match, matches_in
    from puzzlefarm.recipes import parse_assignments
    from puzzlefarm.seeds import chosen_seeds

    maker = maker_for(game, filtered_name(recipe, where), settings_from(), parse_assignments(changes or []))
    wanted, failures = chosen_seeds(seed, code, date, skip, seeds), 0

    def records() -> Iterator["Record"]:
        nonlocal failures
        for one, output in zip(wanted, chain.from_iterable(maker.outputs(wanted)), strict=True):
            try:
                yield maker.record_of(one, output)
            except AnswerIsNo as error:
                log.error("%s", error)
                failures += 1

    if maker.filter and seeds is not None:
        found = matches_in(maker, wanted)
    elif maker.filter and (seed, code, date) == (None, None, None):
        found = first_match(maker, wanted.start)
    else:
        found = records()
    print_records(found, form, as_json, solved, single=seeds is None)
    if failures:
        raise Exit(AnswerIsNo.exit_status)


def check(
    file: File,
    game: DefaultGame = None,
    max_solutions: Annotated[int, Option(metavar="N", help="Stop counting solutions at N.")] = 2,
    features: Annotated[bool, Option("--features", help="Add the features of each sound puzzle.")] = False,
    as_json: AsJson = False,
) -> None:
    """Judge each puzzle in a file.

    Exits 1 if any fails its check, and 2 if any cannot be read.

    \b
    Example:
      puzzlefarm generate seiche six-fish --seeds 0:10 | puzzlefarm check -
    """
    from functools import cache

    from puzzlefarm.catalog import game_name
    from puzzlefarm.engine.check import UNREADABLE, judge, with_features
    from puzzlefarm.records import json_text
    from puzzlefarm.rendering.outputs import write_json_array

    rules_of, default_game = cache(settings_from().rules_of), game and game_name(game)
    entries, status = _nonempty_entries(file, default_game), 0

    def verdicts() -> Iterator["Verdict"]:
        nonlocal status
        for entry in entries:
            judged = judge(entry, rules_of, default_game, max_solutions)
            verdict = with_features(judged) if features else judged.verdict
            if not verdict.ok:
                status = max(status, (BadInput if UNREADABLE in verdict.problems else AnswerIsNo).exit_status)
            yield verdict

    if as_json:
        write_json_array((verdict.to_dict() for verdict in verdicts()), sys.stdout)
    else:
        for verdict in verdicts():
            print(verdict.in_words() if on_terminal() else json_text(verdict.to_dict()))
    if status:
        raise Exit(status)


def hint(file: File, game: DefaultGame = None, as_json: AsJson = False) -> None:
    """Give the next step for each record in a file.

    A record's `position` says how far the player has come.

    \b
    Example:
      puzzlefarm generate seiche three-fish --seed 7 | puzzlefarm hint -
    """
    from puzzlefarm.catalog import game_name
    from puzzlefarm.engine.check import hint_for
    from puzzlefarm.records import json_text

    settings_from()
    hints: list[Hint] = []
    default_game = game and game_name(game)
    for entry in _nonempty_entries(file, default_game):
        try:
            step = hint_for(entry, default_game)
        except PuzzlefarmError as error:
            raise type(error)(f"Line {entry.line}: {error}") from None
        if as_json:
            hints.append(step)
        elif on_terminal():
            cells = "; ".join(f"row {row + 1}, column {column + 1}" for row, column in step.cells)
            print(f"{cells.capitalize()}: " * bool(cells) + f"{step.text} ({step.rule})")
        else:
            print(json_text(step.to_dict()))
    if as_json:
        print_json(hints[0].to_dict() if len(hints) == 1 else [step.to_dict() for step in hints])


def show(
    code: Annotated[
        str, Argument(metavar="SHARE_CODE", help="A record's `share`, or the `id` of a banked one.")
    ],
    form: Format = None,
    solved: Solved = False,
    history: Annotated[bool, Option("--history", help="With an id: the verdicts that changed it.")] = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Rebuild a puzzle from its share code, or fetch it by id.

    Exits 1, and says why, if that very puzzle cannot be had.

    \b
    Example:
      puzzlefarm show seiche:six-fish:22222E:6c441f --solution
    """
    from puzzlefarm.engine.maker import rebuild
    from puzzlefarm.records import is_puzzle_id

    settings, code = settings_from(db=db), code.strip()
    if ":" in code:
        if history:
            raise BadInput("Only a banked puzzle has a history. Give its id.")
        return print_records([rebuild(code)], form, as_json, solved, single=True)
    if not is_puzzle_id(code.lower()):
        raise BadInput(f"{quoted(code)} is neither a share code nor an id. Copy a record's `share` or `id`.")

    from puzzlefarm_storage.queries.collections import record_in, slot_with_id
    from puzzlefarm_storage.queries.puzzles import banked_record
    from puzzlefarm_storage.queries.reverifications import history_of
    from puzzlefarm_storage.schema import open_bank

    with open_bank(settings.db) as bank:
        record = banked_record(bank, code.lower())
        if record is None and (slot := slot_with_id(bank, code.lower())):
            record = record_in(slot)
        if record and history:
            record.extras["history"] = history_of(bank, record.id)
    if record is None:
        raise AnswerIsNo(f"No puzzle in {bank.name} has the id {code}.")
    return print_records([record], form, as_json, solved, single=True)


def _nonempty_entries(file: str, game: str | None) -> Iterable["Entry"]:
    """Read a file's entries. An empty file is refused, so that it cannot pass for one of sound puzzles."""
    from puzzlefarm.reading import read_entries

    entries = read_entries(file, game)
    first = next(entries, None)
    if first is None:
        raise BadInput(f"{'Standard input' if file == '-' else file} holds no records.")
    return chain([first], entries)


COMMANDS = (generate, check, hint, show)
