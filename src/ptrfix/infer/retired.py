"""The values whose pointee a version guard may have made another in the old program."""

from ptrfix.cpp.control import versioned
from ptrfix.cpp.control.versioned import Guard
from ptrfix.cpp.names.inference import class_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import has_word, word_offsets
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.index.project import Index
from ptrfix.infer.terms import Cause, Unknown, Value
from ptrfix.memo import lasting

_TEXT = "a version guard here may give the old and the new releases different pointees"


def doubt_about(project: Index | None, value: Value, *, is_pointer: bool = False) -> Unknown | None:
    """`is_pointer` says that the value is taken for a pointer, or for a pointer type."""
    guards = [*_bearing_on(value), *filter(None, [_writing(project, value)])]
    if not guards:
        return None
    view = value.body.view
    held = class_of(view, value.node)
    is_type = view.symbols.is_a(held, view.symbols.library.habits.types)
    if (is_type or calls.is_steady(view, held)) and not is_pointer:
        return None
    # Any pointer type will do as a new argument, so it shows no pointee.
    may_stand_in = is_pointer and is_type is not False and not calls.asks_type(view, value.node)
    text = value.node.text or b""
    found = next((e for e in guards if not e.only_adds or (may_stand_in and e.is_new(text))), None)
    return found and Unknown(Cause(_TEXT, found.file, found.branch.group), value.body)


def _bearing_on(value: Value) -> list[Guard]:
    body, node, _ = value
    file = body.unit.file
    invocation = body.expansion.invocation_at(node.start_byte) if body.expansion else None
    written = file.masked[slice(*invocation.written)] if invocation else b""
    found = versioned.behind_macros(body.unit, written)
    found += (each for each in versioned.guards_in(body) if _may_change(each, value))
    if not (guards := versioned.guards_of(body.unit, file)):
        return found
    lineage = list(file.branches.at(body.offset_of(node)).lineage())
    groups = {each.group for each in lineage}
    # The code that a new branch replaces may stand under an `#if` of its own.
    has_loose_end = any(each.old.strip() and not each.new.strip() for each in guards)
    found += (
        each
        for each in guards
        if each.branch.group in groups and (each.old.strip() or each.only_adds or has_loose_end)
    )
    return [each for each in found if each.branch not in lineage]


def _may_change(guard: Guard, value: Value) -> bool:
    node = value.node
    is_returned = node.parent is not None and node.parent.type == "return_statement"
    if is_returned and not guard.only_adds and has_word(guard.text, "return"):
        return True
    return guard.may_change_all or guard.may_change(syntax.text(syntax.last_name(node)))


def _writing(project: Index | None, value: Value) -> Guard | None:
    cell = cell_of(value.body.view, value.node) if project else None
    if not (project and cell and cell.storage in (Storage.MEMBER, Storage.GLOBAL)):
        return None
    return _first_writing(project, cell.name, cell.storage is Storage.MEMBER)


@lasting
def _first_writing(project: Index, name: str, is_member: bool) -> Guard | None:
    for file in project.mentioning(name):
        code, is_selected = file.masked, is_member and file.is_c
        branches = {
            file.branches.at(at)
            for at in word_offsets(code, name.encode())
            if versioned.is_changed(code, at + len(name))
            and (not is_selected or code.endswith((b".", b"->"), 0, at))
        }
        around = {outer for each in branches for outer in each.lineage() if outer.parent}
        groups = {each.group for each in around - {file.include_guard}}
        for guard in versioned.guards_of(project.unit(file), file) if groups else ():
            if guard.branch.group in groups and not guard.only_adds:
                return guard
    return None
