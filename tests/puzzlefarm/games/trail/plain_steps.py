"""Checks a step from the links at the cells that it names. It shares no code with the game."""


def link(one, other):
    return min(one, other), max(one, other)


class View:
    """What a player knows who looks only at the links of `cells`, and sees which squares are full."""

    def __init__(self, puzzle, laid, ruled_out, cells):
        self.numbers, self.cells = list(puzzle.numbers), set(cells)
        self.squares = {(row, column) for row in range(puzzle.height) for column in range(puzzle.width)}
        pairs = {
            ((r, c), to) for r, c in self.squares for to in ((r + 1, c), (r, c + 1)) if to in self.squares
        }
        self.laid = laid
        full = {cell for cell in self.squares if self.lacks(cell) <= 0}
        seen = {one for one in pairs if self.cells.intersection(one)}
        closed = {one for one in seen if one in ruled_out or full.intersection(one)}
        self.laid = laid & seen
        self.open = pairs - set(puzzle.walls) - closed - self.laid

    @staticmethod
    def near(cell, links):
        r, c = cell
        return [to for to in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)) if link(cell, to) in links]

    def lacks(self, cell):
        return 2 - (cell in (self.numbers[0], self.numbers[-1])) - len(self.near(cell, self.laid))

    def reach(self, start, links, stops=()):
        """Return the cells reached from `start`. The search goes no further from any other of `stops`."""
        reached, waiting = {start}, [start]
        while waiting:
            fresh = set(self.near(waiting.pop(), links)) - reached
            reached |= fresh
            waiting += fresh.difference(stops)
        return reached

    def numbers_met(self, cell):
        """Return the numbers that laid links lead to from `cell`, from 0, with no other number between."""
        met = self.reach(cell, self.laid, self.numbers) - {cell}
        return {self.numbers.index(one) for one in met if one in self.numbers}

    def belongs_to(self, cell):
        return {self.numbers.index(cell)} if cell in self.numbers else self.numbers_met(cell)

    def legs_through(self, cell):
        """Return the legs that could run through the area of a cell that has no number attached."""
        attached = {one for one in self.squares if self.belongs_to(one)}
        gates = self.reach(cell, self.open | self.laid, attached) & attached
        met = set().union(*map(self.belongs_to, gates))
        return {one for one in met if one + 1 in met and one + 1 not in self.numbers_met(self.numbers[one])}

    def has_dead_end(self):
        return any(len(self.near(cell, self.open)) < self.lacks(cell) for cell in self.cells)

    def has_loop(self):
        return any(to in self.reach(cell, self.laid - {(cell, to)}) for cell, to in self.laid)

    def is_out_of_order(self):
        return any(abs(n - met) != 1 for n, cell in enumerate(self.numbers) for met in self.numbers_met(cell))

    def is_cut_off(self):
        if self.reach(self.numbers[0], self.open | self.laid) != self.squares:
            return True
        return any(not self.belongs_to(cell) and not self.legs_through(cell) for cell in self.cells)

    def has_no_route(self, number, other):
        others = {cell for cell in self.squares if self.belongs_to(cell) - {number - 1, other - 1}}
        others -= {self.numbers[number - 1], self.numbers[other - 1]}
        return self.numbers[other - 1] not in self.reach(
            self.numbers[number - 1], self.open | self.laid, others
        )

    def has_bad_parity(self):
        is_shut = all(set(self.near(cell, self.open)) <= self.cells for cell in self.cells)
        return is_shut and sum((-1) ** sum(cell) * self.lacks(cell) for cell in self.cells) != 0

    def breaks(self, rule):
        tests = {"loop": self.has_loop, "order": self.is_out_of_order, "cut-off": self.is_cut_off}
        tests |= dict.fromkeys(("dead-end", "corner", "corridor", "one-way"), self.has_dead_end)
        return (tests | {"parity": self.has_bad_parity})[rule]()


def after(step, laid, ruled_out):
    """Return the laid and the ruled-out links after a step."""
    laid = laid | {(move.cell, move.to) for move in step.moves if move.kind == "link"}
    return laid, ruled_out | {(move.cell, move.to) for move in step.moves if move.kind == "limit"}


def follows(puzzle, step, laid, ruled_out):
    """Return whether each move is undecided, and its opposite breaks the step's own rule."""
    if not step.moves:
        view, outcome = View(puzzle, laid, ruled_out, step.cells), step.reason.values["outcome"]
        return view.has_no_route(**outcome.values) if step.rule == "no-route" else view.breaks(step.rule)
    return all(_move_follows(puzzle, step, move, laid, ruled_out) for move in step.moves)


def _move_follows(puzzle, step, move, laid, ruled_out):
    pair = move.cell, move.to
    if pair not in View(puzzle, laid, ruled_out, pair).open or move.value != (move.kind == "link"):
        return False
    if step.rule == "reveal":
        return True
    view = View(puzzle, laid, ruled_out, step.cells)
    if step.rule == "pocket":
        inner, gate = sorted(pair, key=lambda cell: bool(view.belongs_to(cell)))
        number = step.reason.values["number"] - 1
        is_entry = view.belongs_to(gate) == {number} and not view.belongs_to(inner)
        return is_entry and move.kind == "limit" and not view.legs_through(inner) & {number - 1, number}
    opposite = (laid, ruled_out | {pair}) if move.kind == "link" else (laid | {pair}, ruled_out)
    if step.chain:
        return after(step.chain[0], laid, ruled_out) == opposite and _chain_holds(puzzle, step, *opposite)
    view.open.discard(pair)
    view.laid |= {pair} if move.kind == "limit" else set()
    return view.breaks(step.rule)


def _chain_holds(puzzle, step, laid, ruled_out):
    for one in step.chain[1:]:
        if not (set(one.cells) <= set(step.cells) and follows(puzzle, one, laid, ruled_out)):
            return False
        laid, ruled_out = after(one, laid, ruled_out)
    return not step.chain[-1].moves
