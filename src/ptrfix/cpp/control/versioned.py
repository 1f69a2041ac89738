"""What the text of a version guard shows about the difference between old and new builds.

The builds that are analysed lack the code for the releases with typed pointers, and may have other
code in its place.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ptrfix.cpp.control.bodies import Body, Unit
from ptrfix.cpp.parsing.expansion import bodies_behind, visible_definitions
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import DEFINED_NAME, JUMP, NAME, closing_bracket, has_word, word_offsets
from ptrfix.memo import remembered

_TOKEN = re.compile(rb"\w+|[^\s\\]")
_SECOND_FORM = re.compile(rb"(?<=[a-zP])2(?=\s*\()")  # as in the C API's `LLVMBuildLoad2`
_CHANGE = re.compile(rb"[\s)]*(?:\[[^;\]]*\][\s)]*)*(?:=(?!=)|\.\s*\w+\s*\()")
_OPENING = re.compile(rb"\s*\(")
_ASSIGNMENT = re.compile(rb"(?<![=!<>])=(?!=)")
_ASSIGNS_OLD_NAME = re.compile(rb"(?:^|[;{}()])\s*\w+[\s)]*=(?!=)")
_DECLARATION = re.compile(rb"(?:^|(?<=;))\s*(?!else\b|return\b)[\w:]+[\s*]+(\w+)\s*=[^;{}]*;")
_TEST = re.compile(rb"\b(?:if|else)\b|&&|\|\|")
# The tokens of each argument, with such a list for each `(...)` among them.
_Arguments: TypeAlias = "list[list[bytes | _Arguments]]"


class Guard(NamedTuple):
    file: SourceFile
    branch: Branch  # the old one, which may be an `#else` that is not written
    old: bytes  # each with the bodies of the macros that it uses
    new: bytes
    only_adds: bool  # the new text is the old one with more arguments and new variables
    may_change_all: bool  # the pointers of its function, and not only those that it names

    @property
    def text(self) -> bytes:
        return self.old + b"\n" + self.new

    def is_new(self, code: bytes) -> bool:
        """Whether the old text lacks it."""
        wanted, old = (b" %s " % b" ".join(_TOKEN.findall(each)) for each in (code, self.old))
        return wanted not in old

    def may_change(self, name: str) -> bool:
        ends = (at + len(name) for at in word_offsets(self.text, name.encode()))
        return not self.only_adds and any(is_changed(self.text, each) for each in ends)


def is_changed(code: bytes, name_end: int) -> bool:
    """Whether the name, or an element of it, is assigned there or has a method called."""
    return _CHANGE.match(code, name_end) is not None


def may_change_in(body: Body, name: str) -> bool:
    return any(each.may_change_all or each.may_change(name) for each in guards_in(body))


@remembered
def guards_in(body: Body) -> list[Guard]:
    """With those of the macros that the function uses, if they reach beyond their own use."""
    unit, code = body.unit, body.unit.file.masked[slice(*body.span)]
    found = [each for each in guards_of(unit, unit.file) if body.span.holds(each.branch.group)]
    for name in NAME.finditer(code):
        for guard in (each for each in _behind_name(unit, name[0]) if not each.only_adds):
            end = closing_bracket(code, name.end()) if _OPENING.match(code, name.end()) else None
            use = _with_macro_bodies(unit, code[name.start() : end or name.end()])
            if _ASSIGNMENT.search(use) or JUMP.search(use):
                found.append(guard._replace(may_change_all=True))
    return list(dict.fromkeys(found))


def behind_macros(unit: Unit, code: bytes) -> list[Guard]:
    """The guards that define the macros which the code uses."""
    names = dict.fromkeys(NAME.findall(code))
    return [guard for each in names for guard in _behind_name(unit, each)]


@remembered
def _behind_name(unit: Unit, name: bytes) -> list[Guard]:
    known = visible_definitions(unit.symbols.includes)
    names = dict.fromkeys(NAME.findall(_with_macro_bodies(unit, name))) if name in known else ()
    definitions = (each for one in names for each in known.get(one, ()))
    groups = dict.fromkeys(
        (each.file, outer.group)
        for each in definitions
        for outer in each.branch.lineage()
        if outer.parent and outer is not each.file.include_guard
    )
    return [guard for file, group in groups for guard in _of_group(unit, file, group)]


@remembered
def guards_of(unit: Unit, file: SourceFile) -> list[Guard]:
    return [each for group in file.branches.groups for each in _of_group(unit, file, group)]


@remembered
def _of_group(unit: Unit, file: SourceFile, group: int) -> list[Guard]:
    old = (e for e in file.branches.groups[group] if unit.is_retired(e) is not False)
    return [guard for each in old if (guard := _guard(unit, file, each))]


def _guard(unit: Unit, file: SourceFile, branch: Branch) -> Guard | None:
    """A branch that may or may not be the old one counts if it has a cast that another lacks.

    Whole functions that have no other form are only left out of some builds.
    """

    def text_of(each: Branch) -> bytes:
        return file.masked[slice(*file.branches.spans.get(each, (0, 0)))]

    group = file.branches.groups[branch.group]
    others = [e for e in group if e is not branch and (unit.builds_of(e) or unit.is_ahead(e))]
    written = list(map(text_of, others))
    end = max(file.branches.spans.get(each, (0, 0))[1] for each in group)
    after = file.masked[end : file.outline.declaration_at(end).end]
    only_adds = all(_only_adds_to(text_of(branch), each, after) for each in written)
    old, *new = (_with_macro_bodies(unit, each) for each in (text_of(branch), *written))
    cast = re.compile(unit.symbols.library.pattern("retypes-pointer").pattern.encode())
    had, *have = (len(cast.findall(each)) for each in (old, *new))
    loses_cast = had > min(have, default=had)
    is_alternative = any(map(bytes.strip, new)) or file.outline.block_at(branch.group)[1]
    if not (unit.is_retired(branch) or (loses_cast and is_alternative)):
        return None
    only_adds &= set(have) <= {had}
    text = b"\n".join(new)
    # An old cast may be stored through any alias. A type or a flag may bear on any pointer.
    is_one_sided = not (old.strip() and text.strip())
    may_change_all = not only_adds and bool(
        loses_cast
        or (is_one_sided and _ASSIGNS_OLD_NAME.search(old + text))
        or (any(map(unit.builds_of, others)) and any(map(_redirects, (text_of(branch), *written))))
    )
    return Guard(file, branch, old, text, only_adds, may_change_all)


def _redirects(code: bytes) -> bool:
    """Whether it has a say in which of the code around it runs."""
    is_whole = code.rstrip().endswith((b";", b"}")) and code.count(b"{") == code.count(b"}")
    is_own_case = has_word(code, "case") and not has_word(code, "goto")
    return bool((JUMP.search(code) and not is_own_case) or (_TEST.search(code) and not is_whole))


def _with_macro_bodies(unit: Unit, code: bytes) -> bytes:
    """Of the macros that it uses, but does not define."""
    includes = unit.symbols.includes
    names = set(NAME.findall(code)).difference(DEFINED_NAME.findall(code))
    macros = sorted(visible_definitions(includes).keys() & names)
    return b"\n".join([code, *(body for each in macros for body in bodies_behind(includes, each))])


def _only_adds_to(old: bytes, new: bytes, after: bytes) -> bool:
    """Arguments, and variables for those. One that is named `after` the guard may hide another."""
    rest = _DECLARATION.sub(lambda each: each[0] * has_word(old + after, each[1].decode()), new)
    return _only_adds(_read(old), _read(rest if old.strip() else new))


def _read(code: bytes) -> _Arguments:
    """A guard may stand within a call, so the outermost text is read as arguments too."""
    return _arguments(iter(_TOKEN.findall(_SECOND_FORM.sub(b"", code))), is_inner=False)


def _arguments(tokens: Iterator[bytes], *, is_inner: bool) -> _Arguments:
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
    return all(any(_is_kept(each, other) for other in rest) for each in old)


def _is_kept(old: Sequence["bytes | _Arguments"], new: Sequence["bytes | _Arguments"]) -> bool:
    return len(old) == len(new) and all(
        one == other
        if isinstance(one, bytes) or isinstance(other, bytes)
        else _only_adds(one, other)
        for one, other in zip(old, new, strict=True)
    )
