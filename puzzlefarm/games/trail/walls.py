"""Places walls by randomized greedy choice, so that they form strokes, symmetric where the path allows.

A line is an edge between two squares, where a wall could go. The square at place p numbers two lines:

    ┌────┐
    │ p  │ 2p
    └────┘
    2p + 1
"""

from puzzlefarm.games.trail.counter import Layout
from puzzlefarm.games.trail.links import DOWN, RIGHT, build_wall
from puzzlefarm.games.trail.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.draws import Draws, below, between
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

LINE_SLOTS = 2 * MOST_PLACES

_CORNER_SLOTS = (LONGEST_SIDE + 1) ** 2
_FLIPS_ROWS, _FLIPS_COLUMNS, _HALF_TURN = 1, 2, 3
"""The symmetries, as bit masks. The mask 0 is the identity."""
_NOISE = 256
"""The range of the random part of a score. It is small enough that it only breaks ties."""


@kernel
def build_walls(layout: Layout, fewest: int, most: int, walls: Slots[int], draws: Draws) -> int:
    """Build walls on lines that the path does not cross, list them in `walls`, and return how many.

    The path is read from `layout.favoured`. Symmetry is dropped if it cannot give `fewest` walls.
    """
    lines, images = slots(LINE_SLOTS, most), slots(LINE_SLOTS, most)
    at_corner, free_at_corner = slots(_CORNER_SLOTS, most), slots(_CORNER_SLOTS, most)
    wanted, built = between(draws, fewest, most), 0
    motion, best = 0, -1
    for one in range(_FLIPS_ROWS, _HALF_TURN + 1):
        count = _free_lines(layout, one, lines, images, free_at_corner)
        score = below(draws, _NOISE)
        for index in range(count):
            start, end = _corners_of(lines[index], layout.width)
            score += _NOISE * (free_at_corner[start] + free_at_corner[end] > 2)
        if score > best:
            motion, best = one, score
    for corner in range(_CORNER_SLOTS):
        at_corner[corner] = 0
    while built < wanted:
        count = _free_lines(layout, motion, lines, images, free_at_corner)
        chosen, best = -1, -1
        for index in range(count):
            start, end = _corners_of(lines[index], layout.width)
            score = _line_score(
                at_corner[start] + at_corner[end], free_at_corner[start] + free_at_corner[end] - 2
            )
            score = score * _NOISE + below(draws, _NOISE)
            if score > best and built + (lines[index] != images[index]) < most:
                chosen, best = index, score
        if chosen < 0:
            if built >= fewest or not motion:
                break
            motion = 0
            continue
        for line in range(min(lines[chosen], images[chosen]), max(lines[chosen], images[chosen]) + 1):
            if line == lines[chosen] or line == images[chosen]:
                place, other = sides_of(line, layout.width)
                start, end = _corners_of(line, layout.width)
                build_wall(layout.exits, place, other)
                at_corner[start], at_corner[end] = at_corner[start] + 1, at_corner[end] + 1
                walls[built], built = line, built + 1
    return built


@kernel
def sides_of(line: int, width: int) -> tuple[int, int]:
    """Return the places of the two squares that a line separates."""
    return line >> 1, (line >> 1) + (width if line & 1 else 1)


@kernel
def _line_score(walls_met: int, free_lines_met: int) -> int:
    """Rank a line: lengthening a stroke is best, then starting one that can grow. A junction is worst."""
    return 3 if walls_met == 1 else 0 if walls_met else 2 if free_lines_met else 1


@kernel
def _corners_of(line: int, width: int) -> tuple[int, int]:
    """Return a line's two ends, as indexes of grid points in reading order."""
    place = line >> 1
    bottom_right = place + place // width + width + 2
    return bottom_right - (1 if line & 1 else width + 1), bottom_right


@kernel
def _is_free(layout: Layout, line: int) -> bool:
    ways = layout.exits[line >> 1] & ~layout.favoured[line >> 1]
    return ways >> (DOWN if line & 1 else RIGHT) & 1 == 1


@kernel
def _free_lines(
    layout: Layout, motion: int, lines: Slots[int], images: Slots[int], at_corner: Slots[int]
) -> int:
    """List the free lines whose images under `motion` are also free, and return how many there are.

    The images go to `images`, and the number of listed lines at each grid point to `at_corner`.
    """
    height, width, count = layout.height, layout.width, 0
    for corner in range((height + 1) * (width + 1)):
        at_corner[corner] = 0
    for line in range(2 * height * width):
        if _is_free(layout, line):
            (row, column), is_below = divmod(line >> 1, width), line & 1
            row = height - 1 - is_below - row if motion & _FLIPS_ROWS else row
            column = width - 2 + is_below - column if motion & _FLIPS_COLUMNS else column
            image = 2 * (row * width + column) + is_below
            if _is_free(layout, image):
                lines[count], images[count], count = line, image, count + 1
                start, end = _corners_of(line, width)
                at_corner[start], at_corner[end] = at_corner[start] + 1, at_corner[end] + 1
    return count
