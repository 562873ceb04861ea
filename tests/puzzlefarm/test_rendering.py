import re
from dataclasses import replace
from xml.etree import ElementTree

from puzzlefarm.picture import Barrier, Disc, Label, Panel, Picture, Tile, Track
from puzzlefarm.rendering import COLOURS, as_inline_svg, as_svg, as_text

TILES = [Tile((0, 0), "red", "<"), Tile((0, 1), "blue", "10"), Tile((1, 1), "teal", "C")]
WALLS = [Barrier(((0, 0), (0, 1)), "ink"), Barrier(((0, 1), (1, 1)), "ink")]
PICTURE = Picture(
    [Panel(2, 2, [*TILES, *WALLS], "cap")],
    "legend",
    insets=[Panel(1, 1, TILES[:1], "1"), Panel(2, 2, TILES[2:], "2")],
    notes=["a & b"],
)


def size_of(picture):
    return tuple(map(int, ElementTree.fromstring(as_inline_svg(picture, COLOURS)).get("viewBox").split()[2:]))


def test_text_shows_barriers_between_cells_then_insets_notes_and_legend():
    assert as_text(PICTURE).splitlines() == [
        "┌─────────┐",
        "│  < ┃ 10 │",
        "│    ┗━━━━│",
        "│       C │",
        "└─────────┘",
        "cap",
        "",
        "1    2",
        "<",
        "       C",
        "",
        "a & b",
        "legend",
    ]


def test_a_panel_without_barriers_is_not_spaced_out():
    assert as_text(Picture([Panel(2, 2, TILES)])).splitlines()[1:3] == ["│  < 10 │", "│     C │"]


def test_svg_has_every_text_and_a_line_along_each_barrier():
    sheet = ElementTree.fromstring(as_svg([("title", PICTURE)]))
    texts = [element.text for element in sheet.findall(".//{*}text")]
    assert texts == ["title", "<", "10", "C", "cap", "1", "<", "2", "C", "a & b"]
    assert [line.get("points") for line in sheet.findall(".//{*}polyline")] == ["40,0 40,40", "40,40 80,40"]


def test_every_colour_comes_from_the_palette():
    svg = as_inline_svg(PICTURE, {tone: f"var(--{tone})" for tone in COLOURS})
    used = set(re.findall(r'(?:fill|stroke)="([^"]+)"', svg)) - {"none"}
    assert used == {f"var(--{tone})" for tone in ("ink", "paper", "red", "blue", "teal")}


def test_insets_and_notes_make_a_picture_taller_and_no_wider():
    sizes = [
        size_of(replace(PICTURE, insets=(), notes=())),
        size_of(replace(PICTURE, notes=())),
        size_of(PICTURE),
    ]
    assert len({width for width, _ in sizes}) == 1
    assert sizes[0][1] + 40 < sizes[1][1] < sizes[2][1]


def test_text_joins_the_cells_of_a_track_and_puts_labels_outside_the_frame():
    arrow = Track([(0, 0), (0, 1), (1, 1), (1, 2)], "red", headed=True)
    bridge = [Track([(2, 0), (2, 1), (2, 2)], "ink", doubled=True), Disc((2, 0), "ink", "2", hollow=True)]
    panel = Panel(3, 3, [arrow, *bridge], row_labels="123", column_labels="456")
    assert as_text(Picture([panel])).splitlines() == [
        "┌───────┐",
        "│ ╶─╮   │ 1",
        "│   ╰─▶ │ 2",
        "│ 2════ │ 3",
        "└───────┘",
        "  4 5 6",
    ]


def test_barriers_that_only_rule_off_boxes_take_no_other_room():
    digits = [Label((row, column), "ink", str(column)) for row in range(2) for column in range(3)]
    rule = [Barrier(((row, 1), (row, 2)), "ink") for row in range(2)]
    assert as_text(Picture([Panel(2, 3, digits + rule)])).splitlines()[1:3] == ["│ 0 1 ┃ 2 │"] * 2
