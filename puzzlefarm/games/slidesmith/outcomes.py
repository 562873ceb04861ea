"""How a try can end. Kernels give the number, and reports the name."""

NAMES = ("made", "no-room", "no-pattern", "wrong-finish", "step-limit")
MADE, NO_ROOM, NO_PATTERN, WRONG_FINISH, STEP_LIMIT = range(len(NAMES))
