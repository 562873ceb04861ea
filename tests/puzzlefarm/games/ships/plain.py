"""A slow reference implementation of Ships that shares nothing with the kernels."""

from collections import Counter

AROUND = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)]


def placements(puzzle, length):
    """Each placement is a ship's squares with their symbols."""
    height, width = len(puzzle.rows), len(puzzle.cols)
    ways = [(0, 1, "o")] if length == 1 else [(0, 1, "<>"), (1, 0, "^v")]
    for down, right, ends in ways:
        symbols = ends[0] + "+" * (length - 2) + ends[1:]
        for row in range(height - down * (length - 1)):
            for column in range(width - right * (length - 1)):
                ship = {(row + down * n, column + right * n): symbol for n, symbol in enumerate(symbols)}
                if all(puzzle.given[r][c] in (".", "#", symbol) for (r, c), symbol in ship.items()):
                    yield ship


def solutions(puzzle):
    """Return every grid that fits, sorted."""
    height, width = len(puzzle.rows), len(puzzle.cols)
    given = {(r, c) for r in range(height) for c in range(width) if puzzle.given[r][c] not in ".~"}
    wanted = Counter({("row", r): n for r, n in enumerate(puzzle.rows)})
    wanted.update({("column", c): n for c, n in enumerate(puzzle.cols)})
    options = []
    for length in set(puzzle.fleet):
        for ship in placements(puzzle, length):
            near = {(r + down, c + right) for r, c in ship for down, right in AROUND}
            lines = Counter([("row", r) for r, _ in ship] + [("column", c) for _, c in ship])
            if not given & near - set(ship):
                options.append((set(ship), near, lines.items()))
    grids = []

    def lay(fleet, options, taken, lacking):
        if not fleet:
            if given <= taken and not any(lacking.values()):
                rows = ("".join("~#"[(r, c) in taken] for c in range(width)) for r in range(height))
                grids.append(tuple(rows))
            return
        options = [one for one in options if len(one[0]) in fleet and all(lacking[a] >= n for a, n in one[2])]
        room = set().union(*(ship for ship, _, _ in options))
        lines_room = Counter([("row", r) for r, _ in room] + [("column", c) for _, c in room])
        if not given <= taken | room or any(lines_room[line] < n for line, n in lacking.items()):
            return
        for index, (ship, near, lines) in enumerate(options):
            if len(ship) == fleet[0]:
                # Ships of one length are interchangeable, so they are laid in the order of the list.
                rest = [one for n, one in enumerate(options) if n > index or len(one[0]) < len(ship)]
                rest = [one for one in rest if near.isdisjoint(one[0])]
                lay(fleet[1:], rest, taken | ship, lacking - Counter(dict(lines)))

    lay(sorted(puzzle.fleet, reverse=True), options, set(), wanted)
    return sorted(grids)


def basics_finish(puzzle):
    """Whether full lines, forced lines, water round ships and ship ends decide every square."""
    height, width = len(puzzle.rows), len(puzzle.cols)
    board = {(r, c): puzzle.given[r][c] for r in range(height) for c in range(width)}
    known = {cell: symbol != "~" for cell, symbol in board.items() if symbol != "."}
    lines = [([(r, c) for c in range(width)], n) for r, n in enumerate(puzzle.rows)]
    lines += [([(r, c) for r in range(height)], n) for c, n in enumerate(puzzle.cols)]
    goes_on = {"o": None, "<": (0, 1), ">": (0, -1), "^": (1, 0), "v": (-1, 0)}
    while True:
        new = {}
        for cells, count in lines:
            ships, unknown = sum(known.get(cell, 0) for cell in cells), [c for c in cells if c not in known]
            if count in (ships, ships + len(unknown)):
                new |= dict.fromkeys(unknown, count > ships)
        for r, c in [cell for cell in known if known[cell]]:
            for down, right in AROUND:
                cell = r + down, c + right
                if (down and right) or board[r, c] in goes_on:
                    new[cell] = goes_on.get(board[r, c]) == (down, right) or cell == (r, c)
                elif board[r, c] == "+" and not known.get(cell, cell in board):
                    new[r + right, c + down] = new[r - right, c - down] = True
        new = {cell: value for cell, value in new.items() if cell in board and cell not in known}
        if not new:
            return len(known) == len(board)
        known |= new
