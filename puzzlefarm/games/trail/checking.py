"""Checks a puzzle: counts its solutions, grades it and judges a claimed solution.

The work is done on the puzzle's least twin, so that all twins get the same verdict and grade.
"""

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.trail.constants import CHECK_STEPS
from puzzlefarm.games.trail.counter import KEPT_SLOTS, Layout, count_solutions
from puzzlefarm.games.trail.grades import grade_of
from puzzlefarm.games.trail.least_twin import Twin, least_twin
from puzzlefarm.games.trail.links import Places, build_wall, clear_walls
from puzzlefarm.games.trail.model import MOST_PLACES, Puzzle, Rules, Solution
from puzzlefarm.games.trail.places import cells_at
from puzzlefarm.games.trail.referee import solves
from puzzlefarm.kit.counts import Count, finding_of, most_to_count
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    height, width, twin = puzzle.height, puzzle.width, least_twin(puzzle)
    (found, gave_up, guesses, unsure), kept = count_paths(puzzle, twin, max_solutions)

    def solution(index: int) -> Solution | None:
        if index >= found:
            return None
        path = cells_at(twin.on_the_board(kept[index].tobytes()), height, width)
        return claimed if claimed is not None and claimed.path == path else Solution(path=path)

    grade = grade_of(twin.numbers, kept[0].tobytes(), guesses, unsure) if found == 1 else None
    count = Count(found, solution(0), solution(1), gave_up)
    return finding_of(count, grade, claimed, lambda one: solves(puzzle, one))


def count_paths(puzzle: Puzzle, twin: Twin, max_solutions: int) -> tuple[tuple[int, bool, int, int], Places]:
    """Count the paths of the puzzle's least twin. Return a `Counted` as a plain tuple, and the first two."""
    height, width, most = puzzle.height, puzzle.width, most_to_count(max_solutions, CHECK_STEPS)
    clues, kept = np.frombuffer(twin.numbers + twin.walls, np.uint8), np.empty((2, height * width), np.uint8)
    return _examine(height, width, clues, len(twin.numbers), most, CHECK_STEPS, kept), kept


@entry_kernel
def _examine(
    height: int, width: int, clues: Places, last: int, most: int, steps: int, kept: Places
) -> tuple[int, bool, int, int]:
    """Count paths, write the first two to `kept`, and return a `Counted` as a plain tuple.

    `clues` holds the places of the numbers 1 to `last`, followed by two places for each wall.
    """
    layout = Layout(height, width, slots(MOST_PLACES, last), slots(MOST_PLACES, last))
    numbers, paths = slots(MOST_PLACES, last), slots(KEPT_SLOTS, last)
    clear_walls(layout.exits, height, width)
    for index in range(last, len(clues), 2):
        build_wall(layout.exits, np.int64(clues[index]), np.int64(clues[index + 1]))  # type: ignore[arg-type]
    for index in range(last):
        numbers[index] = clues[index]
    for place in range(height * width):
        layout.favoured[place] = 0
    found, gave_up, guesses, unsure = count_solutions(layout, numbers, last, most, steps, paths)
    for which in range(min(found, 2)):
        for index in range(height * width):
            kept[which, index] = paths[which * MOST_PLACES + index]
    return found, gave_up, guesses, unsure
