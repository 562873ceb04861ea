"""Writes logs to standard error, as plain lines or as JSON, with passwords removed."""

import json
import logging
import sys
from datetime import UTC, datetime

from puzzlefarm.passwords import without_passwords

log = logging.getLogger("puzzlefarm_cli")

_LAYERS = ("cli", "jobs", "monitoring", "publishing", "scheduler", "service", "storage", "workers")
_OUR_PACKAGES = ("puzzlefarm", *(f"puzzlefarm_{layer}" for layer in _LAYERS))
# These loggers report a child's death at length. The supervisor already logs what matters about it.
_SILENCED = ("celery.worker.request", "multiprocessing", "psycopg")
_PREFIXES = {logging.WARNING: "Warning: ", logging.ERROR: "Error: ", logging.CRITICAL: "Error: "}


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool, timed: bool) -> None:
        super().__init__()
        self._as_json, self._timed = as_json, timed

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage().strip()
        # A game's author needs the traceback of a seed. Nobody needs that of a lost connection.
        if record.exc_info and (record.name.startswith(_OUR_PACKAGES) or record.levelno >= logging.CRITICAL):
            message += "\n" + self.formatException(record.exc_info)
        message = without_passwords(message)
        time = datetime.fromtimestamp(record.created, UTC)
        if self._as_json:
            level, stamp = record.levelname.lower(), time.isoformat(timespec="milliseconds")
            return json.dumps({"time": stamp, "level": level, "logger": record.name, "message": message})
        stamp = f"{time:%Y-%m-%dT%H:%M:%SZ} " if self._timed else ""
        return f"{stamp}{_PREFIXES.get(record.levelno, '')}{message}"


def write_to_stderr(log_format: str = "text", timed: bool = False) -> None:
    """Replace the log handlers with ours. With `timed`, plain lines start with a timestamp."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(log_format == "json", timed))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in _OUR_PACKAGES:
        logging.getLogger(name).setLevel(logging.INFO)
    for name in _SILENCED:
        logging.getLogger(name).disabled = True
