"""Whether a pointer type in address space 0 is written without that number."""

import re

from ptrfix.cpp.names.library import Library
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing.syntax import compact
from ptrfix.cpp.text.includes import Includes
from ptrfix.memo import remembered
from ptrfix.rules.snippets import Snippet


def may_omit_space(view: View, space: Snippet) -> bool:
    """A name or a comment says something, so only a bare 0 goes."""
    if node := space.node:
        start = node.prev_sibling.end_byte if node.prev_sibling else node.start_byte
        end = node.next_sibling.start_byte if node.next_sibling else node.end_byte
        if compact(node).rstrip("uU") != "0" or b"/" in view.source[start:end]:
            return False
    return not _writes_zero(view.symbols.includes, view.symbols.library)


@remembered
def _writes_zero(includes: Includes, library: Library) -> bool:
    """The file's habit. Only calls that take a context count, since the others are rewritten."""
    code = includes.main.masked.decode("latin-1")
    written = library.pattern("writes-zero").findall(code)
    count = sum(_is_context(each, includes, library) for each in written)
    return count > 0 and count > len(library.pattern("omits-zero").findall(code))


def _is_context(argument: str, includes: Includes, library: Library) -> bool:
    if library.pattern("gives-context", "{}$").search(argument):
        return True
    name = re.split(r"\W", argument)[-1]
    classes = "|".join(each.rpartition("::")[2] for each in library.lists["context"])
    declares = re.compile(rf"(?:{classes})[\s&*>]+{name}\b".encode("latin-1"))
    return bool(name) and any(declares.search(each.source) for each in includes.mentioning(name))
