"""The techniques that look at a whole area: no part is cut off, each number reaches the next, and parity."""

from puzzlefarm.games.trail.board import first_member, members
from puzzlefarm.games.trail.progress import Deduction, Progress


class Areas:
    """The areas of a position, and the legs that could run through each.

    An area is a connected group of squares that are not yet attached to a number. Its gates are the ends of
    attached segments that have an open link into it. A set of legs has the bits of their first numbers.
    """

    def __init__(self, progress: Progress) -> None:
        self._progress, board = progress, progress.board
        self._ends = [0] * (len(board.numbers) + 2)
        for place in members(progress.attached & progress.lacking):
            self._ends[progress.nearest[place]] |= 1 << place
        free = board.squares ^ progress.attached
        self._areas = []
        links = board.inside(free) & (progress.open | progress.laid)
        for area in sorted(board.groups(free, links), key=int.bit_count):
            gates, numbers = board.across(area, progress.open) & ~area, 0
            for gate in members(gates):
                numbers |= 1 << progress.nearest[gate]
            self._areas.append((area, gates, numbers, numbers & numbers >> 1 & ~progress.joined))

    def contradiction(self) -> Deduction | None:
        """Find an area that no leg can run through, a number that cannot reach the next, or bad parity."""
        progress, board, possible = self._progress, self._progress.board, self._progress.joined
        for area, gates, numbers, legs in self._areas:
            if not legs:
                return Deduction("cut-off", first_member(area), *self._grounds(area, gates, numbers))
            possible |= legs
        for number in members((1 << len(board.numbers)) - 2 & ~possible):
            if not board.across(self._ends[number], progress.open) & self._ends[number + 1]:
                sides = self._shut_in(number, number + 1), self._shut_in(number + 1, number)
                return min(sides, key=Deduction.size)
        groups = list(board.groups(progress.lacking, progress.open))
        if uneven := [group for group in groups if _surplus(progress, group)]:
            group = min(uneven, key=int.bit_count)
            return Deduction("parity", first_member(group), group, _parity_premises(progress, group))
        return None

    def pocket(self) -> Deduction | None:
        """Rule out a link into an area that leads to neither the number before nor the one after.

        2 · · 3
          · ·
          6        The area touches no 5 or 7, so the path does not enter it from 6.
        """
        progress, board = self._progress, self._progress.board
        for area, gates, numbers, legs in self._areas:
            for number in members(numbers & ~(legs | legs << 1)):
                gate = first_member(gates & self._ends[number])
                link = first_member(board.around[gate] & board.touching(area) & progress.open)
                grounds = self._grounds(area, gates, numbers & 0b111 << number - 1)
                return Deduction("pocket", gate, *grounds, 0, 1 << link, (board.numbers[number - 1],))
        return None

    def _grounds(self, area: int, gates: int, numbers: int) -> tuple[int, int]:
        """Return the squares and premises that show an area's gates, and which of `numbers` are joined."""
        progress, board = self._progress, self._progress.board
        segments = progress.back_to_numbers(gates)
        for number in members(numbers & numbers >> 1 & progress.joined):
            one, other = (1 << place for place in board.numbers[number - 1 : number + 1])
            links = progress.laid & ~board.touching(board.numbered ^ one ^ other)
            from_one = board.flood(one, links & ~board.touching(other))
            segments |= one | other | from_one & board.flood(other, links & ~board.touching(one))
        premises = progress.why_closed(board.leaving(area)) | board.inside(segments) & progress.laid
        return area | segments, premises

    def _shut_in(self, number: int, goal: int) -> Deduction:
        """Return the contradiction that all the ways from `number` end at other numbers than `goal`."""
        progress, board = self._progress, self._progress.board
        reach = progress.back_to_numbers(self._ends[number])
        for area, _, numbers, _ in self._areas:
            reach |= area if numbers >> number & 1 else 0
        in_the_way = progress.back_to_numbers(board.across(reach, progress.open) & ~reach)
        start = board.numbers[number - 1]
        # The number's other link, if it has one, leads to the number on its other side.
        behind = progress.back_to_numbers(board.across(1 << start, progress.laid) & ~reach)
        squares = reach | in_the_way | behind
        premises = progress.why_closed(board.leaving(reach)) | board.inside(squares) & progress.laid
        return Deduction("no-route", start, squares, premises, numbers=(start, board.numbers[goal - 1]))


def only_entrance(progress: Progress) -> Deduction | None:
    """Lay a link without which a part of the board would be cut off."""
    board, found = progress.board, []
    for link in members(progress.open):
        if part := _smaller_side(progress, link, progress.open | progress.laid):
            place, squares = part
            premises = progress.why_closed(board.leaving(squares))
            found.append(Deduction("cut-off", place, squares, premises, lays=1 << link))
    return min(found, key=Deduction.size, default=None)


def parity(progress: Progress) -> Deduction | None:
    """Decide the only open link out of a group of squares, by the colours of a chessboard.

    Each link within the group serves one dark square and one light one. So the link out is laid if one colour
    lacks more links than the other, and is ruled out if they lack equally many.
    """
    found = []
    for link in members(progress.open):
        if part := _smaller_side(progress, link, progress.open):
            place, squares = part
            moves = (1 << link, 0) if _surplus(progress, squares) else (0, 1 << link)
            found.append(Deduction("parity", place, squares, _parity_premises(progress, squares), *moves))
    return min(found, key=Deduction.size, default=None)


def _smaller_side(progress: Progress, link: int, links: int) -> tuple[int, int] | None:
    """If only `link` holds two parts of `links` together, return its square in the smaller, and that part."""
    board, others = progress.board, links ^ 1 << link
    one, other = board.sides[link]
    part = board.flood(1 << one, others)
    if part >> other & 1:
        return None
    return min((one, part), (other, board.flood(1 << other, others)), key=lambda side: side[1].bit_count())


def _surplus(progress: Progress, squares: int) -> int:
    """Return how many more links the dark squares lack than the light ones."""
    dark, once, twice = progress.board.dark, squares & progress.lacking, squares & progress.lacking_two
    return 2 * ((once & dark).bit_count() + (twice & dark).bit_count()) - once.bit_count() - twice.bit_count()


def _parity_premises(progress: Progress, squares: int) -> int:
    board = progress.board
    return progress.why_closed(board.leaving(squares)) | board.touching(squares) & progress.laid
