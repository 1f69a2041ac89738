"""The macros of all files by name alone, and the words that they may paste together."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.cpp.text.lexing import DEFINED_NAME
from ptrfix.memo import Memo, remembered

_PASTED = re.compile(rb"\w+(?:[\s\\]*##[\s\\]*\w+)+")
_SELECTED = re.compile(rb"(?:\.|->)\s*(\w+)\b(?!\s*\()")
_COUNTERS = (b"__LINE__", b"__COUNTER__")


class Pieces(NamedTuple):
    starts: set[bytes]
    ends: set[bytes]


def pieces_of(words: Sequence[str]) -> Pieces:
    wholes = [each.encode("latin-1", "replace") for each in words]
    cuts = [(whole[:at], whole[at:]) for whole in wholes for at in range(1, len(whole))]
    counters = _COUNTERS if any(each[-1:].isdigit() for each in wholes) else ()
    return Pieces({start for start, _ in cuts}, {*(end for _, end in cuts), *counters})


@dataclass(frozen=True, eq=False)
class Macros:
    files: Sequence[SourceFile]
    memo: Memo = field(default_factory=dict)

    @cached_property
    def homes(self) -> dict[bytes, list[SourceFile]]:
        """The files that define each name."""
        found: dict[bytes, list[SourceFile]] = {}
        for file in self.files:
            for name in set(DEFINED_NAME.findall(file.source)):
                found.setdefault(name, []).append(file)
        return found

    @cached_property
    def names(self) -> frozenset[bytes]:
        return frozenset(self.homes)

    @remembered
    def may_reach(self, name: str, file: SourceFile) -> bool:
        """Whether a definition may hold in a file that does not include it."""
        word, own = name.encode(), PurePath(file.path).name
        for home in self.homes.get(word, ()) if name.isupper() else ():
            last = home.definitions.get(word, [])[-1:]
            is_exported = any(each.body for each in last) and not SOURCE_FILE.search(home.path)
            if is_exported or any(each.endswith(own) for each in home.includes):
                return True
        return False

    @remembered
    def may_select(self, name: bytes) -> bool:
        """Whether a definition selects a member by one of its parameters."""
        return any(
            not parameters.isdisjoint(_SELECTED.findall(text))
            for file in self.homes[name]
            for _, parameters, text in _bodies(file, name)
        )

    def pasting(self, words: Sequence[str]) -> list[str]:
        """The macros that could make one of the words, given any arguments."""
        return list(dict.fromkeys(name for word in words for name in self._pasting(word)))

    @remembered
    def _pasting(self, word: str) -> list[str]:
        return [name for name, made in self._pastings if made.fullmatch(word)]

    def can_supply(self, present: Set[bytes], pieces: Pieces) -> bool:
        """Whether code with these words has a start and an end to paste together."""
        in_reach = [present, *map(self._brought, self.names & present)]
        return all(any(not one.isdisjoint(each) for each in in_reach) for one in pieces)

    def may_bring(self, present: Set[bytes], word: str) -> bool:
        """Whether the macros among these words may expand to the word."""
        used = self.names & present
        wanted = {word.encode("latin-1", "replace"), *map(str.encode, self.pasting([word]))}
        return any(not wanted.isdisjoint(each) for each in (used, *map(self._brought, used)))

    @remembered
    def _brought(self, macro: bytes) -> set[bytes]:
        """The words of its definitions, and of the macros that those use."""
        words: set[bytes] = set()
        pending = [macro]
        for name in pending:
            for file in self.homes[name]:
                for _, parameters, body in _bodies(file, name):
                    new = set(re.findall(rb"\w+", body)) - parameters - words
                    words |= new
                    pending += new & self.names
        return words

    @cached_property
    def _pastings(self) -> list[tuple[str, re.Pattern[str]]]:
        """Each macro that pastes words together, with the words that it can make."""
        found = []
        for file in (each for each in self.files if each.mentions("##")):
            for name, parameters, body in _bodies(file, *file.definitions):
                for chain in _PASTED.findall(body) if b"##" in body else ():
                    parts = re.findall(rb"\w+", chain)
                    made = b"".join(rb"\w*" if each in parameters else each for each in parts)
                    found.append((name.decode(), re.compile(made.decode())))
        return found


def _bodies(file: SourceFile, *names: bytes) -> Iterator[tuple[bytes, set[bytes], bytes]]:
    """The name, the parameters and the text of each definition."""
    for name in names:
        for each in file.definitions.get(name, ()):
            if each.body is not None:
                yield name, set(each.parameters or ()), each.text
