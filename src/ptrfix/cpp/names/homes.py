"""Where a name is declared, which tells it from a namesake in another file, class or namespace."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.enums import enumerating, local_enumerators, may_be_in_sight
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import Scope, Symbols
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.memo import remembered

_ENDS_IN_CONST = re.compile(rb"\*\s*const\s*$")
_SHARES = re.compile(rb"\b(?:extern|inline)\b")


def is_local_name(view: View, name: str, at: Node) -> bool:
    """Whether a variable, an enumerator or a template parameter of the function may have it."""
    is_generic = name in method_at(view, at).scope.generics
    return is_generic or bool(scopes.find_local(view, name, at) or local_enumerators(view, name))


def home_of(view: View, name: str, at: Node) -> str:
    """Empty for a library's name, and for one whose declaration is out of sight."""
    head = name.partition("::")[0]
    if local := scopes.find_local(view, head, at):
        declared = local.node.start_byte if local.node else 0
        return f"{view.symbols.includes.main.path}:{view.offset}:{declared}"
    if len(local_enumerators(view, head)) > 1:
        return f"{view.symbols.includes.main.path}:{view.offset}:{at.start_byte}"  # it may be any
    scope = method_at(view, at).scope
    return _home(view.symbols, name, scope) or _home(view.symbols, head, scope)


@remembered
def _home(symbols: Symbols, name: str, scope: Scope) -> str:
    found = symbols.lookup(name, scope)
    if not found.declarations:
        return " ".join(sorted(_enumerator_homes(symbols, name, scope)))
    first = found.declarations[0]
    within = found.owner.name if found.owner else "::".join(first.scope)
    if first.described or (first.kind is Kind.NAMESPACE and symbols.library.owns(first.name)):
        return ""
    if found.owner:
        defined = symbols.definition(within)
        is_own = defined is not None and defined[0] in symbols.includes.project
        if symbols.library.owns(within) and not is_own:
            return ""
        return f"{defined[0].path if defined else ''}:{within}"
    declaring = redeclarations(symbols, first)
    if not declaring and symbols.library.owns(within):
        return ""
    if any(is_internal(*each) and _may_vary(each[1]) for each in declaring):
        return f"{symbols.includes.main.path}:{within}"  # each includer has its own
    # All who share the name see its header, and only one sees its definition.
    paths = (file.path for file, _ in declaring)
    path = min(paths, key=lambda each: (bool(SOURCE_FILE.search(each)), each), default="")
    return f"{path}:{within}"


def is_declared_by_library(symbols: Symbols, declared: Declaration) -> bool:
    """Lookup hides the overloads that a project adds to a described function. They count."""
    if not symbols.is_from_library("::".join(declared.scope)):
        return declared.described
    return symbols.is_class(declared.scope) or not redeclarations(symbols, declared)


def redeclarations(symbols: Symbols, declared: Declaration) -> list[tuple[SourceFile, Declaration]]:
    """All in sight of that name in that namespace, each with its file."""
    return [
        (file, each)
        for file in symbols.includes.mentioning(declared.name)
        for each in search.declarations(file, declared.name)
        if each.scope == declared.scope
    ]


def is_internal(file: SourceFile, declared: Declaration) -> bool:
    """By `static`, by `const`, or by an unnamed namespace."""
    code, at = file.outline.code, declared.offset
    head = code[file.outline.declaration_at(at).start : at]
    return declared.static or bool(_ENDS_IN_CONST.search(head) and not _SHARES.search(head))


def _may_vary(declared: Declaration) -> bool:
    held = declared.type
    return declared.kind is Kind.VARIABLE and not (held and held.const and not held.pointers)


def _enumerator_homes(symbols: Symbols, name: str, scope: Scope) -> Iterator[str]:
    """Of all that may be in sight from the scope."""
    for each in enumerating(symbols.includes, name):
        if may_be_in_sight(symbols, each, scope):
            path = each.block.path
            is_near = scope.path[: len(path)] == path and not each.block.is_class
            yield f"{each.file.path}:{'::'.join(path)}" + "+" * is_near


def may_be_hidden_enumerator(view: View, name: str, at: Node) -> bool:
    """Whether a class keeps an enumerator of that last name from the code at the node."""
    word, path = name.rpartition("::")[2], method_at(view, at).scope.path
    return any(
        path[: len(block.path)] != block.path
        and file.outline.access_at(block, body.start) != "public"
        for file, block, _, _, body in enumerating(view.symbols.includes, word)
        if block.is_class
    )
