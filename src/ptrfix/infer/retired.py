"""Code that a version guard leaves to the releases with typed pointers.

The pointee that an old call meant may have come from there. The builds that are analysed lack it,
and may have other code in its place.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ptrfix.cpp import calls, syntax
from ptrfix.cpp.bodies import Body, Unit
from ptrfix.cpp.branches import Branch
from ptrfix.cpp.cells import Storage, cell_of
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.hidden_names import words_behind
from ptrfix.cpp.inference import class_of
from ptrfix.cpp.lexing import DEFINED_NAME, NAME, has_word, word_offsets
from ptrfix.index.project import Index
from ptrfix.infer.terms import Cause, Unknown, Value
from ptrfix.memo import lasting, remembered

_TEXT = "a version guard here may give the old and the new releases different pointees"
_TOKEN = re.compile(rb"[A-Za-z_]\w*?(?=2?\b)|\w+|[^\s\\]")  # the C API's new calls end in 2
_ASSIGNMENT = re.compile(rb"\s*(?:\[[^;\]]*\]\s*)*=(?!=)")

_Arguments = list[list["bytes | _Arguments"]]  # the tokens of each, with a list for each `(...)`


class Retired(NamedTuple):
    file: SourceFile
    branch: Branch  # it may be an `#else` that is not written
    text: bytes  # with that of the branches which take its place
    has_cast: bool  # then it may change any pointer that it names

    def may_change(self, name: str) -> bool:
        ends = (at + len(name) for at in word_offsets(self.text, name.encode()))
        return any(self.has_cast or _ASSIGNMENT.match(self.text, each) for each in ends)


def doubt_about(project: Index | None, value: Value, *, is_pointer: bool) -> Unknown | None:
    """`is_pointer` says that the value is taken for a pointer, or for a pointer type."""
    body = value.body
    own = (each for each in _retired_in(body.unit, body.unit.file) if _bears_on(each, value))
    found = next(own, None) or behind_macro(value) or _writing(project, value)
    if found is None:
        return None
    held, habits = class_of(body.view, value.node), body.view.symbols.library.habits
    is_other = calls.is_steady(body.view, held) or body.view.symbols.is_a(held, habits.types)
    if is_other and not is_pointer:
        return None
    return Unknown(Cause(_TEXT, found.file, found.branch.group), body)


def may_change_in(body: Body, name: str) -> bool:
    inside = (e for e in _retired_in(body.unit, body.unit.file) if body.span.holds(e.branch.group))
    return any(each.may_change(name) for each in inside)


def behind_macro(value: Value) -> Retired | None:
    """The old definition of a macro in whose use the value stands."""
    body, node, _ = value
    invocation = body.expansion.invocation_at(node.start_byte) if body.expansion else None
    if invocation is None or not (macros := _retired_macros(body.unit)):
        return None
    includes = body.view.symbols.includes
    written = NAME.findall(body.unit.file.masked, *invocation.written)
    behind = words_behind(includes, (each for each in written if includes.macros(each.decode())))
    used = macros.keys() & {*written, *map(str.encode, behind)}
    return macros[min(used)] if used else None


def _bears_on(retired: Retired, value: Value) -> bool:
    body, node, _ = value
    lineage = list(retired.file.branches.at(body.offset_of(node)).lineage())
    if retired.branch in lineage:
        return False
    is_beside = any(each.group == retired.branch.group for each in lineage)
    if is_beside and _text_of(retired.file, retired.branch).strip():
        return True  # it stands in the old code's place
    if not body.span.holds(retired.branch.group):
        return False
    is_returned = node.parent is not None and node.parent.type == "return_statement"
    if is_returned and has_word(retired.text, "return"):
        return True
    return retired.may_change(syntax.text(syntax.last_name(node)))


def _writing(project: Index | None, value: Value) -> Retired | None:
    cell = cell_of(value.body.view, value.node) if project else None
    if not (project and cell and cell.storage in (Storage.MEMBER, Storage.GLOBAL)):
        return None
    return _first_writing(project, cell.name, cell.storage is Storage.MEMBER)


@lasting
def _first_writing(project: Index, name: str, is_member: bool) -> Retired | None:
    for file in project.mentioning(name):
        code, is_selected = file.masked, is_member and file.is_c
        branches = {
            file.branches.at(at)
            for at in word_offsets(code, name.encode())
            if _ASSIGNMENT.match(code, at + len(name))
            and (not is_selected or code.endswith((b".", b"->"), 0, at))
        }
        around = {outer for each in branches for outer in each.lineage() if outer.parent}
        guarded = _retired_in(project.unit(file), file) if around - {file.include_guard} else ()
        groups = {each.group for each in around}
        if found := next((each for each in guarded if each.branch.group in groups), None):
            return found
    return None


@remembered
def _retired_macros(unit: Unit) -> dict[bytes, Retired]:
    found = (each for file in unit.symbols.includes.project for each in _retired_in(unit, file))
    return {name: each for each in found for name in DEFINED_NAME.findall(each.text)}


@remembered
def _retired_in(unit: Unit, file: SourceFile) -> list[Retired]:
    """Those that do more than leave out the arguments which new releases need."""
    cast = re.compile(unit.symbols.library.pattern("retypes-pointer").pattern.encode())
    found = []
    for group in file.branches.groups.values():
        for branch in (each for each in group if unit.is_retired(each)):
            old = _text_of(file, branch)
            others = [_text_of(file, e) for e in group if e is not branch and unit.builds_of(e)]
            lost = [len(cast.findall(old)) - len(cast.findall(each)) for each in others]
            before, *after = (_arguments(iter(_TOKEN.findall(each))) for each in (old, *others))
            if any(lost) or not all(_only_adds(before, each) for each in after):
                text = b"\n".join([old, *others])
                found.append(Retired(file, branch, text, any(each > 0 for each in lost)))
    return found


def _arguments(tokens: Iterator[bytes], *, is_inner: bool = False) -> _Arguments:
    """A guard may stand within a call, so the outermost text is read as arguments too."""
    found: _Arguments = [[]]
    for token in tokens:
        if token == b")" and is_inner:
            break
        if token == b",":
            found.append([])
        else:
            found[-1].append(_arguments(tokens, is_inner=True) if token == b"(" else token)
    return [] if is_inner and found == [[]] else found


def _only_adds(old: _Arguments, new: _Arguments) -> bool:
    rest = iter(new)
    return all(
        any(len(each) == len(other) and all(map(_is_kept, each, other)) for other in rest)
        for each in old
    )


def _is_kept(old: "bytes | _Arguments", new: "bytes | _Arguments") -> bool:
    return old == new if isinstance(old, bytes) or isinstance(new, bytes) else _only_adds(old, new)


def _text_of(file: SourceFile, branch: Branch) -> bytes:
    return file.masked[slice(*file.branches.spans.get(branch, (0, 0)))]
