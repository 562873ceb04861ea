"""A picture in the form that the board's script takes."""

from dataclasses import replace

from puzzlefarm.models import Json
from puzzlefarm.picture import Picture
from puzzlefarm.rendering import as_inline_svg
from puzzlefarm.rendering.layout import board_left
from puzzlefarm.rendering.shapes import CELL
from puzzlefarm_monitoring.page.templating import THEMED


def drawn(picture: Picture) -> Json:
    """Return the SVG, and the place of the cells in its own units.

    The notes are sent as text. Inside the SVG, a change to them would move the board under the pointer.
    """
    bare = replace(picture, notes=())
    board = bare.panels[0]
    grid = {"left": board_left(bare), "cell": CELL, "rows": board.height, "columns": board.width}
    return {"svg": as_inline_svg(bare, THEMED), "grid": grid, "notes": list(picture.notes)}
