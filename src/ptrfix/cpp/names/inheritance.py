"""Which bases of a class lend their members to code that names them plainly."""

import re
from collections.abc import Iterator

from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.text.outline import Block, ScopePath
from ptrfix.cpp.text.types import CppType
from ptrfix.memo import remembered

_ACCESS = re.compile(r"\b(?:public|protected|private)\b")


@remembered
def open_lineage(symbols: Symbols, derived: CppType, is_this: bool) -> list[CppType]:
    """The class and its public bases, or for `this` the bases whose names its methods see."""
    found = [symbols.lineage(derived)[0]]
    ambiguous: list[CppType] = []
    for owner in found:
        is_own = is_this and owner is found[0]
        for base, access, is_dependent in _bases(symbols, owner):
            is_visible = access == "public" or (is_this and access == "protected") or is_own
            if any(each.name == base.name for each in found):
                ambiguous += symbols.lineage(base)
            elif is_visible and not (is_own and is_dependent):
                found.append(base)
    return [each for each in found if each not in ambiguous]


def hides_library_member(
    symbols: Symbols, holder: CppType | None, name: str, user: ScopePath | None = None
) -> bool:
    """Whether a project's class has its own `name`, or keeps its described base from the `user`."""
    if holder is None or not holder.resolved:
        return False
    described = symbols.library.members
    if not any(name in described.get(each.name, ()) for each in symbols.lineage(holder)):
        return False
    owner, found = symbols.member(holder, name)
    reached = open_lineage(symbols, holder, user is not None and "::".join(user) == holder.name)
    is_open = any(owner and each.name == owner.name for each in reached)
    return not (is_open and all(each.described for each in found))


def _bases(symbols: Symbols, derived: CppType) -> Iterator[tuple[CppType, str, bool]]:
    """Each direct base, its access, and whether it depends on a template parameter."""
    bases = [symbols.lineage(each)[0] for each in symbols.bases(derived)]
    is_described = derived.name in symbols.library.bases
    defined = symbols.definition(derived.name) if bases and not is_described else None
    if defined is None:
        yield from ((each, "public", False) for each in bases)
        return
    block = defined[1]
    for base, written in zip(bases, _base_specifiers(block), strict=False):
        default = "private" if block.keyword == "class" else "public"
        is_dependent = not set(block.generics).isdisjoint(re.findall(r"\w+", written))
        yield base, next(iter(_ACCESS.findall(written)), default), is_dependent


def _base_specifiers(block: Block) -> list[str]:
    specifiers, depth = [""], 0
    for character in block.bases:
        depth += (character in "<(") - (character in ">)")
        if character == "," and depth == 0:
            specifiers.append("")
        else:
            specifiers[-1] += character
    return specifiers
