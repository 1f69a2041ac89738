"""What the text alone shows about the writes to a name, which spares parsing most of its uses."""

import re
from itertools import islice

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.index.project import Index, statement_before
from ptrfix.memo import lasting

_MAX_RARE_ASSIGNMENTS = 8
_SELECTORS = (b".", b"->")
ASSIGNS = re.compile(rb"(?:\[[^\]]*\])?\s*[-+|&]?=(?!=)")
# A word before `->` is only read, and one before a name is a type.
_AFTER_NO_WRITE = re.compile(rb"\s*(?:->|::|[!=]=|\?)|\s+[A-Za-z]\w*\s*[;=,()]")
_AFTER_WRITE_IN_C = re.compile(rb"[\s)]*(?:[.[#\\]|\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))")
_BEFORE_WRITE_IN_C = re.compile(
    rb"(?<!&)&(?!&)|\+\+|--|(?:\b[A-Z_\d]+|_[A-Z]{3,}|\bswap|\b_*asm\w*)\s*\(|\b[A-Z_]{2,}\s+\w"
)
_ENDS_HEAD = re.compile(rb"[^;{}]*\)\s*[{\w]")
_STARTS_PLAIN_HEAD = re.compile(rb"[\s}]*(?:else\s+)?(?:if|for|while|switch)\b")


@lasting
def is_often_assigned(project: Index, member: str) -> bool:
    """In any class. A width or a count has many writers, and they would prove nothing."""
    word = member.encode("latin-1", "replace")
    assignments = (
        at
        for file in project.mentioning(member)
        for at in word_offsets(file.masked, word)
        if file.masked.endswith(_SELECTORS, 0, at) and ASSIGNS.match(file.masked, at + len(word))
    )
    return next(islice(assignments, _MAX_RARE_ASSIGNMENTS, None), None) is not None


def may_be_write(is_member: bool, file: SourceFile, start: int, end: int) -> bool:
    code = file.masked
    is_selected = code.endswith(_SELECTORS, 0, start)
    if file.is_c and is_selected:
        return _may_be_write_in_c(statement_before(file, start), code, end)
    if file.is_c and is_member and not _may_select(code, start, end):
        return False
    is_called = is_selected and code.startswith(b"(", end)
    return not is_called and _AFTER_NO_WRITE.match(code, end) is None


def _may_be_write_in_c(before: bytes, code: bytes, end: int) -> bool:
    """C has no references, only macros that may be out of sight."""
    if _AFTER_WRITE_IN_C.match(code, end) or _BEFORE_WRITE_IN_C.search(before):
        return True
    is_in_head = _ENDS_HEAD.match(code, end) is not None
    return is_in_head and not _STARTS_PLAIN_HEAD.match(before.rpartition(b"{")[2])


def _may_select(code: bytes, start: int, end: int) -> bool:
    """With a space after the `.` or `->`, or as in GNU's `{name: value}`."""
    before = code[max(0, start - 200) : start].rstrip()
    return before.endswith(_SELECTORS) or code[end : end + 200].lstrip().startswith(b":")
