"""Finds duplicates: boards that differ only by a rotation, a reflection or a renaming of the regions."""

from collections.abc import Iterator

from puzzlefarm.games.stars.model import NAMES, Puzzle, Solution
from puzzlefarm.kit.motions import SQUARE_MOTIONS, moved_texts
from puzzlefarm.kit.rows import renamed


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    return (Puzzle(regions=motion.of_rows(puzzle.regions), stars=puzzle.stars) for motion in SQUARE_MOTIONS)


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    """Return the least twin's text, followed by the number of stars unless that is one."""
    text = least_text(puzzle)
    return (text if puzzle.stars == 1 else f"{text}{puzzle.stars}").encode()


def least_text(puzzle: Puzzle) -> str:
    """Return the least twin's text. It starts with the longest run, so only such twins need renaming."""
    texts = moved_texts(puzzle.regions, transposing=True)
    runs = [len(text) - len(text.lstrip(text[0])) for text in texts]
    longest = max(runs)
    starts = [text for text, run in zip(texts, runs, strict=True) if run == longest]
    return min([renamed(text, NAMES) for text in starts])
