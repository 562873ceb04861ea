"""Boards that are written as rows of characters, top first."""

Rows = tuple[str, ...]


def rows_of(text: str, width: int) -> Rows:
    return tuple([text[start : start + width] for start in range(0, len(text), width)])


def renamed(squares: str, names: str, kept: str = "") -> str:
    """Its characters take `names` in the order in which they first come, but for those that are `kept`."""
    old = "".join(sorted(set(squares).difference(kept), key=squares.index)).encode()
    return squares.encode().translate(bytes.maketrans(old, names[: len(old)].encode())).decode()


def check_rows(
    rows: Rows, alphabet: str, in_words: str, sides: range, noun: str = "board", unit: str = "square"
) -> None:
    """Raises `ValueError`, for a model to report, unless they make a rectangle of these characters."""
    width = len(rows[0]) if rows else 0
    if len(set(map(len, rows))) > 1:
        place, row = next((place, row) for place, row in enumerate(rows, 1) if len(row) != width)
        raise ValueError(f"row {place} has {len(row)} {unit}s, but the first has {width}")
    if len(rows) not in sides or width not in sides:
        allowed = f"{sides[0]} to {sides[-1]}" if len(sides) > 1 else sides[0]
        raise ValueError(f"a {noun} is {allowed} {unit}s each way, not {len(rows)}×{width}")
    if strange := "".join(rows).strip(alphabet):
        raise ValueError(f"a {unit} is {in_words}, not {strange[0]!r}")


class Alphabet:
    """Takes rows into a kernel and out again, as one byte a square: the index of its character here."""

    def __init__(self, characters: str) -> None:
        letters, numbers = characters.encode(), bytes(range(len(characters)))
        self._as_numbers = bytes.maketrans(letters, numbers)
        self._as_letters = bytes.maketrans(numbers, letters)

    def numbers_of(self, rows: Rows) -> bytes:
        return "".join(rows).encode().translate(self._as_numbers)

    def rows_of(self, numbers: bytes, width: int) -> Rows:
        return rows_of(numbers.translate(self._as_letters).decode(), width)
