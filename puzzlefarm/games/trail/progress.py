"""What the solver knows of a board, and the deductions that add to it.

A link is laid, closed or open. It is closed when a deduction rules it out, or when one of its squares has all
its links, which a player sees without a step. Laid links join squares into segments, as in `links.py`.
"""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from puzzlefarm.games.trail.board import Board, members


class Deduction(NamedTuple):
    """Links that are laid or ruled out, with the reason. With neither, it is a contradiction."""

    rule: str
    place: int
    """The square that its sentence is about."""
    squares: int
    """The squares to look at."""
    premises: int
    """The laid and the ruled-out links that it rests on."""
    lays: int = 0
    cuts: int = 0
    numbers: tuple[int, ...] = ()
    """The places of the numbers that its sentence names."""
    chain: tuple["Deduction", ...] = ()

    @property
    def decides(self) -> int:
        return self.lays | self.cuts

    def size(self) -> int:
        return self.squares.bit_count()


def needed_for(links: int, deductions: Sequence[Deduction]) -> list[Deduction]:
    """Return the deductions that decide `links`, and all that those rest on, in their order."""
    needed = []
    for deduction in reversed(deductions):
        if (deduction.lays | deduction.cuts) & links:
            needed.append(deduction)
            links |= deduction.premises
    return needed[::-1]


class Progress:
    def __init__(self, board: Board, laid: int = 0, ruled_out: int = 0) -> None:
        self.board, self.laid, self.open = board, 0, board.links
        self.lacking = board.squares
        """The squares that lack a link."""
        self.lacking_two = board.squares ^ 1 << board.numbers[0] ^ 1 << board.numbers[-1]
        self.attached = board.numbered
        """The squares of the segments that have a number."""
        self.mate = list(range(board.size))
        """For each end of a segment, the other end."""
        self.nearest = [0] * board.size
        """For each end of a segment, the nearest number along it, or 0."""
        for number, place in enumerate(board.numbers, 1):
            self.nearest[place] = number
        self.joined = 0
        """The numbers that are joined to the next."""
        self.closed_by = [0] * (2 * board.size)
        """For each closed link, the laid links of a full square beside it, or else the link itself."""
        self._is_supposed = False
        for link in members(ruled_out & board.links):
            self.cut(link)
        for link in members(laid):
            self.lay(link)

    def supposed(self) -> "Progress":
        """Return a copy for a what-if."""
        other = copy(self)
        other.mate, other.nearest, other.closed_by = self.mate[:], self.nearest[:], self.closed_by[:]
        other._is_supposed = True
        return other

    def cut(self, link: int) -> int:
        """Rule out an open link, and return the squares that this affects."""
        one, other = self.board.sides[link]
        self.open ^= 1 << link
        self.closed_by[link] = 1 << link
        return 1 << one | 1 << other

    def lay(self, link: int) -> int:
        """Lay an open link, and return the squares that this affects."""
        board, mate, nearest = self.board, self.mate, self.nearest
        one, other = board.sides[link]
        end, other_end, number, other_number = mate[one], mate[other], nearest[one], nearest[other]
        self.open ^= 1 << link
        self.laid |= 1 << link
        mate[end], mate[other_end] = other_end, end
        if number and other_number:
            self.joined |= 1 << min(number, other_number)
        elif number or other_number:
            nearest[other_end if number else end] = number or other_number
            self.attached = board.flood(self.attached, self.laid)
        return self._add_link_to(one) | self._add_link_to(other) | 1 << end | 1 << other_end

    def _add_link_to(self, place: int) -> int:
        square, around = 1 << place, self.board.around[place]
        if self.lacking_two & square:
            self.lacking_two ^= square
            return square
        self.lacking ^= square
        # A full square is a better reason than a step that rules a link out, as that step can be left out.
        # In a what-if the earlier reason is the better one, because it keeps the chain short.
        for link in members(around & (self.open if self._is_supposed else ~self.laid)):
            if self.closed_by[link] in (0, 1 << link):
                self.closed_by[link] = around & self.laid
        affected = self.board.across(square, self.open)
        self.open &= ~around
        return affected

    def why_closed(self, links: int) -> int:
        """Return the premises for those of `links` that are closed."""
        premises = 0
        for link in members(links & ~self.open & ~self.laid):
            premises |= self.closed_by[link]
        return premises

    def back_to_numbers(self, ends: int) -> int:
        """Return the squares from these ends of segments to their nearest numbers."""
        board = self.board
        plain = board.flood(ends & ~board.numbered, self.laid & ~board.touching(board.numbered))
        return ends | plain | board.across(plain, self.laid)
