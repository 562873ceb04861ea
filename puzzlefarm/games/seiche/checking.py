"""Checks a pond: counts its solutions, grades it, finds spare ripples and applies the rule settings."""

from collections.abc import Sequence
from itertools import combinations

from puzzlefarm.game import Finding
from puzzlefarm.games.seiche.constants import CHECK_STEPS
from puzzlefarm.games.seiche.counter import count_solutions
from puzzlefarm.games.seiche.model import LONGEST_SIDE, Puzzle, Rules, Solution
from puzzlefarm.games.seiche.referee import solves
from puzzlefarm.games.seiche.rings import board_with, packed, unpacked
from puzzlefarm.games.seiche.solver import Grade, grade_of, is_fair, read
from puzzlefarm.games.seiche.tiles import cells_of, clipped_ripple
from puzzlefarm.kit.bits import Bits, Words, members, nothing, only
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.counts import most_to_count
from puzzlefarm.kit.faults import Fault, problems_and_message
from puzzlefarm.kit.kernels import entry_kernel, kernel


def check(pond: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    """Return the pond's problems, solution and grade, and check the claimed solution if there is one."""
    most = most_to_count(max_solutions, CHECK_STEPS)
    found, first, second, (score, what_ifs, hidden_fish), spare, gap, gave_up = _examine(*packed(pond), most)
    faults: list[Fault] = []
    layout = cells_of(first)
    solution = rival = None
    if found == 1 and (score or not gave_up):
        solution = claimed if claimed is not None and claimed.fish == layout else Solution(fish=layout)
        if not score:
            faults.append(("needs-guessing", "There is one layout, but the reader cannot find it."))
        if claimed is not None and claimed is not solution:
            faults.append(("wrong-solution", f"The fish are at {_listed(layout)}, not where claimed."))
        if gap < rules.fish_gap:
            faults.append(_gap_fault(layout, rules.fish_gap))
    elif found > 1:
        claim_fits = claimed is not None and solves(pond, claimed)
        solution = claimed if claimed is not None and claim_fits else Solution(fish=layout)
        rival = Solution(fish=cells_of(second) if solution.fish == layout else layout)
        faults.append(
            ("many-solutions", f"Fish fit at {_listed(solution.fish)}, and at {_listed(rival.fish)}.")
        )
        if claimed is not None and not claim_fits:
            faults.append(("wrong-solution", "The claimed fish do not fit the rings."))
    elif not gave_up:
        faults.append(("no-solution", f"No layout of {pond.fish} fish fits the rings."))
    if gave_up:
        faults.append(("step-limit", f"The check gave up after {CHECK_STEPS:,} steps."))
    if spare:
        ripples = _listed([pond.ripples[ripple] for ripple in members(spare)])
        faults.append(("spare-ring", f"The pond is as fair without any one of these ripples: {ripples}."))
    faults += _ring_faults(pond, rules)
    grade = {"score": score, "what_ifs": what_ifs, "hidden_fish": hidden_fish, "rings": len(pond.ripples)}
    problems, message = problems_and_message(faults)
    solutions = None if gave_up and not score else min(found, max_solutions)
    return Finding(problems, solutions, solution, grade if score else None, rival, message)


@entry_kernel
def _examine(
    water: Words, fish_count: int, places: bytes, most: int
) -> tuple[int, Bits, Bits, Grade, Bits, int, bool]:
    """Count a pond's layouts and, if there is exactly one, grade the pond and look for spare ripples.

    Returns the count (at most `most`), the first two layouts, the grade, the indexes of the spare ripples,
    the first layout's least gap, and whether the step budget ran out. An unfair pond has a score of 0.
    """
    ripples, shown = unpacked(water, fish_count, places)
    board, budget = board_with(ripples, shown), budget_of(CHECK_STEPS)
    found, first, second = count_solutions(board, board.open, False, most, budget)
    grade, spare = (0, 0, 0), nothing()
    if found == 1 and not is_spent(budget):
        reading = read(board, budget)
        if reading.finished and reading.fish == first:
            grade = grade_of(board, reading)
            for ripple in members(shown):
                if is_fair(ripples, shown ^ only(ripple), first, budget):
                    spare |= only(ripple)
    return found, first, second, grade, spare, _least_gap(first), is_spent(budget)


@kernel
def _least_gap(fish: Bits) -> int:
    """Return the largest `fish_gap` that these fish keep."""
    least = LONGEST_SIDE
    for a in members(fish):
        for b in members(fish ^ only(a)):
            rows, columns = a // LONGEST_SIDE - b // LONGEST_SIDE, a % LONGEST_SIDE - b % LONGEST_SIDE
            least = min(least, max(abs(rows), abs(columns)))
    return least


def _gap_fault(fish: Sequence[Cell], gap: int) -> Fault:
    """Name the first pair of fish that are closer than `gap`."""
    pair = next((a, b) for a, b in combinations(fish, 2) if abs(a[0] - b[0]) < gap and abs(a[1] - b[1]) < gap)
    return "fish-too-close", f"The fish at {_listed(pair)} are closer than fish_gap, which is {gap}."


def _ring_faults(pond: Puzzle, rules: Rules) -> list[Fault]:
    faults, rings = [], len(pond.ripples)
    if rings > rules.max_rings:
        faults.append(("too-many-rings", f"There are {rings} rings, and max_rings is {rules.max_rings}."))
    if ripple := clipped_ripple(pond, rules.min_ring_share):
        share = f"min_ring_share, which is {rules.min_ring_share}"
        faults.append(("clipped-ring", f"Less of the ring of {list(ripple)} is on the board than {share}."))
    return faults


def _listed(places: Sequence[Sequence[int]]) -> str:
    return " ".join(str(list(place)) for place in places)
