"""The solver's board, on which a set of squares or of links is the bits of one integer.

A square's bit is its place. A link to the right has the bit of its left square, and a link downwards has that
of its upper square plus the number of squares:

    · 0 · 1 ·
    6   7   8
    · 3 · 4 ·

The places are those of the puzzle's least twin, so that the solver takes the same course on all twins.
"""

from collections.abc import Iterable, Iterator

from puzzlefarm.games.trail.least_twin import least_twin
from puzzlefarm.games.trail.model import Link, Puzzle
from puzzlefarm.games.trail.places import cells_at
from puzzlefarm.kit.cells import Cell


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def first_member(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


class Board:
    def __init__(self, puzzle: Puzzle) -> None:
        twin, width, size = least_twin(puzzle), puzzle.width, puzzle.height * puzzle.width
        self.width, self.size, self.squares = width, size, (1 << size) - 1
        self.cells = cells_at(twin.back[:size], puzzle.height, width)
        """The puzzle's own cell for each place."""
        self.numbers = list(twin.numbers)
        """The places of the numbers, which may run backwards."""
        self.numbered = sum(1 << place for place in self.numbers)
        self.dark = sum(1 << place for place in range(size) if sum(divmod(place, width)) % 2)
        self.sides = {place: (place, place + 1) for place in range(size) if (place + 1) % width}
        self.sides |= {size + place: (place, place + width) for place in range(size - width)}
        self._bits = {self.cells_of_link(link): 1 << link for link in self.sides}
        self.links = sum(self._bits.values()) - self.links_of(puzzle.walls)
        """All links that cross no wall."""
        self.around = [self.touching(1 << place) for place in range(size)]

    def cells_of_link(self, link: int) -> Link:
        one, other = sorted(self.cells[place] for place in self.sides[link])
        return one, other

    def cells_of(self, squares: int) -> list[Cell]:
        return sorted(self.cells[place] for place in members(squares))

    def links_of(self, links: Iterable[Link]) -> int:
        return sum({self._bits[link] for link in links})

    def beyond(self, place: int, link: int) -> int:
        """Return the square at the other side of one of a square's links."""
        return sum(self.sides[link]) - place

    def distance(self, place: int, other: int) -> int:
        return abs(place // self.width - other // self.width) + abs(place % self.width - other % self.width)

    def touching(self, squares: int) -> int:
        return (squares | squares >> 1 | (squares | squares >> self.width) << self.size) & self.links

    def leaving(self, squares: int) -> int:
        return (squares ^ squares >> 1 | (squares ^ squares >> self.width) << self.size) & self.links

    def inside(self, squares: int) -> int:
        return self.touching(squares) ^ self.leaving(squares)

    def across(self, squares: int, links: int) -> int:
        """Return the squares that one of `links` joins to one of `squares`."""
        width, down = self.width, links >> self.size
        return (
            (squares & links) << 1
            | squares >> 1 & links
            | (squares & down) << width
            | squares >> width & down
        )

    def flood(self, squares: int, links: int) -> int:
        """Return `squares` with all that can be reached from them along `links`."""
        width, right, down, before = self.width, links & self.squares, links >> self.size, 0
        while squares != before:
            before = squares
            squares |= (squares & right) << 1 | squares >> 1 & right
            squares |= (squares & down) << width | squares >> width & down
        return squares

    def groups(self, squares: int, links: int) -> Iterator[int]:
        """Split `squares` into the groups that `links` hold together. No link may leave `squares`."""
        while squares:
            group = self.flood(squares & -squares, links)
            yield group
            squares ^= group
