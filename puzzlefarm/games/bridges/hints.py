"""Gives as a hint the steps up to the next bridge."""

from collections.abc import Iterator

from puzzlefarm.game import Hint
from puzzlefarm.games.bridges.grades import TECHNIQUES
from puzzlefarm.games.bridges.model import Position, Puzzle
from puzzlefarm.games.bridges.sentences import MESSAGES
from puzzlefarm.games.bridges.spans import known_in, span_of
from puzzlefarm.games.bridges.steps import mistakes, steps
from puzzlefarm.games.bridges.what_ifs import WhatIfs
from puzzlefarm.kit.hints import solved
from puzzlefarm.steps import REVEAL, Move, Step, phrase


def hint(puzzle: Puzzle, position: Position) -> Hint:
    if wrong := mistakes(puzzle, position):
        return wrong[0]
    taken = []
    for step in steps(puzzle, position):
        taken.append(step)
        if step.moves[0].kind == "link":
            return _as_hint(taken)
    return solved("Every island has its bridges, and all are joined.")


def warm_up(puzzle: Puzzle) -> None:
    """Compile the kernel of the what-ifs, which a first hint seldom needs."""
    WhatIfs(puzzle).failing(known_in(puzzle, Position()))


def _as_hint(taken: list[Step]) -> Hint:
    *limits, bridge = (step.moves[0] for step in taken)
    rule = max((step.rule for step in taken), key=(*TECHNIQUES, REVEAL).index)
    text = " ".join(sentence for step in taken for sentence in _sentences(step))
    cells = dict.fromkeys(cell for move in (bridge, *limits) for cell in span_of(move))
    return Hint(rule, text, list(cells), {"bridge": _as_json(bridge), "limits": list(map(_as_json, limits))})


def _sentences(step: Step) -> Iterator[str]:
    """A hint has no key for a chain, so a what-if is told in full."""
    yield from (one.reason.in_words(MESSAGES) for one in step.chain or [step])
    if step.chain:
        values = step.reason.values
        yield phrase("verdict", between=values["between"], verdict=values["verdict"]).in_words(MESSAGES)


def _as_json(move: Move) -> list[object]:
    return [*map(list, span_of(move)), move.value]
