"""Enumerations and their enumerators, which are found by their text and not by name lookup."""

import re

from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.includes import Includes
from ptrfix.cpp.outline import Block
from ptrfix.memo import remembered

_ENUMERATORS = re.compile(rb"\benum\b[^;{}()]*\{([^{}]*)\}")
_TYPE_KEYWORD = rb"\b(enum(?:\s+class|\s+struct)?|class|struct|union|namespace|using)\s+"


@remembered
def is_enum(includes: Includes, name: str) -> bool:
    """Whether the name is that of an enumeration, and of no other scope."""
    declares = re.compile(_TYPE_KEYWORD + re.escape(name.encode()) + rb"\b")
    files = includes.mentioning(name)
    keywords = {keyword[:4] for file in files for keyword in declares.findall(file.masked)}
    return keywords == {b"enum"}


def is_enumerator(includes: Includes, name: str) -> bool:
    return any(enumerating(file, name) for file in includes.mentioning(name))


@remembered
def enumerating(file: SourceFile, name: str) -> list[tuple[Block, int]]:
    """The scope and offset of each enumeration, outside functions, that has such an enumerator."""
    declares = re.compile(rb"(?:^|,)\s*%s\b" % re.escape(name.encode()))
    starts = (e.start() for e in _ENUMERATORS.finditer(file.outline.code) if declares.search(e[1]))
    places = ((file.outline.block_at(each), each) for each in starts)
    return [(block, at) for (block, is_in_function), at in places if not is_in_function]
