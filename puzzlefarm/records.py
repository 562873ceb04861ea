"""Records, the form in which puzzles are printed, exported and returned to Python."""

from dataclasses import dataclass, field
from hashlib import blake2b

from pydantic_core import to_json

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.models import Json

ID_LENGTH = 20


@dataclass(frozen=True, slots=True)
class Record:
    """One puzzle with its solution, its grade and its origin.

    Parameters:
        id: A hash of the game's name and the puzzle.
        game: The game's name.
        recipe: The recipe's name.
        seed: The seed that generated the puzzle, or None if it was imported.
        share: A short code from which the puzzle can be generated again, or None if it was imported.
        puzzle: What the player sees, in the game's own keys.
        solution: The answer, in the game's own keys.
        grade: Measures of difficulty. Every game has a numeric `score`.
        extras: Keys that only some records have, such as `lesson` and `date`.

    Example:
        >>> import puzzlefarm
        >>> record = puzzlefarm.generate("sudoku", "easy", seed=1)
        >>> record.id, record.grade["level"]
        ('873a4c21a129bfd2660d', 'easy')
    """

    id: str
    game: str
    recipe: str
    seed: int | None
    share: str | None
    puzzle: Json
    solution: Json
    grade: Json
    extras: Json = field(default_factory=dict)

    def to_dict(self) -> Json:
        """Return the record as JSON values, with the keys of `extras` at the top level."""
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
    """Return a hash of the game's name and the puzzle's compact JSON, with its top-level keys sorted."""
    text = to_json([game, dict(sorted(puzzle.items()))])
    return blake2b(text, digest_size=ID_LENGTH // 2).hexdigest()


def is_puzzle_id(text: str) -> bool:
    return len(text) == ID_LENGTH and set(text) <= set("0123456789abcdef")


def valid_id(reference: str) -> str:
    """Return the id that a user typed in place of a share code. Raise `BadInput` if it is none."""
    if not is_puzzle_id(id_ := reference.strip().lower()):
        raise BadInput(
            f"{quoted(reference)} is neither a share code nor an id. Copy a record's `share` or `id`."
        )
    return id_


def grade_in_words(grade: Json) -> str:
    return ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in grade.items())


def json_text(value: object) -> str:
    return to_json(value).decode()
