"""Whether a file has the definition of a class, and not only its name."""

import re

from ptrfix.cpp.names.library import Header, Library
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.parsing import search
from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.memo import remembered

_DECLARES_CLASSES = rb"\bnamespace\s+(?:%s)\s*\{[^{}]*?\bclass\s+\w+\s*;"


@remembered
def is_defined(symbols: Symbols, qualified: str) -> bool:
    """Whether the members of the class can be named."""
    if header := symbols.library.header_of(qualified):
        return has_header(symbols, header)
    name = qualified.rpartition("::")[2]
    files = symbols.includes.mentioning(name)
    is_declared = any(search.declarations(file, name) for file in files)
    return not is_declared or symbols.definition(qualified) is not None


def uncommon_word(library: Library, qualified: str) -> str | None:
    """The part of a library's name that needs a header of its own."""
    special = library.pattern("has-own-header").match(qualified)
    word = special[0].rpartition("::")[2] if special else None
    return None if word in library.lists["common-names"] else word


@remembered
def is_only_declared(symbols: Symbols, qualified: str) -> bool:
    """Whether the project declares such a class itself, and includes no header of its name."""
    word = uncommon_word(symbols.library, qualified)
    if word is None or not symbols.is_from_library(qualified):
        return False
    files = symbols.includes.mentioning(word)
    is_included = any(each.endswith(f"/{word}.h") for file in files for each in file.includes)
    return not is_included and any(search.declarations(file, word) for file in files)


@remembered
def has_header(symbols: Symbols, header: Header) -> bool:
    """A file that includes nothing of the library is a fragment, and relies on its includer."""
    library = symbols.library
    files = [each for each in symbols.includes.project if not library.is_transient(each.source)]
    bringing = library.headers_bringing(header)
    spellings = [each[1:] for file in files for each in file.includes]
    if not bringing.isdisjoint(spellings):
        return True
    is_fragment = not any(each.startswith(library.include_prefixes) for each in spellings)
    return is_fragment or any(needs_header(file.masked, header) for file in files)


def needs_header(code: bytes, header: Header) -> bool:
    """Whether the code names a member of one of the header's classes, or makes an object of one."""
    names = (each.rpartition("::")[2] for each in header.classes)
    spellings = (each.encode() for name in names for each in (name, f"{header.namespace}::{name}"))
    return any(
        code.startswith((b"::", b"("), at + len(spelling)) and not code.endswith(b":", 0, at)
        for spelling in spellings
        for at in word_offsets(code, spelling)
    )


@remembered
def may_define_classes(symbols: Symbols) -> bool:
    """False for a file whose headers, all in sight, only name the library's classes."""
    includes, library = symbols.includes, symbols.library

    def may_define(spelling: str, includer: SourceFile) -> bool:
        if spelling.startswith(library.include_prefixes, 1):
            return not library.pattern("light-header").fullmatch(spelling[1:])
        is_standard = spelling.startswith("<") and "/" not in spelling
        return not is_standard and includes.find(spelling, includer.path) is None

    # A header that has the classes declared does not rely on its includer for them.
    declaring = re.compile(_DECLARES_CLASSES % "|".join(library.namespaces).encode())
    is_whole = (SOURCE_FILE.search(includes.main.path) and includes.main.includes) or any(
        declaring.search(each.masked) for each in includes.project
    )
    return not is_whole or any(
        may_define(each, file) for file in includes.project for each in file.includes
    )
