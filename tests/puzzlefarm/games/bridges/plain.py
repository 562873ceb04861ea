"""Bridges from its rules alone, in slow and plain Python. It shares nothing with the game's code."""

from itertools import combinations


class Board:
    def __init__(self, grid):
        self.numbers = {(r, c): int(s) for r, row in enumerate(grid) for c, s in enumerate(row) if s != "."}
        self.water = {}
        for a, b in combinations(self.numbers, 2):
            if a[0] == b[0] or a[1] == b[1]:
                line = {(r, c) for r in range(a[0], b[0] + 1) for c in range(a[1], b[1] + 1)} - {a, b}
                if line.isdisjoint(self.numbers):
                    self.water[a, b] = line
        self.spans = list(self.water)
        self.at = {island: [span for span in self.spans if island in span] for island in self.numbers}
        self.crossed = {
            span: [other for other in self.spans if other != span and water & self.water[other]]
            for span, water in self.water.items()
        }

    def group(self, start, spans):
        reached = [start]
        for island in reached:
            reached += [
                end for span in self.at[island] if span in spans for end in span if end not in reached
            ]
        return reached

    def joins_all(self, spans):
        return len(self.group(min(self.numbers), spans)) == len(self.numbers)

    def is_solution(self, bridges):
        counts = {(a, b): count for a, b, count in bridges}
        return (
            all(span in self.water and count in (1, 2) for span, count in counts.items())
            and not any(other in counts for span in counts for other in self.crossed[span])
            and all(sum(counts.get(s, 0) for s in self.at[i]) == n for i, n in self.numbers.items())
            and self.joins_all(counts)
        )

    def solutions(self):
        """Each solution is a sorted tuple of bridges."""
        room = {island: 2 * len(spans) for island, spans in self.at.items()}
        return self._completions({}, dict(self.numbers), room)

    def _completions(self, counts, lacking, room):
        """`room` is how many bridges an island could still get on the spans that have no count yet."""
        if len(counts) == len(self.spans):
            bridges = tuple((*span, count) for span, count in counts.items() if count)
            if self.is_solution(bridges):
                yield bridges
            return
        a, b = span = self.spans[len(counts)]
        room = room | {a: room[a] - 2, b: room[b] - 2}
        least = max(0, lacking[a] - room[a], lacking[b] - room[b])
        most = 0 if any(map(counts.get, self.crossed[span])) else min(2, lacking[a], lacking[b])
        for count in range(least, most + 1):
            left = lacking | {a: lacking[a] - count, b: lacking[b] - count}
            yield from self._completions(counts | {span: count}, left, room)

    def tier(self):
        """For a puzzle with a solution: "easy", "medium", or "beyond" if it takes more than connectivity."""
        options = {span: [0, 1, 2] for span in self.spans}
        for name, rules in (("easy", [self._counts]), ("medium", [self._counts, self._connects])):
            before = None
            while options != before:
                before = dict(options)
                for span, counts in before.items():
                    if len(counts) > 1:
                        options[span] = [n for n in counts if all(rule(options, span, n) for rule in rules)]
            if all(len(counts) == 1 for counts in options.values()):
                return name
        return "beyond"

    def _counts(self, options, span, count):
        for island in span:
            others = [options[other] for other in self.at[island] if other != span]
            if not sum(map(min, others)) <= self.numbers[island] - count <= sum(map(max, others)):
                return False
        return not (count and any(min(options[other]) for other in self.crossed[span]))

    def _connects(self, options, span, count):
        if not count:
            return self.joins_all({other for other in self.spans if other != span and max(options[other])})
        built = {other: min(counts) for other, counts in options.items() if min(counts)} | {span: count}
        group = self.group(span[0], built)
        complete = all(sum(built.get(s, 0) for s in self.at[i]) == self.numbers[i] for i in group)
        return not complete or len(group) == len(self.numbers)
