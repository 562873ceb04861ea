"""Finds the lookahead with the shortest chain. A kernel lists the suppositions that fail soonest."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.ships.boards import ALPHABET, blank_board, packed, unpack
from puzzlefarm.games.ships.clues import clues_of
from puzzlefarm.games.ships.deductions import BASIC_TIERS, Probes, faults_of, tiers_of
from puzzlefarm.games.ships.marks import Marks, ships_at, water_at
from puzzlefarm.games.ships.model import PIECE, UNKNOWN, WATER
from puzzlefarm.games.ships.solver import ANY_PASSES, given_squares, propagate
from puzzlefarm.games.ships.techniques import Known, open_squares
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.proofs import refutation, replay
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.kit.vectors import PLACES, STRIDE, first_place, no_squares, square_at
from puzzlefarm.steps import SUPPOSE, Move, Step, cell_phrase, phrase

_MOST_COMPARED = 4
"""Only so many suppositions have their chains worked out."""
_SPARE_PASSES = 2
"""A supposition is given up once it has taken so many more passes than one that has failed."""


def shortest(marks: Marks) -> tuple[bool, Probes]:
    """Return whether the best lookahead places a piece, and its probe if there is one."""
    tiers, faults = [probes for _, probes in tiers_of(marks.layout)], faults_of(marks.layout)
    waves = [
        [probe for tier in part for probe in tier] for part in (tiers[:BASIC_TIERS], tiers[BASIC_TIERS:])
    ]
    refuted = [
        (supposed, proof)
        for supposed in failing(marks)[:_MOST_COMPARED]
        if (proof := refutation(marks.after([supposed]), waves, faults))
    ]
    if not refuted:
        return False, []
    supposed, proof = min(refuted, key=lambda one: (len(one[1]), one[0].kind == "place"))
    return supposed.kind == "rule-out", [partial(_lookahead, supposed, proof)]


def failing(marks: Marks) -> list[Move]:
    """Return suppositions that fail, those that take the fewest passes first."""
    puzzle = marks.layout.puzzle
    height, width, encoded = puzzle.height, puzzle.width, packed(puzzle)
    grid = "".join(
        PIECE if cell in marks.ships else WATER if cell in marks.water else UNKNOWN
        for cell in marks.layout.given
    )
    position = encoded[: height + width] + ALPHABET.numbers_of(rows_of(grid, width))
    table = np.empty((2 * PLACES, 3), np.int64)
    rows = _suppose_each(height, width, encoded, bytes(puzzle.fleet), position, table)
    return [
        (ships_at if is_ship else water_at)([divmod(place, STRIDE)])[0]
        for _, is_ship, place in sorted(table[:rows].tolist())
    ]


def _lookahead(supposed: Move, proof: Probes, marks: Marks) -> Step | None:
    cell, is_ship = supposed.cell, supposed.kind == "place"
    if not marks.open_among([cell]) or not (chain := replay(marks.after([supposed]), proof)):
        return None
    name, fault = cell_phrase(cell), chain[-1].reason.values["fault"]
    first = Step(
        SUPPOSE, phrase("suppose-ship" if is_ship else "suppose-water", cell=name), [cell], [supposed]
    )
    reason = phrase("what-if-ship" if is_ship else "what-if-water", cell=name, fault=fault)
    moves = (water_at if is_ship else ships_at)([cell])
    return Step("lookahead", reason, sorted({cell, *chain[-1].cells}), moves, [first, *chain])


@entry_kernel
def _suppose_each(
    height: int, width: int, encoded: bytes, fleet: bytes, position: bytes, table: NDArray[np.int64]
) -> int:
    """Write a row for each failing supposition: its passes, whether it is a ship, and its place."""
    board = blank_board(height, width)
    unpack(board, encoded)
    clues = clues_of(board, fleet)
    unpack(board, position)
    known = given_squares(clues_of(board, fleet))
    untried, most, rows = open_squares(known), ANY_PASSES, 0
    while untried:
        place = first_place(untried)
        square = square_at(place)
        untried &= ~square
        for is_ship in range(2):
            ship, water = (square, no_squares()) if is_ship else (no_squares(), square)
            _, passes, fails = propagate(clues, Known(known.ships | ship, known.water | water), True, most)
            if fails:
                table[rows, 0], table[rows, 1], table[rows, 2] = passes, is_ship, place
                most, rows = min(most, passes + 1 + _SPARE_PASSES), rows + 1
    return rows
