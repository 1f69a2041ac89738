"""What is reported about a site."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from ptrfix.cpp.text.lexing import is_plainly_called, is_plainly_comment, word_offsets


class Status(StrEnum):
    FIXABLE = "fixable"
    UNSAFE = "unsafe"
    MANUAL = "manual"
    KEPT = "kept"


class TextEdit(NamedTuple):
    start: tuple[int, int]  # line and column
    end: tuple[int, int]
    text: str


class RootCause(NamedTuple):
    """What keeps a pointee from being known."""

    text: str
    path: str
    line: int
    fact: str  # the key under which the user can state it, if there is one


class Exit(NamedTuple):
    """A function, member or macro through which a value gets out of its function."""

    name: str
    is_callee: bool = False  # then only its definition sees the value

    def may_lead_into(self, source: bytes) -> bool:
        """A test of the raw text, which spares reading the files that only call a callee."""
        word = self.name.encode()
        return any(
            not (self.is_callee and is_plainly_called(source, at, at + len(word)))
            for at in word_offsets(source, word)
            if not is_plainly_comment(source, at)
        )


ANYWHERE = Exit("")


class Finding(NamedTuple):
    rule: str
    path: str
    offset: int  # of the API's name, in the file as it was read
    length: int
    line: int
    column: int  # in characters
    function: str | None
    status: Status
    message: str
    source_line: str
    replacement: str | None = None
    edits: tuple[
        TextEdit, ...
    ] = ()  # this site's alone, where they apply to the file as it was read
    applied: bool = False
    class_unproved: bool = False  # the only doubt about an unsafe fix
    cause: RootCause | None = None
    comment: tuple[int, str] | None = None  # line and text of one over the cast that went
    exits: frozenset[Exit] = frozenset()  # of a value whose pointee the fix removes

    def with_paths(self, name_of: Callable[[str], str]) -> "Finding":
        cause = self.cause and self.cause._replace(path=name_of(self.cause.path))
        return self._replace(path=name_of(self.path), cause=cause)

    @property
    def is_left_to_a_person(self) -> bool:
        return self.status in (Status.UNSAFE, Status.MANUAL) and not self.applied
