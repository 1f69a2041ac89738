"""Whether a file can take code that was found on the other side of a shim between C and C++."""

import re

from ptrfix.cpp.bodies import Body
from ptrfix.cpp.lexing import NAME, mask

# A call of a member is a method's: one through a function pointer is never repeated.
_CPP_SYNTAX = re.compile(
    rb"::|\w\s*<[\w\s,*&]+>\s*[({]|(?:\.|->)\s*\w+\s*\("
    rb"|\b(?:u?int\d+_t|size_t|unsigned|int|long)\s*[({]"
)
_ARRAY_LITERAL = re.compile(rb"\]\s*\)\s*\{")  # `(T[]){a, b}`, which GCC rejects in C++
_CPP_WORDS = frozenset({"nullptr", "true", "false", "bool"})  # C has them only by a header


def can_compile(text: str, body: Body) -> bool:
    """For text that is new to the body."""
    file, library = body.unit.file, body.view.symbols.library
    code = mask(text.encode(errors="surrogateescape"))
    words = {each.decode() for each in NAME.findall(code)}
    conversions = library.lists["conversions"]
    converts = not words.isdisjoint(conversions)
    if converts and not any(map(file.mentions, conversions)):
        return False  # the file may include only the C API
    if not file.is_c and _ARRAY_LITERAL.search(code) and not _ARRAY_LITERAL.search(file.masked):
        return False
    is_c_api = converts or any(e.startswith(library.habits.function_prefixes) for e in words)
    if not (file.is_c or (is_c_api and file.may_be_c)):
        return True
    has_words = all(map(file.mentions, words & _CPP_WORDS))
    return has_words and not converts and not _CPP_SYNTAX.search(code)
