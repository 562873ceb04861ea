from random import Random

import pytest

import puzzlefarm
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.games.slidesmith import game
from puzzlefarm.games.slidesmith.boards import as_letters
from puzzlefarm.games.slidesmith.far_search import far_finish
from puzzlefarm.games.slidesmith.grids import grid_of, wall_bits
from tests.puzzlefarm.games.slidesmith import plain
from tests.puzzlefarm.games.slidesmith.puzzles import RECIPES, TAPS, TYPED, made, position, run


def follow_hints(puzzle, taps):
    """Follow hints, adding them to `taps`, until the run is solved. Return the hints."""
    hints = []
    while (hint := game.hint(puzzle, position(taps))).rule != "solved":
        taps[hint.details["round"] - 1].append(hint.cells[0])
        hints.append(hint)
        assert len(hints) < 200
    return hints


def wander(puzzle, count, random):
    board, walls, taps = "".join(puzzle.board), plain.walls_of(puzzle.to_dict()), []
    for _ in range(count):
        tap, board = random.choice(list(plain.moves(board, walls).items()))
        taps.append(tap)
    return board, taps


@pytest.mark.parametrize("name", RECIPES)
def test_hints_play_a_run_at_par_with_every_mark_green(name):
    for seed in range(10):
        puzzle, taps = made(name, seed).puzzle, [[], [], [], [], []]
        assert len(follow_hints(puzzle, taps)) == puzzle.par
        assert plain.solves(puzzle.to_dict(), taps)
        assert [mark["green"] for mark in game.marks(puzzle, position(taps))] == [True] * 5


def test_each_hint_brings_a_player_who_strayed_one_move_nearer():
    farthest = 0
    for seed in range(3):
        puzzle = made("hard", seed).puzzle
        taps = [wander(puzzle, 400, Random(seed))[1], [], [], [], []]
        hints = follow_hints(puzzle, taps)
        assert plain.solves(puzzle.to_dict(), taps)
        for number in range(1, 6):
            counts = [hint.details["fewest"] for hint in hints if hint.details["round"] == number]
            assert counts == list(range(len(counts), 0, -1))
            farthest = max(farthest, len(counts))
    assert farthest > 15


@pytest.mark.parametrize("name", RECIPES)
def test_the_far_search_agrees_with_exhaustive_search(name):
    compared = 0
    for seed in range(25):
        puzzle = made(name, seed).puzzle
        (board, _), pattern = wander(puzzle, 3, Random(seed)), puzzle.patterns[seed % 2]
        walls = plain.walls_of(puzzle.to_dict())
        try:
            fewest = plain.finishes(board, pattern, walls)[0]
        except plain.TooFar:
            continue
        if fewest:
            cost, tap = far_finish(as_letters(board + grid_of(pattern)), wall_bits(puzzle.walls))
            assert cost == fewest
            assert plain.finishes(plain.moves(board, walls)[plain.CELLS[tap]], pattern, walls)[0] == cost - 1
            compared += 1
    assert compared > 10


def test_a_pattern_that_cannot_be_made_has_no_hint_and_no_fewest():
    shut_in = run(
        walls=[[[1, 3], other] for other in ([1, 2], [1, 4], [2, 3])] + [[[0, 2], [0, 3]], [[0, 3], [0, 4]]]
    )
    with pytest.raises(AnswerIsNo, match="round 1"):
        game.hint(shut_in, position([]))
    assert game.marks(shut_in, position([[[0, 3]]]))[0]["fewest"] is None


def test_marks_cover_the_rounds_played_and_a_detour_spoils_only_its_own():
    taps = [[[0, 3], [1, 3], *TAPS[0]], TAPS[1], TAPS[2][:1], [], []]
    verdict = puzzlefarm.check({"game": "slidesmith", "puzzle": TYPED, "position": {"taps": taps}})
    assert verdict.ok
    assert verdict.marks == [
        {"round": 1, "moves": 4, "fewest": 2, "finished": True, "green": False},
        {"round": 2, "moves": 2, "fewest": 2, "finished": True, "green": True},
        {"round": 3, "moves": 1, "fewest": 3, "finished": False, "green": False},
    ]
    assert game.marks(run(), position([])) == []


def test_a_round_is_marked_from_the_players_own_board():
    unlike_par = 0
    for seed in range(20):
        one = made("easy", seed)
        board, first = wander(one.puzzle, 2, Random(seed))
        taps, walls = [first, [], [], [], []], plain.walls_of(one.puzzle.to_dict())
        follow_hints(one.puzzle, taps)
        for tap in taps[0][2:]:
            board = plain.moves(board, walls)[tap]
        mark = game.marks(one.puzzle, position(taps))[1]
        assert mark["fewest"] == plain.finishes(board, one.puzzle.patterns[1], walls, most=7)[0]
        assert mark["green"]
        unlike_par += mark["fewest"] != len(one.solution.taps[1])
    assert unlike_par


@pytest.mark.parametrize("ask", [game.hint, game.marks])
@pytest.mark.parametrize(
    ("taps", "words"),
    [([TAPS[0], [[3, 3], [3, 2]]], "Round 2, tap 2"), ([TAPS[0][:1], TAPS[1]], "Round 1 is not finished")],
)
def test_play_against_the_rules_is_bad_input(ask, taps, words):
    with pytest.raises(BadInput, match=words):
        ask(run(), position(taps))
