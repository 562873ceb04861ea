"""A slow reference solver that extends a path one step at a time. It shares no code with the game."""


def solutions(height, width, numbers, walls):
    """Return an iterator over every path, each a tuple of cells."""
    cells = {(row, column) for row in range(height) for column in range(width)}
    shut = {frozenset(wall) for wall in walls}
    near = {
        (r, c): [
            other
            for other in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))
            if other in cells and frozenset([(r, c), other]) not in shut
        ]
        for r, c in cells
    }

    def hopeless(head, left):
        """Return whether some square is out of reach, or is a dead end without the last number."""
        reached, waiting = set(), [head]
        while waiting:
            for cell in near[waiting.pop()]:
                if cell in left and cell not in reached:
                    ways = [other for other in near[cell] if other in left or other == head]
                    if len(ways) < 2 and cell != numbers[-1]:
                        return True
                    reached.add(cell)
                    if cell != numbers[-1]:
                        waiting.append(cell)
        return reached != left

    def walk(path, left, met):
        if met == len(numbers):
            if not left:
                yield path
        elif not hopeless(path[-1], left):
            for cell in near[path[-1]]:
                if cell in left and (cell == numbers[met] or cell not in numbers):
                    yield from walk((*path, cell), left - {cell}, met + (cell == numbers[met]))

    return walk((numbers[0],), cells - {numbers[0]}, 1)
