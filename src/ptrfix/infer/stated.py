"""The pointees that a user states in `ptrfix.toml`."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import (
    accessed_class,
    called_class,
    callee,
    chosen_overloads,
    type_of,
)
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.overloads import parameters_of
from ptrfix.cpp.names.symbols import class_type
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import declares_virtual
from ptrfix.cpp.text.types import CppType, agreed
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.index.callers import callers_of
from ptrfix.index.functions import Function, class_of_method, signature_of
from ptrfix.index.project import Index
from ptrfix.infer import entries, summaries
from ptrfix.infer.causes import unknown
from ptrfix.infer.fitting import Filling, fills_as_meant, misread_name
from ptrfix.infer.keys import Key, call_key, cell_key, function_key, texts_for
from ptrfix.infer.terms import (
    Across,
    Applied,
    Branch,
    Built,
    Join,
    Receiver,
    Role,
    Term,
    Value,
)
from ptrfix.rules.schema import POINTEE_PROPERTIES, Facts
from ptrfix.rules.templates import Hole


class _Subject(NamedTuple):
    keys: Sequence[Key]  # its own, then those of what it overrides
    holes: Mapping[str, Term]
    fillings: Mapping[str, Filling]


_NO_SUBJECT = _Subject((), {}, {})


def fact_about(facts: Facts, project: Index | None, term: Applied, value: Value) -> Term | None:
    if not facts.stated or term.name not in POINTEE_PROPERTIES:
        return None
    keys, holes, fillings = _subject(facts, project, value)
    texts = (each for key in keys for each in texts_for(project, key, facts.stated))
    template = next((facts.stated[each] for each in texts), None)
    if template is None or not fills_as_meant(value.body.view, template, fillings):
        return None
    if lost := misread_name(project, template, "::".join(keys[0].home), value):
        fact = f"the fact that is stated for `{syntax.brief(value.node)}`"
        return unknown(value, f"{fact} names `{lost}`, which is out of reach or hidden there")
    names = [each.term.name for each in template if isinstance(each, Hole)]
    if any(name not in holes and (name.isdigit() or name == "self") for name in names):
        return None
    parts = tuple(holes.get(name) or Role(name) for name in names)
    told = parts[0] if len(template) == 1 and parts else Built(template, parts, value)
    return entries.from_entry(value, told) if entries.table_read(value) else told


def key_of(facts: Facts, value: Value) -> Key | None:
    """Under which a fact about the value is looked up."""
    return next(iter(_subject(facts, None, value).keys), None)


def _subject(facts: Facts, project: Index | None, value: Value) -> _Subject:
    view, node = value.body.view, value.node
    if table := entries.table_read(value):
        whole = _subject(facts, project, table)
        return whole._replace(keys=[e._replace(suffix=f"{e.suffix}[]") for e in whole.keys])
    if node.type == "call_expression":
        return _result(value)
    local = scopes.local_named(view, node) if node.child_count == 0 else None
    if local and scopes.is_parameter(local) and (position := summaries.parameter_position(value)):
        is_stated = any(_function_in(key) == position[0].name for key in facts.stated)
        return _parameter(project if is_stated else None, value, *position)
    cell = cell_of(view, node)
    if cell is None or cell.storage not in (Storage.MEMBER, Storage.GLOBAL):
        return _NO_SUBJECT
    is_access = node.type == "field_expression"
    holder = accessed_class(view, node) if is_access else method_at(view, node).this
    key = cell_key(cell)
    return _Subject([key], {"self": Receiver(value)}, _self(view, holder, key))


def _result(call: Value) -> _Subject:
    view, found = call.body.view, callee(call.body.view, call.node)
    if (key := call_key(call)) is None:
        return _NO_SUBJECT
    counted = list(takewhile(lambda each: "pack" not in each.type, syntax.arguments(call.node)))
    passed = (Join(call, (Branch(call.at(each), Across()),)) for each in counted)
    holes = {str(n): each for n, each in enumerate(passed, 1)}
    chosen = chosen_overloads(view, call.node)
    meant = zip(*(parameters_of(view.symbols, each, found.owner) for each in chosen), strict=False)
    fillings = {
        hole: Filling(type_of(view, argument), agreed(taken))
        for hole, argument, taken in zip(holes, counted, meant, strict=False)
    }
    fillings |= _self(view, called_class(view, call.node), key)
    return _Subject([key], {**holes, "self": Receiver(call)}, fillings)


def _self(view: View, holder: CppType | None, key: Key) -> dict[str, Filling]:
    is_member = view.symbols.is_a(holder, ["::".join(key.home)])
    return {"self": Filling(holder, class_type(key.home))} if is_member else {}


def _parameter(project: Index | None, name: Value, function: Function, index: int) -> _Subject:
    """An override has the facts of its bases by position, since it may name its own otherwise."""
    holes = {str(n): name.at(each) for n, each in enumerate(function.parameter_names, 1)}
    owner, own = signature_of(function).owner, class_of_method(function)
    keys = [function_key(function, syntax.text(name.node))]
    first = name.body.view.symbols.definition(owner) if owner and owner != own.name else None
    if project and first and declares_virtual(*first, function.name):
        declared = callers_of(project, function).declarations
        for base in name.body.view.symbols.lineage(own)[1:]:
            for each in (e for e in declared if class_of_method(e).name == base.name):
                keys.append(function_key(each, syntax.text(each.parameter_names[index])))
    return _Subject(list(filter(None, keys)), {**holes, "self": Receiver(name)}, {})


def _function_in(key: str) -> str | None:
    return key.partition("(")[0].rpartition("::")[2] if "(" in key else None


def counts_parameter(facts: Facts, name: Value) -> bool:
    """Whether a fact names this parameter, or a later one, by a number that would then be wrong."""
    position = summaries.parameter_position(name)
    return position is not None and any(
        isinstance(each, Hole) and each.term.name.isdigit() and int(each.term.name) > position[1]
        for key, template in facts.stated.items()
        if _function_in(key) == position[0].name
        for each in template
    )
