"""What the recipes make from fixed seeds, and the golden files that record it.

GAME.jsonl has a line for each built-in recipe, variants/GAME.jsonl for each of `VARIANTS`, and
features/GAME.jsonl for each of both. After adding a recipe, a variant or a feature, record it with:

    python -m tests.golden.outputs GAME

That command refuses to change a value that is already recorded.
"""

import json
import sys
from pathlib import Path

from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.engine.filters import all_features, features_of
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.engine.signatures import digest_of, take_sample

FOLDER = Path(__file__).parent
SEEDS = range(40)

_SYMMETRIC = [
    f"{level}+symmetry={symmetry}"
    for symmetry in ("half-turn", "quarter-turn", "mirror", "diagonal")
    for level in ("easy", "medium", "hard", "expert")
    if (level, symmetry) != ("easy", "quarter-turn")
]
VARIANTS = {
    "bridges": {"medium@ones.ge.3@crossing.ge.2": SEEDS, "expert@only-link.ge.1": range(400)},
    "lines": {"medium@depth.ge.9@gaps.le.1": SEEDS},
    "seiche": {"six-fish@shore_fish.le.3@what_ifs.ge.1": SEEDS, "six-fish+width=9@counting.ge.1": SEEDS},
    "ships": {"medium@given.le.3@opening.ge.10": SEEDS},
    "slidesmith": {"medium@walls.ge.7@endings.le.2": SEEDS},
    "stars": {"hard@smallest_region.ge.3@first_star.ge.3": SEEDS, "two-easy+size=9": range(10)},
    "sudoku": {"hard@clues.le.28@hardest.ne.naked-pair": SEEDS} | dict.fromkeys(_SYMMETRIC, range(10)),
    "trail": {"medium@turns.ge.18@guesses.ge.1": SEEDS},
}
"""Filters and recipe keys that no built-in recipe uses, with the seeds that are recorded."""


def output_of(game):
    """Return the lines of a game's golden files, by the folder of each file."""
    lines = {".": [], "variants": [], "features": []}
    recipes = built_in_recipes(load_game(game))
    for name, seeds in (dict.fromkeys(recipes, SEEDS) | VARIANTS[game]).items():
        maker = maker_for(game, name)
        outputs = [maker.make(seed) for seed in seeds]
        puzzles = [output.sound for output in outputs if output.sound]
        digest = digest_of(output.comparable for output in outputs)
        if name in recipes:
            lines["."].append({"digest": digest, "record": maker.record(2**63 - 1).to_dict()})
        else:
            signature = take_sample(maker).signature
            lines["variants"].append(
                {"digest": digest, "signature": signature, "record": puzzles[0].record.to_dict()}
            )
        lines["features"].append({"recipe": maker.definition.name, **_features_of(maker.game, puzzles)})
    return lines


def _features_of(game, puzzles):
    measured = [all_features(game, one.puzzle, one.solution, one.record.grade) for one in puzzles]
    return {
        "seeds": [one.record.seed for one in puzzles],
        "features": {name: [values[name] for values in measured] for name in features_of(game)},
    }


def golden(game):
    """Return what `output_of` gave when it was recorded."""
    files = {folder: FOLDER / folder / f"{game}.jsonl" for folder in (".", "variants", "features")}
    return {
        folder: [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
        for folder, file in files.items()
    }


def recipe_of(line):
    return line.get("record", line)["recipe"]


def changes(recorded, today):
    """Yield the name of each recorded value that is different today. What is new is no change."""
    for folder, lines in recorded.items():
        by_recipe = {recipe_of(line): _values_in(line) for line in today[folder]}
        for line in lines:
            values = by_recipe.get(recipe_of(line), {})
            changed = (key for key, value in _values_in(line).items() if values.get(key) != value)
            yield from (f"{recipe_of(line)}: {key}" for key in changed)


def _values_in(line):
    features = {f"feature {name}": values for name, values in line.get("features", {}).items()}
    return {key: value for key, value in line.items() if key != "features"} | features


if __name__ == "__main__":
    for game in sys.argv[1:]:
        today = output_of(game)
        if changed := list(changes(golden(game), today)):
            raise SystemExit("\n".join([f"These are released in {game}, and must not change:", *changed]))
        for folder, lines in today.items():
            (FOLDER / folder / f"{game}.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in lines))
