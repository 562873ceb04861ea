"""Boards that are written as rows of ASCII characters, with the top row first."""

Rows = tuple[str, ...]


def rows_of(text: str, width: int) -> Rows:
    """Split `text` into rows of `width` characters.

    Example:
        >>> rows_of("abcdef", 3)
        ('abc', 'def')
    """
    return tuple([text[start : start + width] for start in range(0, len(text), width)])


def renamed(squares: str, names: str, kept: str = "") -> str:
    """Rename characters in order of first appearance, so that boards that differ only in names are equal.

    Parameters:
        squares: The board as one string.
        names: The new characters, in the order in which they are given out.
        kept: Characters that are not renamed, such as the blank.

    Example:
        >>> renamed("zz.xz", "ABC", kept=".")
        'AA.BA'
    """
    old = "".join(sorted(set(squares).difference(kept), key=squares.index)).encode()
    return squares.encode().translate(bytes.maketrans(old, names[: len(old)].encode())).decode()


def check_rows(
    rows: Rows, alphabet: str, in_words: str, sides: range, noun: str = "board", unit: str = "square"
) -> None:
    """Check that `rows` form a rectangle of an allowed size, and hold only allowed characters.

    Parameters:
        rows: The board.
        alphabet: The allowed characters.
        in_words: How a message describes those characters.
        sides: The allowed heights and widths.
        noun: What a message calls the board.
        unit: What a message calls one square.

    Raises:
        ValueError: They do not. The message is worded for a model's validator.

    Example:
        >>> check_rows(("#.", ".x"), "#.", "'#' or '.'", range(2, 10))
        Traceback (most recent call last):
        ValueError: a square is '#' or '.', not 'x'
    """
    width = len(rows[0]) if rows else 0
    if len(set(map(len, rows))) > 1:
        place, row = next((place, row) for place, row in enumerate(rows, 1) if len(row) != width)
        raise ValueError(f"row {place} has {len(row)} {unit}s, but the first has {width}")
    if len(rows) not in sides or width not in sides:
        allowed = f"{sides[0]} to {sides[-1]}" if len(sides) > 1 else sides[0]
        raise ValueError(f"a {noun} is {allowed} {unit}s each way, not {len(rows)}×{width}")
    if invalid := "".join(rows).strip(alphabet):
        raise ValueError(f"a {unit} is {in_words}, not {invalid[0]!r}")


class Alphabet:
    """Converts rows to bytes for a kernel, and back. A square's byte is its index in `characters`.

    Example:
        >>> alphabet = Alphabet(".#")
        >>> list(alphabet.numbers_of((".#", "#.")))
        [0, 1, 1, 0]
        >>> alphabet.rows_of(bytes([0, 1, 1, 0]), 2)
        ('.#', '#.')
    """

    def __init__(self, characters: str) -> None:
        letters, numbers = characters.encode(), bytes(range(len(characters)))
        self._as_numbers = bytes.maketrans(letters, numbers)
        self._as_letters = bytes.maketrans(numbers, letters)

    def numbers_of(self, rows: Rows) -> bytes:
        """Return one byte for each square of `rows`, in reading order."""
        return "".join(rows).encode().translate(self._as_numbers)

    def rows_of(self, numbers: bytes, width: int) -> Rows:
        """Return the rows, each of `width` squares, that `numbers` encode."""
        return rows_of(numbers.translate(self._as_letters).decode(), width)
