"""Boards that are one board, moved or with its regions renamed."""

from collections.abc import Iterator

from puzzlefarm.games.stars.model import NAMES, Puzzle, Solution
from puzzlefarm.kit.motions import SQUARE_MOTIONS, moved_texts
from puzzlefarm.kit.rows import renamed


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    return (Puzzle(regions=motion.of_rows(puzzle.regions)) for motion in SQUARE_MOTIONS)


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    """The least twin starts with the longest run of one region, so only such twins are renamed."""
    texts = moved_texts(puzzle.regions, transposing=True)
    runs = [len(text) - len(text.lstrip(text[0])) for text in texts]
    longest = max(runs)
    starts = [text for text, run in zip(texts, runs, strict=True) if run == longest]
    return min([renamed(text, NAMES) for text in starts]).encode()
