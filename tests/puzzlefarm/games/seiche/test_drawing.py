from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Position, Solution
from puzzlefarm.picture import Disc, Figure, Stroke
from puzzlefarm.rendering import as_text
from tests.puzzlefarm.games.seiche.puzzles import made, pond

SMALL = pond(1, (1, 1, 1), (1, 3, 1), water=(".....", ".....", ".....", "##..."))


def test_the_text_board_shows_ripples_bank_and_fish():
    assert as_text(game.draw(SMALL, Solution(fish=((1, 2),)))).splitlines() == [
        "┌───────────┐",
        "│ · · · · · │",
        "│ · 1 F 1 · │",
        "│ · · · · · │",
        "│ # # · · · │",
        "└───────────┘",
        "1 fish",
        "A number is a ripple's radius, # is bank, F is a fish.",
    ]


def test_a_pond_drawn_without_its_solution_gives_no_fish_away():
    assert not any(isinstance(mark, Figure) for mark in game.draw(SMALL, None).panels[0].marks)


def test_each_ring_has_the_hue_of_its_ripple_and_fish_are_painted_last():
    [one] = made()
    marks = game.draw(one.puzzle, one.solution).panels[0].marks
    hues = {mark.cell: mark.tone for mark in marks if isinstance(mark, Disc)}
    assert {(m.points[1][0], m.points[0][1]): m.tone for m in marks if isinstance(m, Stroke)} == hues
    assert len(set(hues.values())) == len(one.puzzle.ripples)
    assert tuple(mark.cell for mark in marks[-6:] if isinstance(mark, Figure)) == one.solution.fish


def test_a_position_shows_its_fish_and_the_water_that_is_ruled_out():
    position = Position(fish=((1, 2),), empty=((0, 1), (1, 1), (3, 0)))
    assert as_text(game.draw_position(SMALL, position)).splitlines()[1:5] == [
        "│ · x · · · │",
        "│ · 1 F 1 · │",
        "│ · · · · · │",
        "│ # # · · · │",
    ]
