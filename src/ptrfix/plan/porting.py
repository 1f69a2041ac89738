"""Spell a function, type or global so that it means the same at another place."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.declared import comes_before, is_name_declared
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.completeness import is_only_declared, uncommon_word
from ptrfix.cpp.names.enums import enumerating, local_enumerators, may_be_in_sight
from ptrfix.cpp.names.homes import home_of, may_be_hidden_enumerator
from ptrfix.cpp.names.inference import resolve_at
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.overloads import parameters_of
from ptrfix.cpp.names.symbols import Member, Symbols, path_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import LINKED, Kind
from ptrfix.cpp.text.lexing import USING_NAMESPACE, has_word
from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.cpp.uses.selection import is_accessible
from ptrfix.plan.code import QUALIFIED_NAME, Named
from ptrfix.plan.languages import may_need_keyword

_KEYWORDS = frozenset(
    {"const", "unsigned", "signed", "int", "long", "short", "char", "bool", "void", "struct"}
    | {"static_cast", "const_cast", "reinterpret_cast", "dynamic_cast", "sizeof"}
)
_TAGS = ("struct ", "union ", "enum ")
_SELECTORS = ("::", ".", "->")


class _Spot(NamedTuple):
    body: Body
    node: Node

    @property
    def generics(self) -> tuple[str, ...]:
        return method_at(self.body.view, self.node).scope.generics

    def lookup(self, name: str) -> Member:
        view = self.body.view
        return view.symbols.lookup(name, method_at(view, self.node).scope)


def ported(leaf: Named, body: Body, node: Node) -> str | None:
    """A library's names are qualified. Any other must lead to the same declaration."""
    text = re.sub(r"\s*(::|[<>])\s*", r"\1", " ".join(syntax.text(leaf.node).split()))
    old, new = _Spot(*leaf), _Spot(body, node)
    if leaf.node.type == "sizeof_expression" and not _has_size(old, new):
        return None
    for match in reversed(list(QUALIFIED_NAME.finditer(text))):
        before = text[: match.start()]
        if (name := _ported_name(match[0], before, old, new)) is None:
            return None
        text = before + name + text[match.end() :]
    return text


def _has_size(old: _Spot, new: _Spot) -> bool:
    """Whether the operand of a `sizeof` is complete at the new place."""
    if old.body.path == new.body.path and old.body.span.start <= new.body.span.start:
        return True
    written = parse_type(syntax.text(old.node).removeprefix("sizeof").strip("( )"))
    if written is None or any(e.kind is Kind.VARIABLE for e in old.lookup(written.name)[1]):
        return False
    meant = resolve_at(old.body.view, written, old.node) or written
    if meant.pointers or old.body.view.symbols.definition(meant.name) is None:
        return True  # no class of the project's
    defined = new.body.view.symbols.definition(meant.name)
    return defined is not None and comes_before(new.body, defined[0], defined[1].start)


def _ported_name(name: str, before: str, old: _Spot, new: _Spot) -> str | None:
    head, separator, rest = name.partition("::")
    library = old.body.view.symbols.library
    if _is_tied_to_function(head, old, new) or _leaves_its_block(head, old, new):
        return None
    is_conversion = name.rpartition("::")[2] in library.lists["conversions"]
    if is_conversion and old.body.path != new.body.path:
        return None  # each overload has a header of its own
    if old.body is new.body or head in _KEYWORDS or CppType(head).is_builtin:
        return name
    looks_foreign = head in library.namespaces or head.startswith(library.habits.function_prefixes)
    # The project may have its enumerations in a library's namespace.
    is_own = any(enumerating(old.body.view.symbols.includes, name.rpartition("::")[2]))
    if looks_foreign and not (is_own or home_of(old.body.view, name, old.node)):
        return name if _has_its_header(name, old, new) else None
    if not (looks_foreign or is_own) and (qualified := _library_name(old, head)):
        qualified += separator + rest
        return qualified if _has_its_header(qualified, old, new) else None
    if _may_vary_by_instance(old, name):
        return None
    if not before.endswith(_TAGS) and may_need_keyword(name, old.body, new.body, new.node):
        return None
    spellings = [name, *(() if before.endswith(_SELECTORS) else _with_scopes(old, name))]
    found = next((each for each in spellings if _means_the_same(name, old, each, new)), None)
    return f"::{found}" if found and not before and _may_be_ambiguous(found, new) else found


def _has_its_header(name: str, old: _Spot, new: _Spot) -> bool:
    """Whether another file may use a library's name too."""
    here, there = old.body.view.symbols, new.body.view.symbols
    if (word := uncommon_word(here.library, name)) is None:
        return True
    is_named = any(has_word(each.masked, word) for each in there.includes.mentioning(word))
    if is_named and not is_only_declared(there, name):
        return True
    return _library_headers(here) <= _library_headers(there)


def _library_headers(symbols: Symbols) -> set[str]:
    spellings = (each[1:] for file in symbols.includes.project for each in file.includes)
    return {each for each in spellings if each.startswith(symbols.library.include_prefixes)}


def _leaves_its_block(name: str, old: _Spot, new: _Spot) -> bool:
    """Whether a `using` or an `extern` in the function may be what brings the name in."""
    view = old.body.view
    if old.body is not new.body or name in view.symbols.library.namespaces:
        return False
    offsets = (at for word in ("using", "extern", "namespace") for at in view.words.offsets(word))
    return any(
        _is_in_scope(each, old.node) and not _is_in_scope(each, new.node)
        for each in (syntax.statement_of(view.node_at(at, at + 1)) for at in offsets)
        if USING_NAMESPACE.match(each.text or b"") or has_word(each.text or b"", name)
    )


def _is_in_scope(declaration: Node, node: Node) -> bool:
    block = declaration.parent or declaration
    return declaration.start_byte < node.start_byte and syntax.holds(block, node)


def _may_be_ambiguous(name: str, spot: _Spot) -> bool:
    """A library that is in use may have an inner namespace, such as `sys`, named like the first."""
    symbols, (head, separator, _) = spot.body.view.symbols, name.partition("::")
    if not separator or not head.islower() or has_word(symbols.includes.main.masked, head):
        return False
    around = symbols.namespaces_in(method_at(spot.body.view, spot.node).scope)
    is_outermost = not any(each.scope for each in spot.lookup(head).declarations)
    return is_outermost and any(each and symbols.library.owns(each[0]) for each in around)


def _is_tied_to_function(name: str, old: _Spot, new: _Spot) -> bool:
    """Whether a local, a local enumerator or a template's parameter has the name at one place."""
    here, there = old.body.view, new.body.view
    if scopes.find_local(here, name, old.node) != scopes.find_local(there, name, new.node):
        return True
    if old.body is not new.body and name in (*old.generics, *new.generics):
        return True
    return not all(
        here is there
        and each.start_byte < new.node.start_byte
        and all(syntax.holds(scope, new.node) for scope in scopes.enclosing_scopes(here, each))
        for each in local_enumerators(here, name)
    )


def _library_name(spot: _Spot, name: str) -> str | None:
    symbols, meant = spot.body.view.symbols, resolve_at(spot.body.view, CppType(name), spot.node)
    library = symbols.library
    if meant and meant.resolved and not meant.pointers and symbols.is_from_library(meant.name):
        return meant.name
    if not all(each.described for each in spot.lookup(name).declarations):
        return None
    owners = (each for each in library.namespaces[::-1] if name in library.members.get(each, ()))
    return next((f"{each}::{name}" for each in owners), None)


def _may_vary_by_instance(spot: _Spot, name: str) -> bool:
    """Each instance of a class template has its own members and enumerators."""
    found = spot.lookup(name)
    return bool(spot.generics) and (found.owner is not None or not found.declarations)


def _with_scopes(spot: _Spot, name: str) -> Iterator[str]:
    """A global, a static member or a function under more and more of its qualifiers."""
    owner, found = spot.lookup(name)
    if not found or any(each.kind not in LINKED for each in found):
        return
    if owner and (owner.arguments or not all(each.static for each in found)):
        return
    spelled = name.rpartition("::")[2]
    for scope in reversed(path_of(owner.name) if owner else found[0].scope):
        if not scope.isidentifier():
            return
        yield (spelled := f"{scope}::{spelled}")


def _means_the_same(name: str, old: _Spot, spelled: str, new: _Spot) -> bool:
    there = new.body.view
    if _is_tied_to_function(spelled.partition("::")[0], old, new):
        return False
    if home_of(old.body.view, name, old.node) != home_of(there, spelled, new.node):
        return False
    owner, found = new.lookup(spelled)
    if found and _is_hidden_from_lookup(spelled, new):
        return False
    if _entities(old, name) != _entities(new, spelled):
        return False
    old_file, new_file = old.body.unit.file, new.body.unit.file
    is_foreign = old_file.is_c != new_file.is_c and any(e.kind is Kind.FUNCTION for e in found)
    if is_foreign and not has_word(new_file.masked, spelled):
        return False  # only a call that links already shows that its header has `extern "C"`
    is_shared = found and (owner is not None or not any(each.static for each in found))
    if old.body.path != new.body.path and not is_shared:
        return False
    if "::" in spelled and not found and may_be_hidden_enumerator(there, spelled, new.node):
        return False
    return is_name_declared(new.body, new.node, spelled) and is_accessible(there, spelled, new.node)


def _is_hidden_from_lookup(name: str, spot: _Spot) -> bool:
    """By a macro or an enumerator, which no lookup finds."""
    symbols, scope = spot.body.view.symbols, method_at(spot.body.view, spot.node).scope
    if any(map(symbols.includes.macros, name.split("::"))):
        return True
    rivals = () if "::" in name else enumerating(symbols.includes, name)
    return any(not each.is_scoped and may_be_in_sight(symbols, each, scope) for each in rivals)


def _entities(spot: _Spot, name: str) -> set[Hashable]:
    """A definition counts as its declaration, which is all that other files see."""
    (owner, found), symbols = spot.lookup(name), spot.body.view.symbols
    entities: set[Hashable] = set()
    for each in found:
        is_linked = owner is None and not each.static and each.kind in LINKED
        identity = parameters_of(symbols, each, None) if is_linked else each.offset
        entities.add((each.scope, each.static, identity))
        entities.update([(identity, each.signature.defaults)] * any(each.signature.defaults))
    return entities
