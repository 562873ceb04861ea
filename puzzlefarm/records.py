"""A record: one puzzle with its solution, its grade and where it came from."""

from dataclasses import dataclass, field
from hashlib import blake2b

from pydantic_core import to_json

from puzzlefarm.models import Json

ID_LENGTH = 20


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    game: str
    recipe: str
    seed: int | None
    """None for a puzzle from elsewhere, and so is `share`."""
    share: str | None
    puzzle: Json
    solution: Json
    grade: Json
    extras: Json = field(default_factory=dict)
    """Keys that only some records have, such as `lesson` and `date`."""

    def to_dict(self) -> Json:
        return {
            "id": self.id,
            "game": self.game,
            "recipe": self.recipe,
            "seed": self.seed,
            "share": self.share,
            "puzzle": self.puzzle,
            "solution": self.solution,
            "grade": self.grade,
            **self.extras,
        }


def puzzle_id(game: str, puzzle: Json) -> str:
    """A hash of the game's name and the puzzle's compact JSON, with its keys sorted."""
    text = to_json([game, dict(sorted(puzzle.items()))])
    return blake2b(text, digest_size=ID_LENGTH // 2).hexdigest()


def is_puzzle_id(text: str) -> bool:
    return len(text) == ID_LENGTH and set(text) <= set("0123456789abcdef")


def grade_in_words(grade: Json) -> str:
    return ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in grade.items())


def json_text(value: object) -> str:
    return to_json(value).decode()
