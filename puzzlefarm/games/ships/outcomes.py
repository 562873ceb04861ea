"""How a try can end. Kernels give the number, and reports the name."""

NAMES = ("made", "no-room", "too-easy", "too-hard", "step-limit")
MADE, NO_ROOM, TOO_EASY, TOO_HARD, STEP_LIMIT = range(len(NAMES))
