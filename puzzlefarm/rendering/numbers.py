"""Formats numbers for people, in the terminal and on the page."""

_UNITS = ((365 * 86_400, "years"), (86_400, "days"), (3600, "h"), (60, "min"))


def duration(seconds: float) -> str:
    length, unit = next(((length, unit) for length, unit in _UNITS if seconds >= 2 * length), (1, "s"))
    return f"{seconds / length:,.0f} {unit}"


def cpu_time(seconds: float) -> str:
    if seconds >= 10:
        return duration(seconds)
    return f"{seconds:.1f} s" if seconds >= 1 else f"{roughly(1000 * seconds)} ms"


def roughly(number: float) -> str:
    """Format a number to two significant figures."""
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:g}"


def rough_range(least: float, most: float) -> str:
    low, high = roughly(round(least)), roughly(round(most))
    return f"about {high}" if low == high else f"{low} to {high}"


def percent(share: float) -> str:
    return f"{share:.2%}" if 0 < share < 0.01 else f"{share:.1%}"
