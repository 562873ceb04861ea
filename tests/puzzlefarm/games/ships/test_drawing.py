from puzzlefarm.games.ships import game
from puzzlefarm.games.ships.model import Solution
from puzzlefarm.picture import Figure, Stroke
from puzzlefarm.rendering import as_text
from tests.puzzlefarm.games.ships.puzzles import check, position, puzzle

SMALL = puzzle("302", "2120", "311", "<... ...~ ....")


def test_text_has_the_counts_the_fleet_and_hollow_solved_pieces():
    assert as_text(game.draw(SMALL, check(SMALL).solution)).splitlines()[1:9] == [
        "│ ◀ □ ▷ · │ 3",
        "│ · · · ≈ │ 0",
        "│ ○ · ○ · │ 2",
        "└─────────┘",
        "  2 1 2 0",
        "",
        "×1       ×2",
        "◀ ■ ▶    ●",
    ]


def test_given_squares_stand_out_without_colour():
    marks = game.draw(SMALL, check(SMALL).solution).panels[0].marks
    assert [mark.tone for mark in marks if isinstance(mark, Figure)] == ["ink"] + ["grey"] * 4
    assert any(isinstance(mark, Stroke) for mark in marks)


def test_a_solution_of_another_size_stays_on_the_board():
    marks = game.draw(SMALL, Solution(grid=("#" * 9,) * 9)).panels[0].marks
    assert all(mark.cell[0] < 3 and mark.cell[1] < 4 for mark in marks if isinstance(mark, Figure))


def test_a_position_shows_water_and_only_the_shapes_that_its_marks_prove():
    lines = as_text(game.draw_position(SMALL, position(".#.. ~~~. #~#."))).splitlines()
    assert lines[1:4] == ["│ ◀ ◇ · · │ 3", "│ ~ ~ ~ ≈ │ 0", "│ ○ ~ ◇ · │ 2"]
