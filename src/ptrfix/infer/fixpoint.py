"""Solve equations that may refer to themselves, as those of a loop do."""

from collections.abc import Callable, Hashable
from itertools import islice
from typing import Generic, TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Answer = TypeVar("_Answer")
_MAX_ROUNDS = 5
_MAX_STEPS = 60_000
_MAX_DEPTH = 400


class TooInvolvedError(Exception):
    """A question takes more steps than any in real code."""


class Fixpoint(Generic[_Key, _Answer]):
    """A cycle first assumes `hope`, then what `narrow` makes of the answers, until that holds.

    `narrow` gets the assumption and the answer, and gives None if the answer bears it out.
    """

    def __init__(
        self,
        compute: Callable[[_Key], _Answer],
        narrow: Callable[[_Answer, _Answer], "tuple[_Answer] | None"],
        hope: _Answer,
        failure: _Answer,
    ) -> None:
        self._compute, self._narrow = compute, narrow
        self._hope, self._failure = hope, failure
        self._done: dict[_Key, _Answer] = {}
        self._assumed: dict[_Key, _Answer] = {}
        self._provisional: dict[_Key, tuple[_Answer, set[_Key]]] = {}
        self._relied_on: set[_Key] = set()
        self._steps = 0

    def __call__(self, key: _Key) -> _Answer:
        if key in self._done:
            return self._done[key]
        if key in self._assumed:
            self._relied_on.add(key)
            return self._assumed[key]
        if key in self._provisional:
            answer, relied_on = self._provisional[key]
            self._relied_on |= relied_on
            return answer
        if self._assumed:
            return self._solve(key)
        self._steps = 0
        try:
            return self._solve(key)
        finally:
            self._assumed.clear()
            self._provisional.clear()
            self._relied_on = set()

    def or_failure(self, key: _Key) -> _Answer:
        """For a question whose failure is a sound answer, however involved it is."""
        if self._assumed:
            return self(key)
        try:
            return self(key)
        except TooInvolvedError:
            return self._failure

    def _solve(self, key: _Key) -> _Answer:
        self._steps += 1
        if self._steps > _MAX_STEPS or len(self._assumed) > _MAX_DEPTH:
            raise TooInvolvedError
        outer, self._relied_on = self._relied_on, set()
        self._assumed[key] = self._hope
        inner: list[_Key] = []
        answer = self._failure
        for _ in range(_MAX_ROUNDS):
            start = len(self._provisional)
            found = self._compute(key)
            inner = list(islice(reversed(self._provisional), len(self._provisional) - start))
            is_cycle = key in self._relied_on
            self._relied_on.discard(key)
            narrowed = self._narrow(self._assumed[key], found) if is_cycle else None
            if narrowed is None:
                answer = found
                break
            self._assumed[key] = narrowed[0]
            for each in inner:
                del self._provisional[each]
            inner = []
        del self._assumed[key]
        # What leaned on this assumption now leans on whatever this answer does.
        for each in (each for each in inner if key in self._provisional[each][1]):
            result, relied_on = self._provisional[each]
            self._provisional[each] = result, relied_on - {key} | self._relied_on
        if not self._relied_on:
            self._done |= {
                e: self._provisional.pop(e)[0] for e in inner if not self._provisional[e][1]
            }
        # What fails under a hopeful assumption fails under any.
        if self._relied_on and answer != self._failure:
            self._provisional[key] = answer, self._relied_on
            self._relied_on = outer | self._relied_on
        else:
            self._done[key] = answer
            self._relied_on = outer | self._relied_on if inner else outer
        return answer
