import re

import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm_publishing.book.paper import paper_of

MM = 72 / 25.4


@pytest.mark.parametrize(
    ("typed", "name", "size"),
    [
        ("6x9in", "6x9in", (432, 648)),
        (" 6 X 9 IN ", "6x9in", (432, 648)),
        ("6\N{MULTIPLICATION SIGN}9in", "6x9in", (432, 648)),
        ("6inx9in", "6x9in", (432, 648)),
        ('6" by 9"', "6x9in", (432, 648)),
        ("6 x 9 inches", "6x9in", (432, 648)),
        ("5,5x8.5in", "5.5x8.5in", (396, 612)),
        ("148x210mm", "148x210mm", (148 * MM, 210 * MM)),
        ("6inx21cm", "6inx21cm", (432, 210 * MM)),
        ("76.2x508mm", "76.2x508mm", (216, 1440)),
        ("A5", "a5", (148 * MM, 210 * MM)),
    ],
)
def test_a_size_is_read_as_people_type_it(typed, name, size):
    paper = paper_of(typed)
    assert paper.name == name
    assert (paper.width, paper.height) == pytest.approx(size)


@pytest.mark.parametrize(
    ("size", "gutter", "cause"),
    [
        ("6x9", None, "needs a unit"),
        ("6inx9", None, "needs a unit"),
        ("6x9mm", None, "from 3in to 20in"),
        ("148x210in", None, "from 3in to 20in"),
        ("0x9in", None, "from 3in to 20in"),
        *((size, None, "such as 6x9in") for size in ("", "6in", "-6x9in", "6x9x2in", "nanx9in", "6x9ft")),
        ("a4", "0.75", "needs a unit"),
        *(("a4", gutter, "such as 0.75in") for gutter in ("", "-1in", "wide", "1e9in")),
        ("6x9in", "3.26in", "at most 3.25in or 82mm"),
    ],
)
def test_a_size_or_a_gutter_that_makes_no_page_is_refused(size, gutter, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        paper_of(size, gutter)


@pytest.mark.parametrize(("typed", "points"), [("0", 0), (".75 in", 54), ("3,25in", 234), ("19mm", 19 * MM)])
def test_a_gutter_is_a_length(typed, points):
    assert paper_of("6x9in", typed).gutter == pytest.approx(points)
