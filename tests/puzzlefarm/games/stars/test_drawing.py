from puzzlefarm.games.stars import game
from puzzlefarm.games.stars.model import Position, Solution
from puzzlefarm.picture import Barrier, Fill, Label
from puzzlefarm.rendering import as_text
from tests.puzzlefarm.games.stars.puzzles import board, generated, stripes


def marks(puzzle, kind):
    return [mark for mark in game.draw(puzzle, None).panels[0].marks if isinstance(mark, kind)]


def test_stars_are_drawn_unless_they_are_off_the_board():
    claimed = Solution(stars=((0, 1), (1, 3), (9, 9), (-1, 0)))
    assert as_text(game.draw(board("AABB AABB CCDD CCDD"), claimed)).count("★") == 2


def test_only_a_disconnected_region_shows_its_letter():
    assert [mark.text for mark in marks(board("ABBA CBBD CCDD CCDD"), Label)] == ["A", "A"]


def test_a_note_says_how_many_stars_are_meant_unless_it_is_one():
    assert not game.draw(stripes(8), None).notes
    assert "2 stars in each row, column and region." in as_text(game.draw(stripes(8, 2), None))


def test_with_two_stars_a_unit_is_crossed_out_only_when_it_has_both():
    def crosses(*stars):
        return as_text(game.draw_position(stripes(8, 2), Position(stars=stars))).count("×")

    assert (crosses((0, 0)), crosses((0, 0), (0, 7))) == (3, 10)


def test_borders_part_regions_of_different_tints():
    assert len(marks(board("AABB AABB CCDD CCDD"), Barrier)) == 8
    for sound in generated("hard", 3, size=16):
        tints = {mark.cell: mark.tone for mark in marks(sound.puzzle, Fill)}
        assert all(tints[one.wall[0]] != tints[one.wall[1]] for one in marks(sound.puzzle, Barrier))


def test_a_position_shows_the_players_crosses_and_fainter_ones_for_what_a_star_rules_out():
    picture = game.draw_position(board("AABB AABB CCDD CCDD"), Position(stars=((0, 1),), empty=((3, 3),)))
    crosses = {mark.cell: mark.tone for mark in picture.panels[0].marks if isinstance(mark, Label)}
    closed = [(0, 0), (0, 2), (0, 3), (1, 0), (1, 1), (1, 2), (2, 1), (3, 1)]
    assert crosses == dict.fromkeys(closed, "grey") | {(3, 3): "ink"}
    assert (as_text(picture).count("★"), as_text(picture).count("×")) == (1, 9)


def test_a_crossed_square_of_a_disconnected_region_keeps_its_letter():
    assert "×A" in as_text(game.draw_position(board("ABBA CBBD CCDD CCDD"), Position(empty=((0, 0),))))
