"""Prints the tables of docs/games/seiche.md: yields, costs, difficulty, and how fast recipes run dry.

Run it as `python -m benchmarks.seiche_yields`. All but the CPU times are the same on any machine.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from time import process_time
from typing import Any, get_args

from benchmarks.measuring import print_table
from puzzlefarm.catalog import load_game
from puzzlefarm.game import Made
from puzzlefarm.lookalikes.index import LookalikeIndex
from puzzlefarm.recipes import define, definitions
from puzzlefarm.stream import Stream

GAME = load_game("seiche")
RULES = GAME.about.rules()
SHAPES = get_args(GAME.about.recipe.model_fields["shape"].annotation)
TRIES = 20_000
MILESTONES = (1_000, 10_000, 100_000)
MILESTONES_RUN = {"six-fish": 3, "six-fish-classic": 1}
MOST_ROUNDS_SHOWN = 4


@dataclass
class Sample:
    tries: int = 0
    cpu_seconds: float = 0
    rounds: Counter[int] = field(default_factory=Counter)
    """Ponds by their rounds of what-ifs."""

    def yield_and_cost(self) -> list[str]:
        ponds = self.rounds.total()
        return [f"{ponds / self.tries:.1%}", f"{1000 * self.cpu_seconds / ponds:.2f} ms"]


def verified_ponds(name: str, **changes: str) -> Iterator[tuple[Made[Any, Any], int]]:
    """Each seed's pond and its rounds of what-ifs, verified as the farm does."""
    definition = define(GAME, name, {}, changes)
    recipe = definition.values(GAME)
    for seed in count():
        made = GAME.generate(recipe, RULES, Stream.of("seiche", definition.name, seed))
        finding = GAME.check(made.puzzle, RULES, made.solution, 2)
        if finding.problems or finding.grade is None or GAME.off_recipe(recipe, made.puzzle, finding):
            raise SystemExit(f"Seed {seed} of {definition.name} failed its check.")
        yield made, finding.grade["what_ifs"]


def sample_of(name: str, **changes: str) -> Sample:
    """Whole seeds, from the first, until they have taken `TRIES` tries."""
    next(verified_ponds(name, **changes))  # Loads the kernels.
    sample, start = Sample(), process_time()
    for made, rounds in verified_ponds(name, **changes):
        sample.tries += 1 + sum(made.rejections.values())
        sample.rounds[min(rounds, MOST_ROUNDS_SHOWN)] += 1
        if sample.tries >= TRIES:
            break
    sample.cpu_seconds = process_time() - start
    return sample


def banked(name: str, milestones: Sequence[int]) -> Iterator[int]:
    """How many ponds an empty bank has admitted, by each milestone of ponds made."""
    lookalikes = GAME.lookalikes()
    assert lookalikes is not None
    index, keys = LookalikeIndex(lookalikes, RULES), set()
    for number, (made, _) in enumerate(islice(verified_ponds(name), milestones[-1]), start=1):
        key = GAME.duplicate_key(made.puzzle, made.solution)
        if key not in keys and index.add_unless_alike(lookalikes.traits(made.puzzle, made.solution)):
            keys.add(key)
        if number in milestones:
            yield len(keys)


def recipe_row(name: str) -> list[str]:
    sample = sample_of(name)
    shares = [sample.rounds[rounds] / sample.rounds.total() for rounds in range(MOST_ROUNDS_SHOWN + 1)]
    return [f"`{name}`", *sample.yield_and_cost(), *(f"{share:.0%}" for share in shares)]


def dry_row(name: str) -> list[str]:
    milestones = MILESTONES[: MILESTONES_RUN.get(name, 2)]
    counts = [f"{admitted:,}" for admitted in banked(name, milestones)]
    return [f"`{name}`", *counts, *["–"] * (len(MILESTONES) - len(counts))]


def main() -> None:
    names = list(definitions(GAME, {}))
    rounds = ["No what-if", *map(str, range(1, MOST_ROUNDS_SHOWN)), f"{MOST_ROUNDS_SHOWN} or more"]
    print_table(["Recipe", "Yield", "CPU a pond", *rounds], map(recipe_row, names))
    print_table(
        ["Shape", "Yield with `prune`", "CPU a pond"],
        ([f"`{shape}`", *sample_of("six-fish-classic", shape=shape).yield_and_cost()] for shape in SHAPES),
    )
    print_table(["Recipe", *(f"Of {made:,} made" for made in MILESTONES)], map(dry_row, names))


if __name__ == "__main__":
    main()
