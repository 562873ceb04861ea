"""The calls that answer a player's position. They run in a pool's process, and need no database."""

from puzzlefarm.engine.check import Claim, read_claim, read_position
from puzzlefarm.models import Json
from puzzlefarm.reading import Entry
from puzzlefarm.records import Record
from puzzlefarm_service.requests import PlayRequest, parse_body


def hint(record: Record, body: bytes) -> Json:
    position = parse_body(PlayRequest, body).position
    claim = _claim(record)
    return claim.game.hint(claim.puzzle, read_position(claim.game, position)).to_dict()


def check(record: Record, body: bytes) -> Json:
    position = parse_body(PlayRequest, body).position
    claim = _claim(record)
    played = read_position(claim.game, position)
    mistakes = claim.game.mistakes(claim.puzzle, played)
    cells = dict.fromkeys(cell for one in mistakes for cell in one.cells)
    solved = not mistakes and claim.game.is_solved(claim.puzzle, played)
    return {"solved": solved, "mistakes": list(map(list, cells))}


def warm_up(record: Record) -> None:
    """Load or compile the kernels that puzzles like this one need."""
    claim = _claim(record)
    claim.game.warm_up(claim.puzzle)
    check(record, b"{}")


def _claim(record: Record) -> Claim:
    return read_claim(Entry(1, {"game": record.game, "puzzle": record.puzzle}))
