"""Hill climbing on the regions: moves squares between them until the solver finishes.

The cost is the number of squares that the solver cannot cross out. Once only the stars remain, the solution
is unique.
"""

from puzzlefarm.games.stars.boards import Board, every_square
from puzzlefarm.games.stars.constants import IDLE_EDITS, RIVAL_STEPS
from puzzlefarm.games.stars.counter import count_solutions
from puzzlefarm.games.stars.edits import give_away, move_to_region
from puzzlefarm.games.stars.growing import least_area
from puzzlefarm.games.stars.solver import possible_stars
from puzzlefarm.kit.budget import budget_of
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import Squares, any_place, no_squares, size, square_at


@kernel
def reshape(
    board: Board, stars: Squares, with_groups: bool, with_single: bool, largest: int, draws: Draws
) -> bool:
    """Edit the regions, and return whether the solver finishes. An edit that raises the cost is undone."""
    possible = possible_stars(board, with_groups)
    rival_stars = _rival_stars(board, stars, possible)
    idle = 0
    while possible != stars and idle < IDLE_EDITS * board.side**2:
        idle += 1
        # Try the rival's stars first. Then pick an undecided square or, one time in three, any square.
        choices = rival_stars if rival_stars else possible if below(draws, 3) else every_square(board)
        place = any_place(draws, choices & ~stars)
        rival_stars &= ~square_at(place)
        source = board.owners[place]
        moved = give_away(board, stars, place, least_area(source, with_single), largest, draws)
        if not moved:
            continue
        after = possible_stars(board, with_groups)
        if size(after) > size(possible):
            move_to_region(board, moved, source)
            continue
        if size(after) < size(possible):
            rival_stars, idle = _rival_stars(board, stars, after), 0
        possible = after
    return possible == stars


@kernel
def _rival_stars(board: Board, stars: Squares, possible: Squares) -> Squares:
    """Return the stars of another solution that are not in `stars`, if a short search finds one.

    Moving any of those squares to another region destroys that solution.
    """
    kept = slots(2, stars)
    for index in range(count_solutions(board, possible, 2, budget_of(RIVAL_STEPS), kept)):
        if kept[index] != stars:
            return kept[index] & ~stars
    return no_squares()
