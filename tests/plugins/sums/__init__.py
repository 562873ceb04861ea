"""A trivial game in plain Python for testing the farm: add up three numbers.

SUMS_FAULTS makes it misbehave. It is a JSON object from a stream's key, "all" or "check TOTAL" to a
fault's name. SUMS_SLOWDOWN multiplies a recipe's delay, as a slow machine would.
"""

import json
import os
import signal
import time
from pathlib import Path

from pydantic import Field

from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.models import Model
from puzzlefarm.picture import Disc, Panel, Picture

FAULTS = json.loads(os.environ.get("SUMS_FAULTS", "{}"))
SLOWDOWN = float(os.environ.get("SUMS_SLOWDOWN", 1))
CAP = 50


class Recipe(Model):
    top: int = Field(ge=1)
    odd_share: int = 25
    delay_ms: int = 0
    max_score: int = 1000
    note: str = ""


class Rules(Model):
    max_total: int = 3_000_000
    score_base: int = 100
    check_ms: int = 0


class Puzzle(Model):
    terms: tuple[int, int, int]


class Solution(Model):
    total: int


class Position(Model):
    pass


class Sums(Game):
    about = About(
        "sums", "sum", "Add up the numbers.", Path(__file__).parent, Recipe, Rules, Puzzle, Solution, Position
    )

    def generate(self, recipe, rules, stream):
        fault = FAULTS and FAULTS.get(str(stream.key), FAULTS.get("all"))
        if fault == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if fault == "hang":
            time.sleep(3600)
        if fault == "dawdle":
            time.sleep(5)
        if fault == "raise":
            raise ArithmeticError("a fault in the game")
        if recipe.delay_ms:
            time.sleep(SLOWDOWN * recipe.delay_ms / 1000)
        for number in range(CAP):
            draws = stream.for_try(number)
            if draws.below(100) < recipe.odd_share:
                continue
            terms = (
                draws.below(recipe.top) + (fault == "drift"),
                draws.below(recipe.top),
                draws.below(recipe.top),
            )
            if sum(terms) <= rules.max_total:
                return Made(
                    {"odd": number}, Puzzle(terms=terms), Solution(total=sum(terms) + (fault == "lie"))
                )
        return Made({"odd": CAP})

    def check(self, puzzle, rules, claimed, max_solutions):
        total = sum(puzzle.terms)
        if FAULTS and FAULTS.get(f"check {total}") == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if rules.check_ms:
            time.sleep(rules.check_ms / 1000)
        problems = ["too-large"] * (total > rules.max_total)
        if claimed is None:
            claimed = Solution(total=total)
        elif claimed.total != total:
            problems.append("wrong-solution")
            claimed = Solution(total=total)
        return Finding(problems, 1, claimed, {"score": total % rules.score_base})

    def hint(self, puzzle, position):
        return Hint("add", "Start with the first two.", [(0, 0), (0, 1)])

    def draw(self, puzzle, solution):
        marks = [Disc((0, place), "blue", str(term)) for place, term in enumerate(puzzle.terms)]
        return Picture([Panel(1, 3, marks, f"= {solution.total}" if solution else "")])

    def twins(self, puzzle):
        return [puzzle, Puzzle(terms=puzzle.terms[::-1])]

    def off_recipe(self, recipe, puzzle, finding):
        if finding.grade["score"] > recipe.max_score:
            return "the score is too high"
        return "a term is too large" if max(puzzle.terms) > recipe.top else None


game = Sums()
