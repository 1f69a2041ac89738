"""Which namespaces an unqualified name is looked for in."""

import re
from functools import cached_property

from ptrfix.cpp.names.library import Library
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.outline import ScopePath
from ptrfix.memo import Memo, remembered


class Namespaces:
    """The `using namespace` directives of a file and its headers."""

    def __init__(self, includes: Includes, library: Library) -> None:
        self._includes = includes
        self._library = library
        self.memo: Memo = {}

    def used_in(self, path: ScopePath) -> list[ScopePath]:
        return [namespace for where, namespace in self._directives if where == path]

    @remembered
    def levels(self, path: ScopePath, used_locally: tuple[str, ...]) -> list[list[ScopePath]]:
        """The namespaces to search from `path`, in groups of equal rank, innermost first."""
        used = [namespace for where, namespace in self._directives if _within(path, where)]
        used += [self._resolve(each, path, used) for each in used_locally]
        # A used namespace's names appear in the scope that encloses both it and its user.
        outer = (path[:length] for length in range(len(path), -1, -1))
        return [[level, *(each for each in used if _within(each, level))] for level in outer]

    @cached_property
    def _directives(self) -> list[tuple[ScopePath, ScopePath]]:
        """Where each directive stands, and the namespace that it names."""
        found: list[tuple[ScopePath, ScopePath]] = []
        for file in reversed(self._includes.project):
            for where, spelling in file.used_namespaces:
                earlier = [namespace for _, namespace in found]
                found.append((where, self._resolve(spelling, where, earlier)))
        return list(dict.fromkeys(found))

    def _resolve(self, spelling: str, where: ScopePath, used: list[ScopePath]) -> ScopePath:
        written = tuple(re.findall(r"\w+", spelling))
        if not written or self._library.owns(written[0]):
            return written
        for outer in [*(where[:length] for length in range(len(where), 0, -1)), *used]:
            path = (*outer, *written)
            if "::".join(path) in self._library.members:
                return path
            if any(path in file.outline.blocks for file in self._includes.mentioning(written[-1])):
                return path
        return written


def _within(path: ScopePath, outer: ScopePath) -> bool:
    return path[: len(outer)] == outer
