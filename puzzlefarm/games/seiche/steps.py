"""A pond's solution, step by step.

Steps are found one fish at a time. Each fish comes with the what-ifs that it needs, and each of those with
the tiles that must be ruled out first, so no step is given that nothing needs.
"""

from collections.abc import Iterator, Sequence

from puzzlefarm.game import Hint
from puzzlefarm.games.seiche.chains import what_if
from puzzlefarm.games.seiche.checking import check
from puzzlefarm.games.seiche.clues import Progress, cover, each_tile, on_any, progress_of
from puzzlefarm.games.seiche.deductions import Deduction, empty_inside, plain_finds, ring_has_fish
from puzzlefarm.games.seiche.model import Position, Puzzle, Rules
from puzzlefarm.games.seiche.tiles import tiles_of
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.hints import check_position, mistake, no_hint
from puzzlefarm.steps import Move, Step


def steps(pond: Puzzle, position: Position) -> Iterator[Step]:
    check_position(position.fish + position.empty, pond.height, pond.width)
    solution = tiles_of(_solution_fish(pond))
    fish, empty = tiles_of(position.fish), tiles_of(position.empty)
    while fish != solution:
        progress = progress_of(pond, fish, empty)
        for deduction in _to_next_fish(progress, solution):
            for step in _groundwork(progress, fish, empty, deduction.needs):
                empty |= tiles_of(move.cell for move in step.moves)
                yield step
            yield deduction.step
            fish |= deduction.settles & solution
            empty |= deduction.settles & ~solution


def play(pond: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    fish = {*position.fish, *(move.cell for move in moves if move.kind == "place")}
    empty = {*position.empty, *(move.cell for move in moves if move.kind == "rule-out")}
    return Position(fish=tuple(fish), empty=tuple(empty))


def mistakes(pond: Puzzle, position: Position) -> list[Hint]:
    check_position(position.fish + position.empty, pond.height, pond.width)
    fish = set(_solution_fish(pond))
    caught, missed = sorted(set(position.fish) - fish), sorted(set(position.empty) & fish)
    return [
        *(mistake("No fish hides here. Take this one back.", [cell]) for cell in caught),
        *(mistake("This tile is marked empty, but it is not.", [cell]) for cell in missed),
    ]


def _solution_fish(pond: Puzzle) -> tuple[Cell, ...]:
    """Return the pond's fish, or raise if the pond is not fair.

    Faults under the rule settings are ignored, because a fair pond can be played whatever they are.
    """
    finding = check(pond, Rules(), None, 2)
    if finding.grade is None or finding.solution is None:
        raise no_hint("pond", finding.problems[0])
    return finding.solution.fish


def _to_next_fish(progress: Progress, solution: int) -> list[Deduction]:
    """Return the what-ifs that the next fish needs, if any, and then the deduction that finds it."""
    if find := next(plain_finds(progress), None):
        return [find]
    # Each planned what-if is worked out again, because those before it may shorten its chain.
    taken = []
    for planned in _easiest_what_ifs(progress, solution):
        taken.append(what_if(progress, planned.settles) or planned)
        progress = progress.without(planned.settles)
        if finds := list(plain_finds(progress)):
            return _easiest(taken, finds)
    raise AssertionError("The planned what-ifs lead to a fish.")


def _easiest_what_ifs(progress: Progress, solution: int) -> list[Deduction]:
    """Run rounds of what-ifs until a plain rule finds a fish, and return those of the easiest find."""
    tried: list[Deduction] = []
    while not (finds := list(plain_finds(progress))):
        proved = [one for tile in each_tile(progress.open & ~solution) if (one := what_if(progress, tile))]
        assert proved, "The reader finishes a fair pond from any true position."
        tried += sorted(proved, key=_effort)
        progress = progress.without(sum(one.settles for one in proved))
    return _easiest(tried, finds)[:-1]


def _easiest(what_ifs: Sequence[Deduction], finds: Sequence[Deduction]) -> list[Deduction]:
    """Return the way to a fish that takes the least effort, and on a tie the fewest tiles to look at."""
    ways = (_needed(what_ifs, find) for find in finds)
    return min(ways, key=lambda way: (sum(map(_effort, way)), way[-1].needs.bit_count()))


def _needed(what_ifs: Sequence[Deduction], find: Deduction) -> list[Deduction]:
    """Return the what-ifs on which `find` rests, directly or not, and then `find` itself."""
    way, needs = [find], find.needs
    for one in reversed(what_ifs):
        if one.settles & needs:
            way.append(one)
            needs |= one.needs
    return way[::-1]


def _effort(deduction: Deduction) -> int:
    """Rate a what-if. One long chain is harder to hold in mind than two of half its length."""
    return len(deduction.step.chain) ** 2


def _groundwork(progress: Progress, fish: int, empty: int, needs: int) -> Iterator[Step]:
    """Rule out the needed tiles that the position does not mark yet: those inside a ring or on a full one."""
    unmarked = on_any(progress.rings) & ~(fish | empty)
    rings = progress.rings
    full = [ring for ring in rings if ring.tiles & fish]
    sets = [ring.inside for ring in rings] + [ring.tiles for ring in full]
    for index in cover(needs & unmarked, sets):
        tiles = sets[index] & unmarked
        unmarked ^= tiles
        if index < len(rings):
            yield empty_inside(rings[index], tiles)
        else:
            ring = full[index - len(rings)]
            yield ring_has_fish([ring], ring.tiles & fish, tiles)
