"""Look names up in a file, its headers and the library description."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from ptrfix.cpp.names.library import Library
from ptrfix.cpp.names.namespaces import Namespaces
from ptrfix.cpp.parsing import search
from ptrfix.cpp.parsing.declarations import LINKED, Declaration, Kind
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.outline import Block, ScopePath
from ptrfix.cpp.text.types import CppType, agreed, parse_type, parse_types
from ptrfix.memo import Memo, remembered

_TYPE_KINDS = (Kind.CLASS, Kind.NAMESPACE, Kind.ALIAS)


class Scope(NamedTuple):
    """The place from which a name is looked up."""

    path: ScopePath = ()
    used_namespaces: tuple[str, ...] = ()  # by `using namespace` inside the function
    generics: tuple[str, ...] = ()


class Member(NamedTuple):
    """The declarations of one name, and the class that has them."""

    owner: CppType | None
    declarations: Sequence[Declaration]


NOT_FOUND = Member(None, ())


def class_type(path: ScopePath) -> CppType:
    return CppType("::".join(path), resolved=True)


def path_of(qualified: str) -> ScopePath:
    return tuple(qualified.split("::")) if qualified else ()


class Symbols:
    """The names that one file can see. Answers are remembered."""

    def __init__(self, includes: Includes, library: Library) -> None:
        self.includes = includes
        self.library = library
        self.memo: Memo = {}
        self._namespaces = Namespaces(includes, library)
        self._open_aliases: set[Declaration] = set()
        self._classes: dict[str, tuple[SourceFile, Block] | None] = {}
        self._lineages: dict[CppType, list[CppType]] = {}
        self._lookups: dict[tuple[str, Scope, bool], Member] = {}

    def add_local_class(self, source: bytes, path: ScopePath) -> None:
        """Make a class that is defined inside a function known as `path`."""
        if self._classes.get("::".join(path)) is None:
            file = SourceFile("", source, root_scope=path[:-1])
            for blocks in file.outline.blocks.values():
                if blocks[0].is_class:
                    inner = (*path, *blocks[0].path[len(path) :])
                    self._classes["::".join(inner)] = (file, blocks[0])

    def lookup(self, spelling: str, scope: Scope, *, types_only: bool = False) -> Member:
        """What a name, qualified or not, refers to."""
        key = (spelling, scope, types_only)
        if key not in self._lookups:
            self._lookups[key] = NOT_FOUND  # ends a cycle of aliases
            self._lookups[key] = self._follow_import(self._lookup(spelling, scope, types_only))
        return self._lookups[key]

    def resolve(
        self,
        written: CppType | None,
        scope: Scope,
        bound: Mapping[str, CppType | None] | None = None,
    ) -> CppType | None:
        """`written` with qualified names and no aliases. An unknown name stays unresolved."""
        if written is None or written.resolved:
            return written
        return self._resolve(written, scope, bound) if bound else self._unbound(written, scope)

    def type_of(
        self,
        declared: Declaration,
        owner: CppType | None,
        arguments: Sequence[CppType | None] = (),
    ) -> CppType | None:
        """The type of a variable or alias, or a function's result, given template `arguments`."""
        return self.resolve_in(declared.type, declared, owner, arguments)

    def resolve_in(
        self,
        written: CppType | None,
        declared: Declaration,
        owner: CppType | None,
        arguments: Sequence[CppType | None] = (),
    ) -> CppType | None:
        """Resolve a type that is written in `declared`."""
        bound = self._bindings(owner, declared.described) if owner else {}
        if declared.described:
            bound |= {f"${index}": each for index, each in enumerate(arguments)}
        else:
            bound |= _bind(declared.generics, arguments)
        path = path_of(owner.name) if owner else declared.scope
        return self.resolve(written, Scope(() if declared.described else path), bound)

    @remembered
    def member(self, holder: CppType, name: str) -> Member:
        """Find `name` in a class or its bases. The description wins over a library's header."""
        lineage = self.lineage(holder)
        for owner in lineage:
            if described := self.library.members.get(owner.name, {}).get(name):
                return Member(owner, described)
            if owner.name not in self.library.bases and (found := self._declared_in(owner, name)):
                return Member(owner, found)
        for owner in lineage:
            if owner.name in self.library.bases and (found := self._declared_in(owner, name)):
                return Member(owner, found)
        return NOT_FOUND

    def lineage(self, derived: CppType) -> list[CppType]:
        """The class, then its bases. A base that cannot be found is listed unresolved."""
        if derived not in self._lineages:
            plain = CppType(derived.name, derived.arguments, resolved=derived.resolved)
            if plain not in self._lineages:
                self._lineages[plain] = [plain]  # ends a cycle of bases
                bases = chain.from_iterable(map(self.lineage, self.bases(plain)))
                self._lineages[plain] = list(dict.fromkeys([plain, *bases]))
            self._lineages[derived] = self._lineages[plain]
        return self._lineages[derived]

    def is_a(self, derived: CppType | None, bases: Iterable[str]) -> bool | None:
        """Whether `derived` is one of `bases` or inherits from one. None if that is unknown."""
        if derived is None:
            return None
        for each in self.lineage(derived):
            if each.resolved and each.name in bases:
                return True
        return None if self.has_unseen_base(derived) else False

    def has_unseen_base(self, derived: CppType) -> bool:
        """Whether the definition of the class, or of one of its bases, is out of sight."""
        return not all(map(self._is_complete, self.lineage(derived)))

    def definition(self, qualified: str) -> tuple[SourceFile, Block] | None:
        """Where the class is defined."""
        if qualified not in self._classes:
            self._classes[qualified] = next(self._definitions(qualified), None)
        return self._classes[qualified]

    @remembered
    def is_from_library(self, qualified: str) -> bool:
        """A fork, or a pass, may define classes of its own in a library's namespace."""
        if not self.library.owns(qualified):
            return False
        defined = None if qualified in self.library.bases else self.definition(qualified)
        is_local = defined is not None and not defined[0].path
        return defined is None or not (is_local or defined[0] in self.includes.project)

    def namespaces_in(self, scope: Scope) -> Iterator[ScopePath]:
        """Those whose names need no qualifier there."""
        return chain.from_iterable(self._namespaces.levels(scope.path, scope.used_namespaces))

    def is_class(self, path: ScopePath) -> bool:
        qualified = "::".join(path)
        if qualified in self.library.members:
            return qualified in self.library.bases
        blocks = self.includes.main.outline.blocks.get(path)
        if blocks and not blocks[0].is_class:
            return False
        return self.definition(qualified) is not None

    @remembered
    def _unbound(self, written: CppType, scope: Scope) -> CppType | None:
        return self._resolve(written, scope, {})

    def _resolve(
        self, written: CppType, scope: Scope, bound: Mapping[str, CppType | None]
    ) -> CppType | None:
        head = written.name.partition("::")[0]
        if head in bound:
            argument = bound[head] if head == written.name else None
            return argument.decorated_like(written) if argument else None
        if head in scope.generics or head == "auto" or head.startswith("$"):
            return None
        arguments = tuple(self.resolve(each, scope, bound) for each in written.arguments)
        if written.name in self.library.bases and self.library.owns(head):
            return written._replace(arguments=arguments, resolved=True)
        found = self.lookup(written.name, scope, types_only=True)
        meanings = [self._meaning(each, found.owner, arguments) for each in found.declarations]
        if not meanings:
            return written._replace(arguments=arguments)
        meaning = agreed(meanings)
        return meaning.decorated_like(written) if meaning else None

    def _is_complete(self, checked: CppType) -> bool:
        return checked.is_builtin or (
            checked.resolved
            and (checked.name in self.library.bases or self.definition(checked.name) is not None)
        )

    def _definitions(self, qualified: str) -> Iterator[tuple[SourceFile, Block]]:
        if self.library.is_namespace(qualified) or not qualified:
            return
        path = path_of(qualified)
        files: Iterable[SourceFile] = self.includes.mentioning(path[-1].partition("<")[0])
        if self.library.has_headers_for(path[0]):
            files = chain(files, self.includes.library_headers(path[-1]))
        for file in files:
            if not search.may_define(file, path[-1]):
                continue
            for written, blocks in file.outline.blocks.items():
                # `class A::B {` may leave out the namespaces that are in use.
                shortened = len(written) > 1 and written == path[-len(written) :]
                if blocks[0].is_class and (written == path or shortened):
                    yield file, blocks[0]

    def _declared_in(self, owner: CppType, name: str) -> list[Declaration]:
        defined = self.definition(owner.name) if owner.resolved else None
        found = search.members(*defined, name) if defined else []
        if any(each.kind is Kind.IMPORT for each in found):
            # The base's overloads join these. Without own ones, the search goes on there.
            own = [each for each in found if each.kind is not Kind.IMPORT]
            return [*own, Declaration(name, Kind.FUNCTION, joins_base=True)] if own else []
        return found

    def bases(self, derived: CppType) -> list[CppType]:
        if not derived.resolved or derived.is_builtin:
            return []
        described = derived.name in self.library.bases
        if described:
            written, scope = tuple(map(parse_type, self.library.bases[derived.name])), Scope()
        elif defined := self.definition(derived.name):
            written, scope = parse_types(defined[1].bases), Scope(path_of(derived.name)[:-1])
        else:
            return []
        bound = self._bindings(derived, described)
        return [self.resolve(each, scope, bound) or CppType("?") for each in written]

    def _bindings(self, owner: CppType, described: bool) -> dict[str, CppType | None]:
        if described:
            return {f"${index}": each for index, each in enumerate(owner.arguments)}
        defined = self.definition(owner.name)
        return _bind(defined[1].generics, owner.arguments) if defined else {}

    def _meaning(
        self, declared: Declaration, owner: CppType | None, arguments: tuple[CppType | None, ...]
    ) -> CppType | None:
        is_own_name = declared.kind is Kind.ALIAS and declared.type == CppType(declared.name)
        if is_own_name and owner and (inherited := self._inherited_type(owner, declared.name)):
            return inherited  # as in `using Ref = Ref;`
        # `typedef struct T T;` names the class.
        if declared.kind is not Kind.ALIAS or is_own_name:
            path = path_of(owner.name) if owner else declared.scope
            return class_type((*path, declared.name))._replace(arguments=arguments)
        if declared in self._open_aliases:
            return None
        self._open_aliases.add(declared)
        try:
            return self.type_of(declared, owner, arguments)
        finally:
            self._open_aliases.remove(declared)

    def _inherited_type(self, derived: CppType, name: str) -> CppType | None:
        bases = (path_of(each.name) for each in self.bases(derived) if not each.arguments)
        having = (each for each in bases if self._type_member(each, name).declarations)
        return agreed(self.resolve(CppType(name), Scope(each)) for each in having)

    def _follow_import(self, found: Member) -> Member:
        for each in found.declarations:
            if each.kind is Kind.IMPORT and each.type:
                return self.lookup(each.type.name, Scope(each.scope))
        return found

    def _lookup(self, spelling: str, scope: Scope, types_only: bool) -> Member:
        qualifier, separator, name = spelling.rpartition("::")
        if not separator:
            return self._unqualified(name, scope, types_only)
        if not qualifier:
            return self._unqualified(name, Scope(), types_only)
        outer = self.resolve(CppType(qualifier), scope)
        if outer is None or not outer.resolved:
            return NOT_FOUND
        path = path_of(outer.name)
        if self.is_class(path):
            return self.member(outer, name)
        return self._search([[path], self._namespaces.used_in(path)], name, types_only)

    def _unqualified(self, name: str, scope: Scope, types_only: bool) -> Member:
        if name in self.library.namespaces:
            return Member(None, [Declaration(name, Kind.NAMESPACE)])
        path = scope.path
        while path and self.is_class(path):
            if name == path[-1]:
                return Member(None, [Declaration(name, Kind.CLASS, scope=path[:-1])])
            found = (
                self._type_member(path, name) if types_only else self.member(class_type(path), name)
            )
            if found.declarations:
                return found
            path = path[:-1]
        found = self._search(self._namespaces.levels(path, scope.used_namespaces), name, types_only)
        if not found.declarations and types_only:
            return self._macro_alias(name, scope)
        return found

    def _type_member(self, path: ScopePath, name: str) -> Member:
        """Like `member`, but never opens a library's header for a type that is described."""
        for owner in self.lineage(class_type(path)):
            found = self.library.members.get(owner.name, {}).get(name, ())
            is_described = owner.name in self.library.bases and name in self.library.class_names
            if not found and not is_described:
                found = tuple(self._declared_in(owner, name))
            if types := [each for each in found if each.kind in _TYPE_KINDS]:
                return Member(owner, types)
        return NOT_FOUND

    def _search(self, levels: list[list[ScopePath]], name: str, types_only: bool) -> Member:
        """Find `name` in the first level of namespaces that has it."""
        for namespaces in levels:
            found: list[Declaration] = []
            for namespace in dict.fromkeys(namespaces):
                described = self.library.members.get("::".join(namespace), {}).get(name)
                found += described or [d for d in self._written(name) if d.scope == namespace]
            if found := _without_rivals(_of_kind(found, types_only)):
                return Member(None, found)
        reachable = set(chain.from_iterable(levels))
        if any(each and self.library.has_headers_for(each[0]) for each in reachable):
            for file in self.includes.library_headers(name):
                if types_only and not search.may_define(file, name):
                    continue
                found = [d for d in search.declarations(file, name) if d.scope in reachable]
                if found := _of_kind(found, types_only):
                    return Member(None, found)
        return NOT_FOUND

    @remembered
    def _written(self, name: str) -> list[Declaration]:
        files = self.includes.mentioning(name)
        return [each for file in files for each in search.declarations(file, name)]

    def _macro_alias(self, name: str, scope: Scope) -> Member:
        bodies = [each.body for each in self.includes.macros(name) if each.parameters is None]
        aliases = [Declaration(name, Kind.ALIAS, parse_type(body), scope.path) for body in bodies]
        return Member(None, aliases)


def _of_kind(found: list[Declaration], types_only: bool) -> list[Declaration]:
    return [each for each in found if not types_only or each.kind in (*_TYPE_KINDS, Kind.IMPORT)]


def _without_rivals(found: list[Declaration]) -> list[Declaration]:
    """A function or variable such as `set` compiles only where the library's class is unknown."""
    if all(each.described or each.kind not in LINKED for each in found):
        return found
    return [each for each in found if not (each.described and each.kind in _TYPE_KINDS)]


def _bind(names: Sequence[str], arguments: Sequence[CppType | None]) -> dict[str, CppType | None]:
    return dict.fromkeys(names) | dict(zip(names, arguments, strict=False))
