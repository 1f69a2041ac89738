"""What new locals and new parameters have in common: a name, a type and a value."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.completeness import is_defined, may_define_classes
from ptrfix.cpp.names.inference import type_of_local
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.cpp.uses.cells import local_cell
from ptrfix.index.project import Index
from ptrfix.infer.terms import Branch, Term, Value, chain_of
from ptrfix.memo import remembered
from ptrfix.plan.code import Added, Code
from ptrfix.plan.naming import name_for
from ptrfix.plan.needs import OF_MACRO, PLACEHOLDER, Need
from ptrfix.plan.placing import Place, Text, as_text, written_at
from ptrfix.rules.schema import POINTEE_PROPERTIES

_ENDS_IN_TYPE = re.compile(r"(?:\*|[\w*] )$")  # as `declaring` writes one


def companion_name(term: Term, variable: Value) -> str:
    body, node = variable.body, variable.node
    identity = f"{body.path}:{body.offset_of(node)}:{chain_of(term)}"
    parts = (name for name, _ in chain_of(term) if name not in POINTEE_PROPERTIES)
    part = next(parts, "").removeprefix("known_").removesuffix("_type")
    return name_for(body, node, syntax.text(node), identity, part)


@dataclass(frozen=True)
class Adder:
    """Adds what one term needs. `codes_of` gives None for a value that is never used."""

    term: Term
    type_name: str
    codes_of: Callable[[Term], Sequence[Code] | None]
    place_at: Callable[[Body, Node], Place]
    project: Index | None
    asking_names: frozenset[str]  # of the calls whose own fix may read a new local

    def beside(self, variable: Value) -> Code:
        body, node = variable.body, variable.node
        local = scopes.local_named(body.view, node)
        cell = local_cell(local, type_of_local(body.view, local)) if local else None
        leaf = Added(companion_name(self.term, variable), body, cell)
        return Code((leaf,), type_named(self.type_name), is_indirect=True)

    @property
    def slot(self) -> str:
        """That of its parameter, and of the arguments for it."""
        return f"type {chain_of(self.term)}"

    def value_of(
        self, branch: Branch, body: Body, at: Node, fits: Callable[[Code], bool] = bool
    ) -> tuple[str, list[Need]] | None:
        found = self.values_of(branch, body, at, fits)
        return next(((as_text(text, body), needs) for text, needs in found), None)

    def values_of(
        self,
        branch: Branch,
        body: Body,
        at: Node,
        fits: Callable[[Code], bool],
        non_null: Node | None = None,
    ) -> Iterator[tuple[Text, list[Need]]]:
        """Texts for the branch's type that are safe to evaluate even if the pointer is null.

        `non_null` is an expression there which is known not to be.
        """
        if (codes := self.codes_of(branch.term)) is None:
            yield [self.null_in(body)], []
            return
        place = self.place_at(body, at)
        # Only the site shows that the type has the part which it asks for.
        is_of_part = any(name not in POINTEE_PROPERTIES for name, _ in chain_of(self.term))
        for code in filter(fits, codes):
            if code.is_once or code.must_wait_for_use or (is_of_part and code.may_lack_part):
                continue
            if not self._has_definitions(code, body):
                continue
            origin = code.asked.origin if code.asked else None
            if code.asked is not None and not (origin and origin[:2] == (body, non_null)):
                code = Code((code.asked, " ? ", code, f" : {self.null_in(body)}"), is_postfix=False)
            if (text := written_at(code, place)) is not None:
                yield text, list(code.needs)

    def may_be_c(self, body: Body) -> bool:
        """Then what is added to the body must suit both languages."""
        return "*" not in self.type_name and body.unit.file.may_be_c

    def null_in(self, body: Body) -> str:
        if not self.may_be_c(body):
            return "nullptr"
        return "NULL" if body.view.symbols.includes.mention("NULL") else "0"

    def _has_definitions(self, code: Code, body: Body) -> bool:
        """A call, and a conversion to a base, each need the definition of a class."""
        symbols, held = body.view.symbols, code.held
        if held and "*" in self.type_name and f"{held.name} *" != self.type_name:
            return may_define_classes(symbols) and is_defined(symbols, held.name)
        return "(" not in code.key or may_define_classes(symbols)


def type_named(type_name: str) -> CppType | None:
    """None for the C API's handle."""
    held = parse_type(type_name) if "*" in type_name else None
    return held and held._replace(resolved=True)


def declares_all(code: Code) -> bool:
    """Whether each new name gets a declaration. A cycle assumes one without its needs."""
    texts = [code.key, *(edit.text for need in code.needs for edit in need.edits)]
    mentions = [each for text in texts for each in PLACEHOLDER.finditer(text)]
    declared = {e[2] for e in mentions if _ENDS_IN_TYPE.search(e.string, 0, e.start())}
    return all(each[2] in declared or each[2].startswith(OF_MACRO) for each in mentions)


def declaring(type_name: str, name: str, body: Body) -> str:
    if type_name.endswith(" *") and _keeps_star_with_type(body.unit.file):
        type_name = type_name.removesuffix(" *") + "*"
    return (type_name + name if type_name.endswith(" *") else f"{type_name} {name}").rstrip()


@remembered
def _keeps_star_with_type(file: SourceFile) -> bool:
    """Whether it writes `T* x` more often than `T *x`."""
    return file.masked.count(b"* ") > file.masked.count(b" *")
