"""How a try can end. Kernels give the number, and reports the name."""

NAMES = ("made", "no-room", "many-solutions", "needs-guessing", "too-easy", "too-hard", "step-limit")
MADE, NO_ROOM, MANY_SOLUTIONS, NEEDS_GUESSING, TOO_EASY, TOO_HARD, STEP_LIMIT = range(len(NAMES))
