"""The commands that make, judge and show single puzzles."""

import sys
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from puzzlefarm.errors import AnswerIsNo, BadInput, PuzzlefarmError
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
    from puzzlefarm.records import Record

Source = Annotated[
    str, Argument(metavar="FILE", help="A file of puzzles, - for standard input, an id or a share code.")
]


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
    from puzzlefarm_cli.references import nonempty_entries

    rules_of, default_game = cache(settings_from().rules_of), game and game_name(game)
    entries, status = nonempty_entries(file, default_game), 0

    def verdicts() -> Iterator["Verdict"]:
        nonlocal status
        for entry in entries:
            judged = judge(entry, rules_of, default_game, max_solutions, heeds_stated_rules=True)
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


def hint(file: Source, game: DefaultGame = None, as_json: AsJson = False, db: Db = None) -> None:
    """Give the next step for a file's puzzles, an id or a share code.

    A record's `position` says how far the player has come.

    \b
    Example:
      puzzlefarm generate seiche three-fish --seed 7 | puzzlefarm hint -
    """
    from puzzlefarm.catalog import game_name
    from puzzlefarm.engine.check import hint_for
    from puzzlefarm.records import json_text
    from puzzlefarm_cli.references import entries_named

    hints: list[Hint] = []
    default_game = game and game_name(game)
    for entry in entries_named(file, default_game, settings_from(db=db)):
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


def solve(
    file: Source,
    game: DefaultGame = None,
    form: Annotated[str | None, Option("--format", metavar="FORM", help="text, svg or jsonl.")] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Solve a file's puzzles, an id or a share code, step by step.

    It starts from a record's `position`. Exits 1 if the steps do not finish a puzzle.

    \b
    Example:
      puzzlefarm solve seiche:six-fish:22222E:6c441f
      puzzlefarm generate sudoku hard --seed 7 | puzzlefarm solve - --format svg > steps.svg
    """
    from puzzlefarm.catalog import game_name
    from puzzlefarm.engine.check import read_claim
    from puzzlefarm.engine.solving import Solving
    from puzzlefarm_cli.output.walkthroughs import print_walkthroughs
    from puzzlefarm_cli.references import entries_named

    default_game, all_solved = game and game_name(game), True

    def solvings() -> Iterator[Solving]:
        nonlocal all_solved
        for entry in entries_named(file, default_game, settings_from(db=db)):
            try:
                solving = Solving.of(read_claim(entry, default_game))
            except PuzzlefarmError as error:
                raise type(error)(f"Line {entry.line}: {error}") from None
            all_solved &= solving.solved
            yield solving

    print_walkthroughs(solvings(), form, as_json)
    if not all_solved:
        raise Exit(AnswerIsNo.exit_status)


def show(
    code: Annotated[
        str, Argument(metavar="SHARE_CODE", help="A record's `share`, or the `id` of a banked one.")
    ],
    form: Format = None,
    solved: Solved = False,
    history: Annotated[bool, Option("--history", help="The verdicts that changed it in the bank.")] = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Rebuild a puzzle from its share code, or fetch it by id.

    Exits 1, and says why, if that very puzzle cannot be had.

    \b
    Example:
      puzzlefarm show seiche:six-fish:22222E:6c441f --solution
    """
    from puzzlefarm_cli.references import record_named

    print_records([record_named(code, settings_from(db=db), history)], form, as_json, solved, single=True)
