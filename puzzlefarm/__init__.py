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
    from puzzlefarm.errors import AnswerIsNo, BadInput, PuzzlefarmError, Unreachable
    from puzzlefarm.game import Hint
    from puzzlefarm.records import Record
    from puzzlefarm.settings import Settings, load_settings
    from puzzlefarm_service.client import BankClient, open_bank

__version__ = "0.1.0"

__all__ = [
    "AnswerIsNo",
    "BadInput",
    "BankClient",
    "Hint",
    "PuzzlefarmError",
    "Record",
    "Settings",
    "Unreachable",
    "Verdict",
    "Walkthrough",
    "check",
    "generate",
    "hint",
    "load_settings",
    "open_bank",
    "solve",
]

_MODULE_OF = {
    "AnswerIsNo": "puzzlefarm.errors",
    "BadInput": "puzzlefarm.errors",
    "BankClient": "puzzlefarm_service.client",
    "Hint": "puzzlefarm.game",
    "PuzzlefarmError": "puzzlefarm.errors",
    "Record": "puzzlefarm.records",
    "Settings": "puzzlefarm.settings",
    "Unreachable": "puzzlefarm.errors",
    "Verdict": "puzzlefarm.engine.check",
    "Walkthrough": "puzzlefarm.engine.solving",
    "check": "puzzlefarm.api",
    "generate": "puzzlefarm.api",
    "hint": "puzzlefarm.api",
    "load_settings": "puzzlefarm.settings",
    "open_bank": "puzzlefarm_service.client",
    "solve": "puzzlefarm.api",
}


def __getattr__(name: str) -> object:
    # Names are imported on first use, so that `puzzlefarm --help` starts quickly, and loads no database.
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'puzzlefarm' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_MODULE_OF[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
