"""Find the public method that does nothing but give a member."""

import re

from ptrfix.cpp.names.symbols import Symbols, class_type, path_of
from ptrfix.cpp.parsing import search
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import Span, directives_in
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.uses.selection import Selection
from ptrfix.memo import remembered

_GETTER = rb"\b(\w+)\s*\(\s*\)\s*const\s*(?:noexcept\s*)?\{\s*return\s+(?:this->)?%s\s*;\s*\}"
# Any other word may be `virtual`, or a macro for that.
_ONLY_A_TYPE = re.compile(rb"(?:(?:inline|constexpr)\s+)*[\w:]+[\s*]+")


@remembered
def getter_of(symbols: Symbols, member: Selection) -> Selection | None:
    """One that keeps the member's type, and that neither overrides nor is overridden."""
    defined, owner = symbols.definition(member.owner), class_type(path_of(member.owner))
    fields = symbols.member(owner, member.name).declarations
    if defined is None or [each.kind for each in fields] != [Kind.VARIABLE]:
        return None
    held = symbols.type_of(fields[0], owner)
    if held is None or symbols.has_unseen_base(owner):
        return None
    for name in _plain_getters(*defined, member.name):
        results = [symbols.type_of(each, owner) for each in search.members(*defined, name)]
        inherited = (symbols.member(each, name).declarations for each in symbols.bases(owner))
        if results == [held] and not any(inherited):
            return Selection(name, member.owner, is_public=True)
    return None


def _plain_getters(file: SourceFile, block: Block, member: str) -> list[str]:
    """Those that are public, and the same in every build."""
    outline, pattern = file.outline, re.compile(_GETTER % member.encode("latin-1"))
    return [
        each[1].decode("latin-1")
        for each in pattern.finditer(outline.code, block.start, outline.ends[block])
        if outline.block_at(at := each.start()) == (block, False)
        and outline.access_at(block, at) == "public"
        and _ONLY_A_TYPE.fullmatch(outline.code, outline.declaration_at(at).start, at)
        and file.branches.at(at) is file.branches.at(block.start)
        and not directives_in(file.directives, Span(*each.span()))
    ]
