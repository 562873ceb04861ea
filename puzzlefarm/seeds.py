"""The ways to name seeds: numbers, ranges, six-digit codes and dates."""

import re
import secrets
from datetime import date, datetime

from puzzlefarm.errors import BadInput, quoted

SEED_LIMIT = 1 << 63
DIGITS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
CODE_LENGTH = 6
SKIPS_A_DAY = 1024
_PAIRS = [high + low for high in DIGITS for low in DIGITS]
_FIRST_DATE_SEED = 1 << 40
_FIRST_DATE = date(1970, 1, 1)
_WHOLE_NUMBER = r"\s*(\d(?:_?\d){0,30})\s*"


def valid_seed(seed: object) -> int:
    if not isinstance(seed, int) or isinstance(seed, bool) or not 0 <= seed < SEED_LIMIT:
        raise BadInput(f"A seed is a whole number from 0 to {SEED_LIMIT - 1}, not {quoted(seed)}.")
    return seed


def parse_range(text: str) -> range:
    """Read A:B, the seeds from A up to but not including B."""
    found = re.fullmatch(f"{_WHOLE_NUMBER}:{_WHOLE_NUMBER}", text)
    if not found:
        raise BadInput(f"{quoted(text)} is not a range of seeds. Write A:B in whole numbers, as in 0:1000.")
    start, stop = map(int, found.groups())
    if start > stop:
        raise BadInput(f"The range {start}:{stop} runs backwards. Did you mean {stop}:{start}?")
    if start == stop:
        raise BadInput(f"The range {start}:{stop} is empty, as it stops before B. Write {start}:{stop + 1}.")
    valid_seed(stop - 1)
    return range(start, stop)


def code_of(seed: int) -> str:
    """Write a seed in base 32, as a code. That takes six digits, or more from 2³⁰ on."""
    code, rest = _PAIRS[seed >> 20 & 1023] + _PAIRS[seed >> 10 & 1023] + _PAIRS[seed & 1023], seed >> 30
    return code_of(rest).lstrip(DIGITS[0]) + code if rest else code


def seed_of_digits(digits: str) -> int:
    seed = 0
    for digit in digits.upper():
        if digit in "0O1I":
            raise BadInput(
                f"{quoted(digits)} holds {digit!r}. Codes never use 0, O, 1 or I, as they look alike."
            )
        if digit not in DIGITS:
            raise BadInput(f"{quoted(digits)} holds {digit!r}. A code is made of {DIGITS}.")
        seed = seed * len(DIGITS) + DIGITS.index(digit)
        if seed >= SEED_LIMIT:
            raise BadInput(f"{quoted(digits)} is past the last seed, {code_of(SEED_LIMIT - 1)}.")
    return seed


def seed_of_code(code: str) -> int:
    digits = re.sub(r"[\s\-‐‑–—]", "", code)
    if len(digits) != CODE_LENGTH:
        raise BadInput(
            f"A code has {CODE_LENGTH} characters, as in K7MP2Q. {quoted(code)} has {len(digits)}."
        )
    return seed_of_digits(digits)


def fresh_seed() -> int:
    """Return a random seed that is small enough to have a six-digit code."""
    return secrets.randbelow(len(DIGITS) ** CODE_LENGTH)


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise BadInput(f"{quoted(text)} is not a date. Write year-month-day, as in 2027-01-31.") from None


def valid_date(day: object) -> date:
    """Return a date that a program gave as such or as text. A time is refused: its date depends on a zone."""
    if isinstance(day, str):
        return parse_date(day)
    if not isinstance(day, date) or isinstance(day, datetime):
        raise BadInput(f"A date is a `datetime.date`, or text such as '2027-01-31', not {quoted(day)}.")
    return day


def seed_of_date(day: date, skip: int = 0) -> int:
    """Return a date's seed. Each date has 1,024, and `skip` chooses among them."""
    if day < _FIRST_DATE:
        raise BadInput(f"Dates start at {_FIRST_DATE}, and {day} is earlier.")
    if not 0 <= skip < SKIPS_A_DAY:
        raise BadInput(f"A date's skip is from 0 to {SKIPS_A_DAY - 1}, not {skip}.")
    return _FIRST_DATE_SEED + SKIPS_A_DAY * (day - _FIRST_DATE).days + skip


def chosen_seeds(
    seed: int | None, code: str | None, day: str | None, skip: int | None, span: str | None
) -> range:
    """Return the seeds that one of these options names, or a fresh one if none is given."""
    if sum(option is not None for option in (seed, code, day, span)) > 1:
        raise BadInput("Give only one of --seed, --code, --date and --seeds.")
    if skip is not None and day is None:
        raise BadInput("--skip picks among a date's seeds, so it needs --date.")
    if span is not None:
        return parse_range(span)
    if code is not None:
        seed = seed_of_code(code)
    elif day is not None:
        seed = seed_of_date(parse_date(day), skip or 0)
    seed = fresh_seed() if seed is None else valid_seed(seed)
    return range(seed, seed + 1)
