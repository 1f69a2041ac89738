"""The codes that have a term's value, by the least effort that gives one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from functools import partial

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.nullness import is_null
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import is_value_or_type, type_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import parse_type
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import EXISTENCE, STATE
from ptrfix.infer.fixpoint import Fixpoint
from ptrfix.infer.forks import fork_before, may_flip
from ptrfix.infer.knowledge import Knowledge
from ptrfix.infer.origins import under_cast
from ptrfix.infer.stated import counts_parameter
from ptrfix.infer.terms import (
    NOTHING,
    Applied,
    Assign,
    Built,
    Guarded,
    Join,
    Literal,
    Receiver,
    Role,
    Term,
    Unknown,
    Value,
    root_of,
)
from ptrfix.infer.variables import is_definition
from ptrfix.llvm.api import Api
from ptrfix.plan.additions import Adder, companion_name, type_named
from ptrfix.plan.choosing import (
    best_of,
    has_macro_operand,
    is_no_type,
    is_of_base_class,
    may_crash,
    may_replace,
    points_at_const,
    repeats_work,
    without_detours,
)
from ptrfix.plan.code import Code, Dot, Part, Reached, prefixed
from ptrfix.plan.companions import companion
from ptrfix.plan.copying import copies_of, this_of
from ptrfix.plan.hoisting import hoisted
from ptrfix.plan.operands import operand_codes, tested_codes
from ptrfix.plan.parameters import parameter
from ptrfix.plan.placing import Place
from ptrfix.plan.reads import contents_of, may_be_erased
from ptrfix.plan.roles import role_at
from ptrfix.plan.routes import Carrier
from ptrfix.plan.steadiness import is_steady_at
from ptrfix.plan.template_reads import names_local, with_members_read, with_variables_read
from ptrfix.rules.schema import POINTEE_PROPERTIES
from ptrfix.rules.templates import openings

_OPERATOR = re.compile(r"[-+*/%]\s|\?|^[*&!(]")
_INNERMOST = re.compile(r"\([^()]*\)|<[\w\s:,*&]*>")
Codes = Sequence[Code] | None  # None if no working run gets there, so that any code will do


class Effort(IntEnum):
    WRITTEN = auto()  # the site's own operands
    LOCAL = auto()  # their definitions in the function
    PROJECT = auto()  # helpers, callers and writers
    NAMED = auto()  # new locals
    THREADED = auto()  # new parameters
    WANTED = auto()  # what the call that is given the site's result demands of it
    ASKED = auto()  # the typed pointer itself
    GUESSED = auto()  # as PROJECT, and a path about which nothing is known is left out


class Speller:
    """Each code is valid where the term's expression stands."""

    def __init__(self, knowledge: Knowledge, api: Api, effort: Effort) -> None:
        self.knowledge = knowledge
        self._api, self._effort = api, effort
        self._adds = Effort.NAMED <= effort <= Effort.WANTED
        self.solve = Fixpoint[Term, Codes](self._compute, _narrow, None, [])

    def codes(self, term: Term) -> Sequence[Code]:
        """For a site's own question. Only that may look ahead, or it could answer itself."""
        is_type = isinstance(term, Applied) and term.name in self.knowledge.facts.type_properties
        if self._effort is Effort.WANTED and isinstance(term, Applied) and is_type:
            return self._codes(term._replace(name=f"wanted_{term.name}"))
        return self._codes(term)

    def _codes(self, term: Term) -> Sequence[Code]:
        return self.solve(term) or ()

    def place_at(self, body: Body, node: Node) -> Place:
        return Place(body, node, lambda role: role_at(self._api, role, body, node))

    def _compute(self, term: Term) -> Codes:
        match term:
            case Literal(_, False):
                return []
            case Literal(text):
                held = parse_type("int") if text.isdigit() else None
                return [Code((text,), held, is_postfix=not _OPERATOR.search(text))]
            case Role(name):
                return [Code((Reached(name),))] if self._effort > Effort.LOCAL else []
            case Unknown():
                return None if self._effort is Effort.GUESSED and term.actor is None else []
            case Guarded():
                is_allowed = self._effort is Effort.ASKED or not term.is_last_resort
                return self.solve(term.term) if is_allowed and self.knowledge.admits(term) else []
            case Built():
                return self._built(term)
            case Join():
                return self._joined(term, term)
            case Receiver():
                return self._receiver(term)
            case Value():
                return self._of_value(term)
            case Applied():
                return self._of_applied(term)
        return None

    def _of_applied(self, term: Applied) -> Codes:
        if self._adds and self.knowledge.is_hopeless(term):
            return []
        found: list[Code] = []
        is_unreached = False
        for form in self.knowledge.forms(term):
            codes = self._joined(form, term) if isinstance(form, Join) else self.solve(form)
            is_unreached |= codes is None
            found += self._asking(term, form, _selecting(term, form, codes or ()))
        found = [each for each in found if not points_at_const(each)]
        if term.position is not None:
            found = without_detours(found)
        if term.name in self.knowledge.facts.type_properties:
            found = [each for each in found if not is_no_type(each)]
        if classes := self.knowledge.facts.classes_given.get(term.name):
            found = [each for each in found if not is_of_base_class(each, classes)]
        subject = term.subject
        if term.name == "pointee_type" and isinstance(subject, Value) and is_definition(subject):
            # A saved type outlives the value that it was read from, which any helper may erase.
            found = [
                replace(each, own_cells=each.own_cells | {STATE})
                if EXISTENCE in each.cells
                else each
                for each in found
            ]
        if is_unreached and (not found or root_of(term) is NOTHING):
            return None
        return best_of(found + self._hoisted(self.adder(term), found))

    def _hoisted(self, adder: Adder | None, codes: Sequence[Code]) -> list[Code]:
        """The first code that cannot be repeated, with a local for its part that has effects."""
        once = next((each for each in codes if each.is_once), None)
        made = hoisted(adder, once) if adder and once else None
        return [made] if made else []

    def _asking(self, term: Applied, form: Term, codes: Sequence[Code]) -> Sequence[Code]:
        """Note where the code asks a pointer that may be null, as an address cannot."""
        built = form.term if isinstance(form, Guarded) else form
        is_asking = self._adds and isinstance(built, Built) and isinstance(term.subject, Value)
        if not (is_asking and isinstance(built, Built) and set(built.parts) == {term.subject}):
            return codes
        made = Applied("made", term.subject)
        if self.knowledge.is_known(made) and NOTHING not in self.knowledge.leaves(made):
            return codes
        return [
            each if each.children[0].operand_of("&") else replace(each, asked=each.children[0])
            for each in codes
        ]

    def _of_value(self, value: Value) -> Codes:
        view, project = value.body.view, self.knowledge.project
        if is_null(view, value.node):
            return None
        held = type_of(view, value.node)
        if (cast := under_cast(value)) and syntax.compact(cast.node) in ("0", "NULL", "nullptr"):
            return []  # a GEP may have taken it to mean the pointer's own type
        habits = view.symbols.library.habits
        is_value = view.symbols.is_a(held, habits.erasable)
        of_operand = partial(operand_codes, self.knowledge, self._codes, value)
        found = [
            each
            for each in copies_of(value, of_operand, None if is_value else project)
            if not self.knowledge.follows
            or is_definition(value)
            or is_steady_at(project, each, value)
        ]
        if self._effort < Effort.THREADED:
            found = [each for each in found if not repeats_work(each)]
        if self._adds and view.symbols.is_a(held, habits.types) and _is_given_to_helper(value):
            found += self._hoisted(self._adder_for(value, value), found)
        forms = self.knowledge.forms(value) if self._is_worth_following(value) else ()
        if is_number := bool(held and held.is_builtin and not held.pointers):
            # A number that starts as zero is used as it is, unlike a null pointer.
            forms = [each for each in forms if not self.knowledge.may_be_zero(each)]
        if any(isinstance(each, Built) for each in forms):
            if has_macro_operand(value):
                found = []  # no later pass could tell the operand's type, and respell the copy
            elif self.knowledge.is_known(Applied("pointee_type", value)):
                found = [replace(each, is_old_form=True) for each in found]
        for form in forms:
            for each in self._codes(form):
                if held is not None and each.key.startswith("{"):
                    continue  # without their parameter's type, braces may pick another overload
                if may_replace(value, each):
                    # A number of unknown type is not converted, so it stays unknown.
                    found.append(each if each.held or is_number else replace(each, held=held))
        for name, role in self._api.roles.items() if self._effort > Effort.LOCAL else ():
            is_object = held is not None and held.pointers == role.is_handle
            if role.interchangeable and is_object and view.symbols.is_a(held, [role.class_name]):
                found.append(Code((Reached(name),), held))
            elif (
                role.interchangeable
                and held
                and held.pointers == 1
                and view.symbols.is_a(held, [role.class_name])
            ):
                found.append(prefixed("&", Code((Reached(name),))))
        return best_of(found)

    def _is_worth_following(self, value: Value) -> bool:
        """Beyond its own function, only a type or a number has a better name than its own."""
        view, node = value.body.view, value.node
        held = type_of(view, node)
        if (
            held is None
            or held.is_builtin
            or view.symbols.is_a(held, view.symbols.library.habits.types)
        ):
            return True
        local = scopes.local_named(view, node) if node.child_count == 0 else None
        if local is not None:
            return value.frame is not None or not scopes.is_parameter(local)
        is_local = node.child_count == 0 and scopes.find_local(view, syntax.text(node), node)
        return bool(is_local) or node.type == "parenthesized_expression"

    def _receiver(self, term: Receiver) -> Codes:
        value, node = term.call, term.node
        if node is not None and term.access is not None:
            codes = self._codes(value.at(node))
            if syntax.operator(term.access) == ".":
                return [prefixed("&", each) for each in codes]
            return [each if each.is_indirect else replace(each, is_indirect=True) for each in codes]
        frame = value.frame
        while frame is not None and frame.function.is_lambda:
            frame = frame.call.frame
        if frame is not None:
            return self._codes(Receiver(frame.call))
        this = this_of(value)
        found = [this] if this else []
        view = value.body.view
        for name, role in self._api.roles.items() if self._effort > Effort.LOCAL and this else ():
            if role.interchangeable and view.symbols.is_a(found[0].held, [role.class_name]):
                found.append(prefixed("&", Code((Reached(name),))))
        return found

    def _built(self, term: Built) -> Codes:
        if self._effort < Effort.THREADED and _is_choice(term):
            return []  # a reader would rather see a local
        options = []
        for codes in map(self.solve, term.parts):
            if codes is not None and not codes:
                return []
            options.append(codes)
        if None in options:
            return None
        listed = [
            list(codes or ()) if term.stated_for else list(_as_pointers(term, part, codes or ()))
            for part, codes in zip(term.parts, options, strict=True)
        ]
        if not all(listed):
            return []
        longest = max(map(len, listed), default=1)
        built = (
            self._reading(_filled(term, [each[min(rank, len(each) - 1)] for each in listed]), term)
            for rank in range(longest)
        )
        return best_of(each for each in built if not (term.stated_for and names_local(each)))

    def _reading(self, code: Code, term: Built) -> Code:
        """A derivation that asks an instruction or a global needs it to be still there."""
        # The holes of a stated fact may each be carried along a route.
        parts = [e.branches[0].term if isinstance(e, Join) else e for e in term.parts]
        for part in parts:
            if isinstance(part, Value | Receiver) and may_be_erased(part):
                # The pointer keeps alive what it is made from, but not the user that names it.
                cell = STATE if isinstance(part, Receiver) else EXISTENCE
                code = replace(code, own_cells=code.own_cells | {cell})
        operands = (each.call if isinstance(each, Receiver) else each for each in parts)
        if value := next((each for each in operands if isinstance(each, Value)), None):
            code = with_members_read(code, value.body.view)
        return with_variables_read(code, term.stated_for) if term.stated_for else code

    def _joined(self, join: Join, term: Term) -> Codes:
        if join.is_open and self._effort is not Effort.GUESSED:
            return []
        adder = self.adder(term)
        assigned = join.end if any(isinstance(b.route, Assign) for b in join.branches) else None
        own = _declared(assigned) if adder and assigned else None
        carrier = Carrier(
            self.knowledge.project, self._codes, join, companion_name(term, own) if own else ""
        )
        common: dict[str, Code] | None = None
        for branch in join.branches:
            if (codes := self.solve(branch.term)) is None:
                continue
            carried = {each.key: each for each in carrier.carried(codes, branch)}
            if common is not None:
                carried = {
                    key: each.needing(carried[key].needs)
                    for key, each in common.items()
                    if key in carried and not each.is_once
                }
            common = carried
            if not common:
                break
        if common is None:
            return None
        found = list(common.values())
        if found and self._adds and any(self.solve(each.term) is None for each in join.branches):
            found = [
                replace(each, assumes_use=True) if may_crash(each, join.end) else each
                for each in found
            ]
        if len(join.branches) > 1 and join.condition is not None:
            found = [each for each in found if not each.is_once] + list(
                self._chosen(join, join.condition)
            )
        if adder and join.variable is not None:
            if fork_before(self.knowledge, join) is None:
                found += filter(None, [companion(adder, join)])
        elif adder and join.callers is not None and self._effort >= Effort.THREADED:
            is_fixed = counts_parameter(self.knowledge.facts, join.end)
            added = None if is_fixed else parameter(adder, join)
            found += [added] if isinstance(added, Code) else []
        return best_of(found)

    def _chosen(self, join: Join, condition: Value) -> Iterator[Code]:
        contents = contents_of(condition.body.view, condition.node)
        tests = [
            replace(each, own_cells=each.own_cells.union(contents))
            for each in tested_codes(self.knowledge, self._codes, condition)
        ]
        options = (tests, *(self._codes(each.term) for each in join.branches))
        test, *arms = (
            next((each for each in codes if not each.is_once), None) for codes in options
        )
        if test is None or arms[0] is None or arms[1] is None or arms[0].key == arms[1].key:
            return
        is_steady = is_steady_at(self.knowledge.project, test, join.end)  # an arm may change it
        if not is_steady or may_flip(self.knowledge, condition):
            return
        yes, no = arms[0], arms[1]
        name, held = self._type_name(join.end), None
        if yes.held is None or no.held is None or yes.held.name != no.held.name:
            # Two classes of type have no common type of their own accord.
            if name is None:
                return
            is_base = any(each.held and f"{each.held.name} *" == name for each in (yes, no))
            yes = (
                yes
                if is_base or not name.endswith("*")
                else Code((f"static_cast<{name}>(", yes, ")"))
            )
            held = type_named(name)
        asked = yes.asked or no.asked
        yield from [] if asked else [Code((test, " ? ", yes, " : ", no), held, is_postfix=False)]

    def adder(self, term: Term) -> Adder | None:
        facts = self.knowledge.facts
        if not (self._adds and isinstance(term, Applied) and term.name in facts.type_properties):
            return None
        root = root_of(term)
        return self._adder_for(term, root.end if isinstance(root, Join) else root)

    def _adder_for(self, term: Term, root: Term) -> Adder | None:
        name, asking = self._type_name(root), self.knowledge.facts.asking_names
        project = self.knowledge.project
        return Adder(term, name, self.solve, self.place_at, project, asking) if name else None

    def _type_name(self, term: Term) -> str | None:
        """How the API of the pointer spells the class of types."""
        found = self.knowledge.first_found(Applied("type_name", term))
        return found.text if isinstance(found, Literal) else None


def _selecting(term: Applied, form: Term, codes: Sequence[Code]) -> Sequence[Code]:
    """Note where the code takes a part out of a type, which may not have that part."""
    built = form.term if isinstance(form, Guarded) else form
    is_selecting = isinstance(built, Built) and term.name not in POINTEE_PROPERTIES
    return [replace(each, selects_part=True) for each in codes] if is_selecting else codes


def _as_pointers(term: Built, part: Term, codes: Sequence[Code]) -> Iterator[Code]:
    """A derivation takes a pointer, where the source may have a reference or a wrapper."""
    view = part.body.view if isinstance(part, Value) else None
    casts = any(isinstance(each, str) and "cast<" in each for each in term.template)
    for code in codes:
        if view and is_value_or_type(view, code.held):
            yield prefixed("&", code)
        elif not (view and casts and calls.is_project_class(view, code.held)):
            yield code


def _is_choice(term: Built) -> bool:
    return term.stated_for is None and any(isinstance(e, str) and " ? " in e for e in term.template)


def _is_given_to_helper(value: Value) -> bool:
    call = syntax.call_taking(value.node)
    return call is not None and not calls.is_library_call(value.body.view, call)


def _declared(target: Value) -> Value | None:
    local = scopes.find_local(target.body.view, syntax.text(target.node), target.node)
    return target.at(local.node) if local and local.node else None


def _filled(term: Built, codes: list[Code]) -> Code:
    parts: list[Part] = []
    for each in openings(term.template):
        if isinstance(each, str):
            parts.append(each)
            continue
        code = codes.pop(0)
        if each.operator:
            parts.append(Dot(code, each.operator))
        elif code.key:
            parts.append(code)
        elif parts and isinstance(parts[-1], str):
            parts[-1] = parts[-1].removesuffix(", ")  # an argument that was left out
    outside, count = "".join(each for each in parts if isinstance(each, str)), 1
    while count:
        outside, count = _INNERMOST.subn("", outside)
    is_postfix = not _OPERATOR.search(outside)
    return Code(tuple(filter(None, parts)), is_postfix=is_postfix, assumes_use=term.is_partial)


def _narrow(assumed: Codes, found: Codes) -> tuple[Codes] | None:
    if found is None:
        return None if assumed is None else ([],)
    keys = {each.key for each in found}
    if assumed is not None and all(each.key in keys for each in assumed):
        return None
    return (
        [
            each.without_needs()
            for each in (found if assumed is None else assumed)
            if each.key in keys
        ],
    )
