"""Generate, check and give hints for logic puzzles that can be solved without guessing.

Example:
    >>> import puzzlefarm
    >>> record = puzzlefarm.generate("sudoku", "easy", seed=1)
    >>> puzzlefarm.check(record).ok
    True
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzlefarm.api import check, generate, hint, solve
    from puzzlefarm.engine.check import Verdict
    from puzzlefarm.engine.solving import Walkthrough
    from puzzlefarm.errors import AnswerIsNo, BadInput, PuzzlefarmError
    from puzzlefarm.game import Hint
    from puzzlefarm.records import Record
    from puzzlefarm.settings import Settings, load_settings

__version__ = "0.1.0"

__all__ = [
    "AnswerIsNo",
    "BadInput",
    "Hint",
    "PuzzlefarmError",
    "Record",
    "Settings",
    "Verdict",
    "Walkthrough",
    "check",
    "generate",
    "hint",
    "load_settings",
    "solve",
]

_MODULE_OF = {
    "AnswerIsNo": "errors",
    "BadInput": "errors",
    "Hint": "game",
    "PuzzlefarmError": "errors",
    "Record": "records",
    "Settings": "settings",
    "Verdict": "engine.check",
    "Walkthrough": "engine.solving",
    "check": "api",
    "generate": "api",
    "hint": "api",
    "load_settings": "settings",
    "solve": "api",
}


def __getattr__(name: str) -> object:
    # Names are imported on first use, so that `puzzlefarm --help` starts quickly.
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'puzzlefarm' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"puzzlefarm.{_MODULE_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
