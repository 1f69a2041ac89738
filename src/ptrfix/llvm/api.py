"""Turn the tables of `rules/api` into a description of LLVM and clang for one release."""

import fnmatch
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ptrfix.cpp.names.habits import Habits
from ptrfix.cpp.names.library import Header, Library
from ptrfix.cpp.names.symbols import path_of
from ptrfix.cpp.parsing.declarations import Declaration, Kind, Signature
from ptrfix.cpp.text.types import parse_type, parse_types
from ptrfix.llvm.compat import is_compat_header
from ptrfix.llvm.releases import parse_validity
from ptrfix.tables import Table

_MEMBER = re.compile(r"(operator\(\)|[^\s(]+)(?:\((\S*)\))?")
_MEMBER_KINDS = {"getters": Kind.FUNCTION, "functions": Kind.FUNCTION, "variables": Kind.VARIABLE}
_SECTIONS = (
    *("class", "namespace", "subclasses", "reach", "derive", "header", "lists", "flow"),
    *("probe", "address-spaces"),
)
_WORD_LISTS = ("namespaces", "include-prefixes", "debug-macros", "pure")


class Role(NamedTuple):
    """Something that a rewrite may need in reach, such as a builder."""

    class_name: str
    spelled: tuple[str, ...]  # parts of type names that are worth resolving
    via: Mapping[str, str]  # other classes, with the member that leads from them to this one
    via_const: Mapping[str, str]  # the same, where the member works on a const object
    interchangeable: bool  # any one of the same LLVMContext will do
    is_handle: bool  # it is passed by pointer, as in the C API


@dataclass(frozen=True, eq=False)
class Api:
    library: Library
    roles: Mapping[str, Role]


def build_api(files: Iterable[Table], release: int) -> Api:
    members: dict[str, dict[str, tuple[Declaration, ...]]] = {}
    bases: dict[str, tuple[str, ...]] = {}
    distinctive: dict[str, str] = {}
    words: dict[str, list[str]] = {key: [] for key in _WORD_LISTS}
    roles: dict[str, Role] = {}
    lists: dict[str, tuple[str, ...]] = {}
    headers: list[Header] = []
    flows: list[Table] = []

    def declare(qualified: str, declared: Declaration) -> None:
        names = members.setdefault(qualified, {})
        if declared not in names.get(declared.name, ()):
            names[declared.name] = (*names.get(declared.name, ()), declared)

    def declare_scope(qualified: str, kind: Kind) -> None:
        outer, _, name = qualified.rpartition("::")
        members.setdefault(qualified, {})
        if kind is Kind.CLASS:
            bases.setdefault(qualified, ())
        if outer not in members:
            declare_scope(outer, Kind.NAMESPACE)
        if name:
            declare(outer, Declaration(name, kind, scope=path_of(outer), described=True))

    for file in files:
        file.allow(*_WORD_LISTS, *_SECTIONS)
        headers += map(_header, file.tables("header"))
        if lists:  # the built-in file has named every purpose
            file.table("lists").allow(*lists)
        for purpose, entries in file.word_lists("lists").items():
            lists[purpose] = (*lists.get(purpose, ()), *_patterns(file, entries))
        for key in _WORD_LISTS:
            words[key] += file.words(key)
        flows.append(file.table("flow"))
        for base, derived in file.word_lists("subclasses").items():
            for qualified in derived:
                declare_scope(qualified, Kind.CLASS)
                bases[qualified] += (base,) if base else ()
        for key, kind in (("namespace", Kind.NAMESPACE), ("class", Kind.CLASS)):
            for table in file.tables(key):
                table.allow("name", "llvm", "bases", "distinctive", "aliases", *_MEMBER_KINDS)
                if not table.parsed("llvm", parse_validity, "1-").holds(release):
                    continue
                for qualified in table.string("name").split() or [""]:
                    declare_scope(qualified, kind)
                    if kind is Kind.CLASS:
                        bases[qualified] += tuple(table.words("bases"))
                    distinctive |= dict.fromkeys(table.words("distinctive"), qualified)
                    for declared in _members(table, qualified):
                        declare(qualified, declared)
                for names in table.word_lists("getters").values():
                    words["pure"] += (name.partition("(")[0] for name in names)
        roles |= {name: _role(table) for name, table in file.table("reach").subtables().items()}

    library = Library(
        members,
        bases,
        tuple(words["namespaces"]),
        tuple(words["include-prefixes"]),
        frozenset(words["pure"]),
        distinctive,
        frozenset(words["debug-macros"]),
        lists,
        tuple(headers),
        _habits(flows),
        is_compat_header,
    )
    return Api(library, roles)


def _habits(tables: list[Table]) -> Habits:
    defaults = {name.replace("_", "-"): value for name, value in vars(Habits()).items()}
    found: dict[str, Any] = {}
    for table in tables:
        table.allow(*defaults)
    for key, default in defaults.items():
        words = [word for table in tables for word in table.words(key)]
        if isinstance(default, re.Pattern):
            value = re.compile("|".join(map(fnmatch.translate, words)) or "(?!)")
        else:
            value = type(default)(words)
        found[key.replace("-", "_")] = value
    return Habits(**found)


def _members(table: Table, qualified: str) -> Iterable[Declaration]:
    scope = path_of(qualified)
    for key, kind in (*_MEMBER_KINDS.items(), ("aliases", Kind.ALIAS)):
        for spelling, names in table.word_lists(key).items():
            written = parse_type(spelling)
            if written is None and spelling != "?":
                raise table.error(f"'{spelling}' is not a type")
            for name, parameters in _MEMBER.findall(" ".join(names)):
                signature = _signature(parameters)
                yield Declaration(name, kind, written, scope, signature, described=True)


@cache
def _signature(parameters: str) -> Signature:
    """The types that select an overload, with `_` for any."""
    selecting = [each if each and each.name != "_" else None for each in parse_types(parameters)]
    return Signature(tuple(selecting), required=len(selecting))


def _header(table: Table) -> Header:
    table.allow("name", "classes", "included-by")
    if not (classes := tuple(table.words("classes"))):
        raise table.error("'classes' is missing")
    return Header(table.string("name"), classes, frozenset(table.words("included-by")))


def _patterns(file: Table, entries: list[str]) -> list[str]:
    for entry in entries:
        try:
            if not entry.replace("::", "").isidentifier():
                re.compile(entry)
        except (re.error, OverflowError) as error:
            raise file.error(f"lists: '{entry}': {error}") from None
    return entries


def _role(table: Table) -> Role:
    table.allow("class", "spelled", "via", "via-const", "interchangeable", "handle")
    return Role(
        table.string("class"),
        tuple(table.words("spelled")),
        table.strings("via"),
        table.strings("via-const"),
        table.flag("interchangeable"),
        table.flag("handle"),
    )
