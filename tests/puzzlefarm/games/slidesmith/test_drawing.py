from puzzlefarm.games.slidesmith import game
from puzzlefarm.picture import Tile
from puzzlefarm.rendering import as_text
from tests.puzzlefarm.games.slidesmith.puzzles import check, run


def test_the_text_shows_tiles_walls_par_and_patterns():
    assert as_text(game.draw(run(), None)).splitlines()[:-1] == [
        "┌───────────────────┐",
        "│ F   F   D ┃ C   E │",
        "│           ┃   ╻   │",
        "│ F   A   B ┃ · ┃ D │",
        "│   ╻       ╹   ┃   │",
        "│ C ┃ B   E   C ┃ A │",
        "│   ┃   ╺━━━┓   ╹   │",
        "│ D ┃ B   F ┃ C   E │",
        "│   ╹       ╹       │",
        "│ A   A   E   B   D │",
        "└───────────────────┘",
        "Par 14",
        "",
        "1      2      3      4        5",
        "  C    B      A        C        F",
        "F E    E C    B F    A C D    A D C",
        "  B      B    A",
    ]


def test_a_solution_is_listed_round_by_round():
    notes = game.draw(run(), check(run()).solution).notes
    assert (len(notes), notes[0]) == (5, "Round 1: 2 up, 1 left")


def test_each_letter_has_a_hue_of_its_own_on_the_board_and_in_the_patterns():
    picture = game.draw(run(), None)
    marks = [mark for panel in (*picture.panels, *picture.insets) for mark in panel.marks]
    pairs = {(mark.text, mark.tone) for mark in marks if isinstance(mark, Tile)}
    assert len(pairs) == len({tone for _, tone in pairs}) == 6
