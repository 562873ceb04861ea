"""Pictures as text and as SVG."""

from puzzlefarm.rendering.svg import COLOURS, as_inline_svg, as_svg
from puzzlefarm.rendering.text import as_text

__all__ = ["COLOURS", "as_inline_svg", "as_svg", "as_text"]
