"""A function's control-flow graph, and what can run between two of its steps.

Steps are numbered in the order of the source, and each follows the one before it unless it is a
join. A point is the state after the step with that number.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

ENTRY = 0
_LONG = 200  # steps, from which on a result is worth keeping
# The first and last of some steps that a walk has passed, and the stop that ends them, if any.
_Run: TypeAlias = tuple[int, int, int | None]


class Guard(NamedTuple):
    """What a branch knows: `tested` is true or false, or leads to a label's value or `default`."""

    tested: Node
    outcome: bool | Node


def _always(_: int) -> bool:
    return True


class Marks(NamedTuple):
    """Some steps. `test` is costly, so it is asked only about those that matter."""

    steps: Sequence[int]  # sorted
    test: Callable[[int], bool] = _always  # any other is made for these steps

    def within(self, first: int, last: int) -> Iterator[int]:
        """From the last to the first."""
        index = bisect_right(self.steps, last) - 1
        while index >= 0 and self.steps[index] >= first:
            if self.test(self.steps[index]):
                yield self.steps[index]
            index -= 1

    def has_any(self, first: int, last: int) -> bool:
        return next(self.within(first, last), None) is not None


@dataclass(frozen=True, eq=False)
class Graph:
    nodes: list[Node | None] = field(default_factory=lambda: [None])  # by step
    joins: list[int] = field(default_factory=lambda: [ENTRY])
    sources: dict[int, list[int]] = field(default_factory=lambda: {ENTRY: []})  # of each join
    before: dict[Node, int] = field(default_factory=dict)
    after: dict[Node, int] = field(default_factory=dict)
    acts: list[int] = field(default_factory=list)  # assignments, calls, and ends of objects
    guards: dict[int, Guard] = field(default_factory=dict)
    lambdas: dict[int, Node] = field(default_factory=dict)  # by the step that enters the body
    exits: list[int] = field(default_factory=list)  # of the function itself
    returns: list[Node] = field(default_factory=list)  # the values that it returns
    # Code whose jumps are not understood. With any, every step may follow every other.
    tangles: list[Node] = field(default_factory=list)
    _runs: dict[Hashable, list[_Run]] = field(default_factory=dict)
    _marked: dict[Hashable, list[int]] = field(default_factory=dict)

    def nearest(self, points: Iterable[int], marks: Marks) -> list[int]:
        """The last mark on each path to one of `points`, with ENTRY for a path that has none."""
        if self.tangles:
            return [ENTRY, *marks.within(ENTRY, len(self.nodes))]
        return sorted({stop for _, _, stop in self._walk(points, marks) if stop is not None})

    def passes(self, start: int, end: int, marks: Marks, barriers: Sequence[int]) -> bool:
        """Whether a path from `start` to `end` that crosses none of `barriers` runs a mark."""
        first, last = self._window(start, end)
        if not Marks(marks.steps).has_any(first, last):
            return False
        if self.tangles:
            return marks.has_any(first, last)
        stops = Marks(barriers)
        ranges = ((max(low, first), high) for low, high, _ in self._walk([end], stops, first))
        steps = (step for low, high in ranges for step in self._among(marks, low, min(high, last)))
        met = (point for step in steps for point in self.sources.get(step, [step - 1]))
        # The first mark mostly settles it, which spares the costly test of the others.
        return any(self.leads(start, ends, barriers) for ends in (islice(met, 1), met))

    def is_fresh(self, point: int, signs: Marks, threats: Marks) -> bool:
        """Whether each path to `point` runs one of `signs`, and none of `threats` after it.

        ENTRY may be a sign. Code that no path reaches may stand behind a label in a macro.
        """
        if self.tangles:
            return signs.has_any(ENTRY, ENTRY) and not threats.has_any(ENTRY, len(self.nodes))
        is_reached = False
        for low, high, stop in self._walk([point], signs):
            if low == ENTRY or threats.has_any(low, high):
                return False
            is_reached |= stop is not None
        return is_reached

    def leads(self, start: int, ends: Iterable[int], barriers: Sequence[int] = ()) -> bool:
        """Whether a path that crosses none of `barriers` runs from `start` to one of `ends`."""
        first, _ = self._window(start, start)
        return bool(self.tangles) or any(
            low <= start <= high or stop == start
            for low, high, stop in self._walk(ends, Marks(barriers), first)
        )

    def is_straight(self, first: int, last: int) -> bool:
        """Whether no branch or label lies between two steps."""
        return bisect_right(self.joins, first) == bisect_right(self.joins, last)

    def earliest_after(self, step: int) -> int:
        """The lowest step that can run after `step`."""
        return self._window(step, step)[0]

    def _among(self, marks: Marks, first: int, last: int) -> Iterator[int]:
        """Those of a long stretch are kept, once all have been asked for."""
        if last - first < _LONG or marks.test is _always:
            yield from marks.within(first, last)
        elif (key := (marks.test, first, last)) in self._marked:
            yield from self._marked[key]
        else:
            found = []
            for step in marks.within(first, last):
                found.append(step)
                yield step
            self._marked[key] = found

    def _walk(
        self, points: Iterable[int], stops: Marks, first: int = ENTRY, *, recalls: bool = True
    ) -> Iterator[_Run]:
        """Go backwards."""
        pending = list(points)
        entered: set[int] = set()
        while pending:
            point = pending.pop()
            if point < first:
                continue
            join = self.joins[bisect_right(self.joins, point) - 1]
            stop = next(stops.within(join, point), None)
            if stop is not None:
                yield stop + 1, point, stop
                continue
            yield join, point, ENTRY if join == ENTRY else None
            if join in entered:
                continue
            entered.add(join)
            if recalls and join in self._long_loops:
                yield from self._runs_before(join, stops, first)
            else:
                pending += self.sources[join]

    def _runs_before(self, head: int, stops: Marks, first: int) -> list[_Run]:
        """Each case of a `switch` in a loop comes after all the others, so this is kept."""
        key = head, first, tuple(stops.steps) if stops.test is _always else stops.test
        if key not in self._runs:
            runs = self._walk(self.sources[head], stops, first, recalls=False)
            self._runs[key] = _merged(runs)
        return self._runs[key]

    def _window(self, start: int, end: int) -> tuple[int, int]:
        """The steps that can run between two points: those in between, and in loops around them."""
        if self.tangles:
            return ENTRY, len(self.nodes)
        first, last = min(start, end), max(start, end)
        starts, ends = self._loops
        if (index := bisect_left(ends, first)) < len(ends):
            first = min(first, starts[index])
        if (index := bisect_right(starts, last) - 1) >= 0:
            last = max(last, ends[index])
        return first, last

    @cached_property
    def _long_loops(self) -> set[int]:
        """Their first steps."""
        return {start for start, end in zip(*self._loops, strict=True) if end - start > _LONG}

    @cached_property
    def _loops(self) -> tuple[list[int], list[int]]:
        """The first and last steps of the stretches that backward edges span."""
        starts: list[int] = []
        ends: list[int] = []
        for join in self.joins:
            if (latest := max(self.sources[join], default=-1)) < join:
                continue
            if ends and join <= ends[-1]:
                ends[-1] = max(ends[-1], latest)
            else:
                starts.append(join)
                ends.append(latest)
        return starts, ends


def _merged(runs: Iterable[_Run]) -> list[_Run]:
    found: list[_Run] = []
    for low, high, stop in sorted(runs, key=lambda run: (run[0], run[2] is None)):
        if found and stop is None and low <= found[-1][1] + 1:
            low, earlier_high, stop = found.pop()
            high = max(high, earlier_high)
        found.append((low, high, stop))
    return found
