"""A process of a `Pool`. It reads pickled calls from standard input, and writes each one's outcome."""

import gc
import os
import pickle
import sys
import traceback

from puzzlefarm.engine.processes import start_pool_child
from puzzlefarm.errors import PuzzlefarmError
from puzzlefarm_service.pool import LENGTH_BYTES


def main(parent: int) -> None:
    start_pool_child(parent)
    # At its default threshold the collector would often pause a call to walk through every loaded library.
    gc.set_threshold(50_000)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # A game that prints must not garble the replies.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    calls = os.fdopen(sys.stdin.fileno(), "rb")
    while calls.peek(1):
        call = pickle.load(calls)
        try:
            reply = pickle.dumps((call(), None))
        except PuzzlefarmError as error:
            reply = pickle.dumps((None, error))
        except Exception:
            # Not every error can be pickled, and none takes its traceback along.
            reply = pickle.dumps((None, RuntimeError(traceback.format_exc())))
        replies.write(len(reply).to_bytes(LENGTH_BYTES) + reply)
        replies.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]))
    os._exit(0)
