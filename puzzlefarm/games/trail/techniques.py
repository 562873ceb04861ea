"""The techniques that look at one square or one link: corners, corridors, loops and the order of numbers."""

from puzzlefarm.games.trail.board import members
from puzzlefarm.games.trail.progress import Deduction, Progress


def forced_links(progress: Progress, place: int) -> Deduction | None:
    """Lay the links of a square that has no way to spare. It is a dead end if it has too few.

    ┃ a ·      a is a corner, and b is a corridor.
    ┃ b ┃
    """
    board = progress.board
    around, lacks = board.around[place], 1 + (progress.lacking_two >> place & 1)
    ways = around & progress.open
    if ways.bit_count() > lacks:
        return None
    full = board.across(1 << place, around & ~progress.laid) & ~progress.lacking
    squares, premises = 1 << place | full, progress.why_closed(around) | around & progress.laid
    if ways.bit_count() < lacks:
        return Deduction("dead-end", place, squares, premises)
    if lacks == 1:
        return Deduction("one-way", place, squares, premises, lays=ways)
    is_straight = not ways & board.squares or not ways >> board.size
    return Deduction("corridor" if is_straight else "corner", place, squares, premises, lays=ways)


def illegal_link(progress: Progress, place: int) -> Deduction | None:
    """Rule out a link from this square that would close a loop, or join numbers out of order."""
    if progress.nearest[place] or progress.mate[place] != place:
        for link in members(progress.board.around[place] & progress.open):
            if found := _against(progress, place, link):
                return found
    return None


def _against(progress: Progress, place: int, link: int) -> Deduction | None:
    board = progress.board
    other = board.beyond(place, link)
    if progress.mate[place] == other:
        squares = board.flood(1 << place, progress.laid)
        return Deduction("loop", place, squares, board.inside(squares) & progress.laid, cuts=1 << link)
    number, other_number = progress.nearest[place], progress.nearest[other]
    if number and other_number and abs(number - other_number) != 1:
        squares = progress.back_to_numbers(1 << place | 1 << other)
        numbers = board.numbers[number - 1], board.numbers[other_number - 1]
        return Deduction(
            "order", place, squares, board.inside(squares) & progress.laid, 0, 1 << link, numbers
        )
    return None


def apply(progress: Progress, deduction: Deduction) -> tuple[int, Deduction | None]:
    """Make a deduction's moves. Return the squares affected, and the contradiction if a link is illegal."""
    affected = 0
    for link in members(deduction.cuts):
        affected |= progress.cut(link)
    for link in members(deduction.lays):
        if found := _against(progress, progress.board.sides[link][0], link):
            return affected, found._replace(cuts=0, premises=found.premises | 1 << link)
        affected |= progress.lay(link)
    return affected, None
