"""Whether a file can take code that was found on the other side of a shim between C and C++."""

import re

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.lexing import NAME, has_word, mask

# A call of a member is a method's: one through a function pointer is never repeated.
_CPP_SYNTAX = re.compile(
    rb"::|\w\s*<[\w\s,*&]+>\s*[({]|(?:\.|->)\s*\w+\s*\("
    rb"|\b(?:u?int\d+_t|size_t|unsigned|int|long)\s*[({]|[(,]\s*\{|\b\d\w*'"
)
_ARRAY_LITERAL = re.compile(rb"\]\s*\)\s*\{")  # `(T[]){a, b}`, which GCC rejects in C++
# C has them only by a header.
_CPP_WORDS = frozenset(
    {"nullptr", "true", "false", "bool", "alignof"}
    | {"and", "or", "not", "xor", "compl", "bitand", "bitor", "not_eq"}
)


def can_compile(text: str, body: Body) -> bool:
    """For text that is new to the body."""
    file, library = body.unit.file, body.view.symbols.library
    code = mask(text.encode(errors="surrogateescape"))
    words = {each.decode() for each in NAME.findall(code)}
    conversions = library.lists["conversions"]
    converts = not words.isdisjoint(conversions)
    if converts and not any(has_word(file.masked, each) for each in conversions):
        return False  # the file may include only the C API
    if not file.is_c and _ARRAY_LITERAL.search(code) and not _ARRAY_LITERAL.search(file.masked):
        return False
    is_c_api = converts or any(e.startswith(library.habits.function_prefixes) for e in words)
    if not (file.is_c or (is_c_api and file.may_be_c)):
        return True
    if "NULL" in words and not body.view.symbols.includes.mention("NULL"):
        return False  # the C API's headers need not define it
    has_words = all(has_word(file.masked, each) for each in words & _CPP_WORDS)
    return has_words and not converts and not _CPP_SYNTAX.search(code)


def may_need_keyword(name: str, source: Body, body: Body, at: Node) -> bool:
    """Whether C may have to write `struct name`, where a source in C++ has only the name."""
    if source.unit.file.may_be_c or not body.unit.file.may_be_c:
        return False
    found = body.view.symbols.lookup(name, method_at(body.view, at).scope)
    return {each.kind for each in found.declarations} == {Kind.CLASS}
