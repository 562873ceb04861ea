"""Recognises the game and the format of a puzzle that is written as text."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from puzzlefarm.catalog import load_game, working_games
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.formats import Fit, Format
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, parse
from puzzlefarm.reading.entries import Entry
from puzzlefarm.reading.scanning import Scanner

_REMEMBERED_GRIDS = 4096


class Form(NamedTuple):
    """One text format of one game."""

    game: str
    format: Format


class Forms:
    """The forms of every game, or of the one that the user has named."""

    def __init__(self, game: str | None) -> None:
        self._game = game
        # The search for a grid's end asks about the same rows many times.
        self.is_uniquely_solvable = lru_cache(_REMEMBERED_GRIDS)(self._is_uniquely_solvable)

    @cached_property
    def _games(self) -> list[AnyGame]:
        """Load every game. This is lazy because a file of records needs only its own."""
        return list(working_games())

    @cached_property
    def _all(self) -> list[Form]:
        return [Form(game.about.name, one) for game in self._games for one in game.formats]

    @cached_property
    def _allowed(self) -> list[Form]:
        return [form for form in self._all if self._game in (None, form.game)]

    def file_entries(self, scanner: Scanner) -> Iterator[Entry] | None:
        """Return the entries of the file format that opens at the scanner's line, or None if none does."""
        line, above = scanner.upcoming(), scanner.line - 1
        for game in self._games:
            for form in game.file_formats:
                if form.opens(line):
                    return (_entry(above + at, game, found) for at, found in form.read(scanner.pieces()))
        return None

    def best(self, text: str) -> tuple[Fit, list[Form]]:
        """Return the best fit of the text, and all the allowed forms that fit it so well."""
        return _best(text, self._allowed)

    def is_of_any_game(self, word: str) -> bool:
        return any(form.format.fit(word) for form in self._all if not form.format.in_rows)

    def record(self, text: str, titles: Iterable[str] = ()) -> Json:
        """Read the text as a record. Raises `BadInput` if its form is unknown or ambiguous."""
        fit, forms = self.best(text)
        if not forms:
            raise BadInput(self.why_unknown(text))
        if len(forms) > 1:
            either = " or ".join(form.format.noun for form in forms)
            raise BadInput(f"This could be {either}. Say which with --game.")
        game, form = forms[0]
        puzzle = form.read(text)
        if fit is Fit.FAINT and self._game is None:
            raise BadInput(f"This hardly looks like {form.noun}. If it is, pass --game {game}.")
        for title in titles:
            puzzle = puzzle | form.titled(title) if form.titled else puzzle
        return {"game": game, "puzzle": puzzle}

    def _is_uniquely_solvable(self, text: str) -> bool:
        """Return whether the text is probably a game's grid and has exactly one solution."""
        try:
            return self.best(text)[0] is Fit.LIKELY and _solutions(self.record(text))[0] == 1
        except BadInput:
            return False

    def solves(self, record: Json, earlier: Json) -> bool:
        """Return whether `record`, which was read as a puzzle, is really the one solution of `earlier`."""
        for game, form in self._allowed:
            if form.solution and game == record.get("game") == earlier.get("game") and len(record) == 2:
                with suppress(BadInput):
                    solution = form.solution(form.write(record["puzzle"]))
                    is_another = solution is not None and record != earlier
                    return is_another and _solutions(earlier | {"solution": solution}) == (1, True)
        return False

    def why_unknown(self, text: str) -> str:
        """Explain why no allowed form fits the text. The game's own reader may raise `BadInput` instead."""
        fit, others = _best(text, self._all)
        if fit > Fit.FAINT:
            return f"This looks like {others[0].format.noun}, but --game says {self._game}."
        if self._game and "\n" in text:
            # The game's own reader raises a more precise error.
            for _, form in self._allowed:
                if form.in_rows:
                    form.read(text)
        first = text.partition("\n")[0]
        return f"{quoted(first)} is neither a JSON record nor a puzzle in a form that is known."


def _entry(line: int, game: AnyGame, found: Json | BadInput) -> Entry:
    if isinstance(found, BadInput):
        return Entry(line, fault=str(found))
    return Entry(line, {"game": game.about.name, "puzzle": found})


def _best(text: str, forms: list[Form]) -> tuple[Fit, list[Form]]:
    fits = [(form.format.fit(text), form) for form in forms if form.format.in_rows == ("\n" in text)]
    best = max((fit for fit, _ in fits), default=Fit.NONE)
    return best, [form for fit, form in fits if fit and fit == best]


def _solutions(record: Json) -> tuple[int | None, bool]:
    """Return the number of solutions, up to 2, and whether the checker found the claimed one."""
    game = load_game(record["game"])
    puzzle, claimed = parse(game.about.puzzle, record["puzzle"], ""), record.get("solution")
    solution = claimed and parse(game.about.solution, claimed, "")
    finding = game.check(puzzle, game.about.rules(), solution, 2)
    return finding.solutions, solution is not None and finding.solution == solution
