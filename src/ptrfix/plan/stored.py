"""Carry code from a write of a member or global to a read of it, which may be anywhere."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ptrfix.cpp.control.changes import step_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.index.project import Index
from ptrfix.index.writers import Write
from ptrfix.infer.terms import (
    Receiver,
    Term,
    Value,
    chain_of,
)
from ptrfix.plan.code import Code
from ptrfix.plan.copying import CodesOf, copies_of
from ptrfix.plan.pairing import holds_type
from ptrfix.plan.rebasing import Rebasing, equations
from ptrfix.plan.settling import Settling
from ptrfix.plan.siblings import kept_in_members
from ptrfix.plan.steadiness import changes_to, is_steady_at, is_steady_between
from ptrfix.plan.twins import read_through, twins_of


class Reading(NamedTuple):
    project: Index | None
    codes_of: CodesOf
    end: Value  # the read

    def carried(self, codes: Sequence[Code], term: Term, write: Write) -> Iterator[Code]:
        """`codes` are those of the term at the write."""
        for code in (each for each in codes if not each.is_once):
            names = chain([code], kept_in_members(self.project, self.codes_of, code, write))
            yield from islice(filter(None, (self._stored(each, write) for each in names)), 1)
        asked = [name for name, _ in chain_of(term)] if codes else []
        if asked == ["pointee"]:
            yield from self._through_twins(codes, write)
        elif asked and self._is_itself(codes, write):
            yield from copies_of(self.end, self.codes_of)

    def _reader(self) -> Code | None:
        """The object whose member is read."""
        return next((e for e in self.codes_of(Receiver(self.end)) if not e.is_once), None)

    def _stored(self, code: Code, write: Write) -> Code | None:
        """In terms of the object that is read, where the code reads the one that is written."""
        if code.is_closed:
            return code
        # A helper that is lent the member may also change which object its spelling means.
        if _calls_virtual(code) or write.access.use is Use.ESCAPE:
            return None
        known: dict[str, Code] = {}
        reader, cell = self._reader(), cell_of(self.end.body.view, self.end.node)
        is_braced = write.target is None and write.access.actor == write.access.value
        if reader and cell and cell.storage is Storage.MEMBER and not is_braced:
            target = write.target or write.access.actor
            while target.type == "subscript_expression":
                target = target.children[0]
            for outside in self.codes_of(Receiver(Value(write.body, target))):
                if not (outside.is_once or self._has_moved_on(outside, write)):
                    known |= equations(outside, reader)
        moved = Rebasing(known, lambda _: False, write.body.view, self.end.body.view).of(code)
        if moved is None or cell is None or self.project is None:
            return None
        if not Settling(self.project, self.codes_of, write, cell).holds_for(code, known):
            return None
        return moved if is_steady_at(self.project, moved, self.end) else None

    def _is_itself(self, codes: Sequence[Code], write: Write) -> bool:
        """Whether the answer is the very type that is stored, as in a list's node."""
        view, target = write.body.view, write.target
        stored = cell_of(self.end.body.view, self.end.node)
        if not (stored and target and write.access.use is Use.ASSIGN):
            return False
        reading = {each.key for each in codes if stored in each.own_cells}
        own = copies_of(Value(write.body, target), self.codes_of) if reading else ()
        return holds_type(view.symbols, stored.held) and any(e.key in reading for e in own)

    def _through_twins(self, codes: Sequence[Code], write: Write) -> Iterator[Code]:
        project, end = self.project, self.end
        stored = cell_of(end.body.view, end.node)
        if project is None or stored is None or stored.storage is not Storage.MEMBER:
            return
        for twin in twins_of(project, write, stored):
            given = {each.key for each in self.codes_of(Value(write.body, twin.value))}
            equal = (e for e in codes if e.key in given and not (e.is_once or e.needs))
            if not any(is_steady_between(each, write.body, *twin.stretch) for each in equal):
                continue
            reader = self._reader()
            if reader is None or (read := read_through(reader, twin, end.body.view)) is None:
                continue
            settling = Settling(project, self.codes_of, write, stored, twin.cell)
            if settling.holds_for(read, [reader.key]) and is_steady_at(project, read, end):
                yield read

    def _has_moved_on(self, receiver: Code, write: Write) -> bool:
        """A store through a reference goes to the object that its code meant at the binding."""
        body, target, access, _ = write
        if target is None or syntax.holds(access.actor, target):
            return False
        start, end = step_of(body, target), step_of(body, access.actor)
        marks = changes_to(self.project, receiver, body)
        return not (start and end) or any(body.graph.passes(start, end, e, ()) for e in marks)


def _calls_virtual(code: Code) -> bool:
    """A store may run while its object is constructed, when such a call reaches no overrider."""
    names = [each.name for each in code.helpers]
    return len(set(names)) < len(names) or any(map(_calls_virtual, code.children))
