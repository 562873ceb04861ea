"""The verdict on a board. It is counted and graded as its least twin, so all its twins fare alike."""

from itertools import pairwise
from math import isqrt

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.trail.counter import KEPT_SLOTS, Layout, count_paths
from puzzlefarm.games.trail.duplicates import least_twin
from puzzlefarm.games.trail.faults import solves
from puzzlefarm.games.trail.limits import CHECK_STEPS, MOST_PLACES
from puzzlefarm.games.trail.links import Places, build_wall, clear_walls
from puzzlefarm.games.trail.model import Board, Solution
from puzzlefarm.games.trail.places import cells_at
from puzzlefarm.kit.counts import Count, finding_of
from puzzlefarm.kit.kernels import entry_kernel, slots
from puzzlefarm.kit.levels import LEVELS, level_nearest
from puzzlefarm.models import Json

_LEVEL_SQUARES = (25, 36, 49, 64)
_LEVEL_SCORE = 100_000


def check(puzzle: Board, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    height, width, twin = puzzle.height, puzzle.width, least_twin(puzzle)
    clues, kept = np.frombuffer(twin.numbers + twin.walls, np.uint8), np.empty((2, height * width), np.uint8)
    # It takes two to know that one is alone, and each costs a step.
    most = min(max(2, max_solutions), CHECK_STEPS)
    found, gave_up, guesses, unsure = _examine(
        height, width, clues, len(twin.numbers), most, CHECK_STEPS, kept
    )

    def solution(index: int) -> Solution | None:
        if index >= found:
            return None
        path = cells_at(twin.on_the_board(kept[index].tobytes()), height, width)
        return claimed if claimed is not None and claimed.path == path else Solution(path=path)

    grade = _grade(twin.numbers, kept[0].tobytes(), guesses, unsure) if found == 1 else None
    count = Count(found, solution(0), solution(1), gave_up)
    return finding_of(count, grade, claimed, lambda one: solves(puzzle, one.path))


def _grade(numbers: bytes, path: bytes, guesses: int, unsure: int) -> Json:
    level = level_nearest(len(path), _LEVEL_SQUARES)
    legs = [end - start for start, end in pairwise(map(path.index, numbers))]
    reach = 10 * sum([leg * leg for leg in legs]) // sum(legs)
    score = _LEVEL_SCORE * LEVELS.index(level) + reach + 5 * unsure + isqrt(400 * guesses)
    return {"level": level, "score": score, "numbers": len(numbers), "longest_leg": max(legs)}


@entry_kernel
def _examine(
    height: int, width: int, clues: Places, last: int, most: int, steps: int, kept: Places
) -> tuple[int, bool, int, int]:
    """`clues` holds the places of 1 to `last`, then two for each wall. Gives a `Tally` as a plain tuple."""
    layout = Layout(height, width, slots(MOST_PLACES, last), slots(MOST_PLACES, last))
    numbers, paths = slots(MOST_PLACES, last), slots(KEPT_SLOTS, last)
    clear_walls(layout.exits, height, width)
    for index in range(last, len(clues), 2):
        build_wall(layout.exits, np.int64(clues[index]), np.int64(clues[index + 1]))  # type: ignore[arg-type]
    for index in range(last):
        numbers[index] = clues[index]
    for place in range(height * width):
        layout.favoured[place] = 0
    found, gave_up, guesses, unsure = count_paths(layout, numbers, last, most, steps, paths)
    for which in range(min(found, 2)):
        for index in range(height * width):
            kept[which, index] = paths[which * MOST_PLACES + index]
    return found, gave_up, guesses, unsure
