"""Solves a board as a person does: with the easiest technique that helps, near the last move.

It runs in plain Python, because no seed waits for it unless a filter asks for `reveals`.
"""

from collections.abc import Iterator
from functools import partial

from puzzlefarm.games.trail.areas import Areas, only_entrance, parity
from puzzlefarm.games.trail.board import members
from puzzlefarm.games.trail.constants import SMALL_AREA, SOLVE_ROUNDS
from puzzlefarm.games.trail.progress import Deduction, Progress
from puzzlefarm.games.trail.techniques import apply, forced_links, illegal_link
from puzzlefarm.games.trail.what_ifs import WhatIfs
from puzzlefarm.steps import REVEAL


def deductions(
    progress: Progress, solution: int, rounds: int = SOLVE_ROUNDS, focus: int | None = None
) -> Iterator[Deduction]:
    """Yield deductions, and add them to `progress`, until it has all the links of `solution`.

    `rounds` limits the search for what-ifs. With a `focus`, the solver stays as near that square as it can.
    """
    board, what_ifs = progress.board, WhatIfs(solution, rounds)
    last = board.numbers[0]
    while progress.lacking:
        distance = partial(board.distance, last if focus is None else focus)
        places = sorted(members(progress.lacking), key=distance)
        found = (
            (None if focus is None else _at_a_square(progress, places[:1]))
            or _at_a_square(progress, places)
            or only_entrance(progress)
            or _further_afield(progress, what_ifs, places)
            or _reveal(progress, solution)
        )
        apply(progress, found)
        last = found.place
        yield found


def _at_a_square(progress: Progress, places: list[int]) -> Deduction | None:
    for technique in forced_links, illegal_link:
        for place in places:
            if found := technique(progress, place):
                return found
    return None


def _further_afield(progress: Progress, what_ifs: WhatIfs, places: list[int]) -> Deduction | None:
    """Return a deduction on a small area, or else whichever looks at fewer squares, that or a what-if."""
    found = [one for one in (Areas(progress).pocket(), parity(progress)) if one]
    if all(one.size() > SMALL_AREA for one in found):
        found += filter(None, [what_ifs.shortest(progress, _open_links(progress, places))])
    return min(found, key=Deduction.size, default=None)


def _open_links(progress: Progress, places: list[int]) -> list[int]:
    links = (link for place in places for link in members(progress.board.around[place] & progress.open))
    return list(dict.fromkeys(links))


def _reveal(progress: Progress, solution: int) -> Deduction:
    """Give away the link of the solution after which the easy techniques get furthest."""

    def left_open(link: int) -> int:
        trial = progress.supposed()
        waiting = trial.lay(link)
        while found := _at_a_square(trial, list(members(waiting & trial.lacking))):
            waiting |= apply(trial, found)[0]
        return trial.open.bit_count()

    link = min(members(progress.open & solution), key=left_open)
    return Deduction(REVEAL, progress.board.sides[link][0], 0, 0, lays=1 << link)
