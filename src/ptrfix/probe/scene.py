"""A site in its function, and what may have happened on the way to it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import changes_of, is_disturbed
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.control.running import runs_project_code
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import behind_arrow
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses.cells import Cell
from ptrfix.index.project import Index
from ptrfix.memo import remembered
from ptrfix.probe.callees import Deeds, deeds_in, deeds_of_call
from ptrfix.probe.schema import Probing

_CHOOSING = frozenset({"if_statement", "switch_statement", "while_statement"})
_MAY_BE_SKIPPED = (
    syntax.LOOPS
    | syntax.FUNCTIONS
    | syntax.CLASSES
    | {"case_statement", "catch_clause", "sizeof_expression", "decltype", "ERROR"}
)


class Thing(NamedTuple):
    """An expression that a probe may evaluate."""

    text: str
    key: str  # with macros expanded, and no white space
    held: CppType | None  # the class, behind any pointer
    is_indirect: bool
    is_alive: bool  # unless it is null. Otherwise it may only be compared
    guards: tuple[str, ...] = ()  # to be tested first, in this order
    locals: frozenset[str] = frozenset()
    hops: int = 0  # how many members and calls lie between it and what the function names
    is_smart: bool = False  # it is indirect, and no plain pointer

    @property
    def is_this(self) -> bool:
        return self.text == "this"

    @property
    def guards_of_use(self) -> tuple[str, ...]:
        """What must hold before its object is touched."""
        return (*self.guards, self.text) if self.is_indirect and not self.is_this else self.guards


@dataclass(frozen=True, eq=False)
class Scene:
    body: Body
    site: Node
    project: Index
    probing: Probing

    @property
    def view(self) -> View:
        return self.body.view

    def thing(self, text: str, declared: CppType | None, *, is_alive: bool) -> Thing:
        is_plain = declared is not None and declared.pointers > 0
        is_smart = not is_plain and self.is_a(declared, self.probing.nullable)
        held = behind_arrow(self.view, declared) if is_plain or is_smart else declared
        key = "".join(text.split())
        return Thing(text, key, held, is_plain or is_smart, is_alive, is_smart=is_smart)

    def is_a(self, held: CppType | None, classes: Collection[str]) -> bool:
        return bool(self.view.symbols.is_a(held, classes))

    def prefix(self, holder: Thing, member: str) -> str:
        """What stands before the name of a member."""
        if holder.is_this:
            return "this->" * self.hides(member)
        return holder.text + ("->" if holder.is_indirect else ".")

    def hides(self, name: str) -> bool:
        """Whether a local has the name."""
        return bool(scopes.find_local(self.view, name, self.site)) or self.is_declaring(name)

    def is_declaring(self, name: str) -> bool:
        """In its own initialiser, a name already means the new variable."""
        return name in self._being_declared

    @cached_property
    def _being_declared(self) -> set[str]:
        around = (self.site, *syntax.ancestors(self.site))
        declarators = (each for each in around if each.type.endswith("declarator"))
        return {syntax.text(syntax.declared_name(each)) for each in declarators}

    def is_compiled_at(self, offset: int) -> bool:
        """Whether the old build has that part of the file too, whichever release it is."""
        branches = self.body.unit.file.branches
        return branches.at(offset) in branches.at(self.body.offset_of(self.site)).lineage()

    @cached_property
    def operands(self) -> list[Node]:
        """What the site itself always evaluates."""
        return list(_always_evaluated(self.site))[1:]

    @cached_property
    def earlier(self) -> list[Node]:
        """What stands on the straight way to the site. Jumps are left to `holds_since`."""
        found: list[Node] = []
        inner = self.site
        for outer in syntax.ancestors(self.site):
            if outer.type in syntax.FUNCTIONS:
                break
            is_choice = outer.type in _CHOOSING or outer.type == "conditional_expression"
            for part in reversed(outer.named_children[:1] if is_choice else outer.named_children):
                if part.end_byte <= inner.start_byte:
                    found += _always_evaluated(part)
            inner = outer
        return found

    def holds_since(self, signs: Collection[int], spoilers: Sequence[Marks] = ()) -> bool:
        """Whether every path to the site passes one of the steps, and no spoiler after that."""
        graph = self.body.graph
        point = graph.before[self.site]
        steps = sorted(each for each in signs if each != ENTRY and self._is_step_compiled(each))
        latest = graph.nearest([point], Marks(steps))
        return (ENTRY in signs or ENTRY not in latest) and not any(
            graph.passes(start, point, marks, steps) for marks in spoilers for start in latest
        )

    def is_disturbed(self, spoilers: Sequence[Marks]) -> bool:
        """Whether a spoiler may run before or after the probe, as the compiler likes."""
        return any(
            is_disturbed(self.body, self.site, each, is_taken_whole=False) for each in spoilers
        )

    def may_come_back(self, code: str) -> bool:
        """Whether the code may call the site's own function, and so never end as a fix."""
        own = method_at(self.view, self.site).name.rpartition("::")[2]
        called = deeds_in("{" + code).called
        return own in called or any(
            own in deeds_of_call(self.project, each).called for each in called
        )

    def changes(self, cell: Cell) -> Marks:
        return changes_of(self.body, cell, _Writes(self.project))

    def endings(self, held: CppType | None) -> Marks:
        """The steps that may destroy an object of the class."""
        habits = self.view.symbols.library.habits
        is_reference = held is not None and held.reference and self.is_a(held, habits.steady)
        if is_reference or self.is_a(held, [*habits.types, *self.probing.lasting]):
            return Marks([])
        return _endings(self.body, self.project, self.probing, self.is_a(held, habits.erasable))

    def _is_step_compiled(self, step: int) -> bool:
        node = self.body.graph.nodes[step]
        return node is None or self.is_compiled_at(self.body.offset_of(node))


@dataclass(frozen=True)
class _Writes:
    project: Index

    def __call__(self, body: Body, node: Node, cell: Cell) -> bool:
        return cell.name in _deeds_of(body, self.project, node).assigned


@remembered
def _endings(body: Body, project: Index, probing: Probing, is_of_the_ir: bool) -> Marks:
    @cache
    def test(step: int) -> bool:
        node = body.graph.nodes[step]
        # A lambda may be called at any later time.
        if node is None or node.type == "delete_expression" or step in body.graph.lambdas:
            return True
        name, deeds = syntax.callee_name(node), _deeds_of(body, project, node)
        if any(map(probing.erasers.match, (name, *deeds.called))):
            return True
        releasing = (name, *deeds.given_parameter)
        return not is_of_the_ir and any(map(probing.releasers.match, releasing))

    return Marks(body.graph.acts, test)


def _deeds_of(body: Body, project: Index, node: Node) -> Deeds:
    if node.type != "call_expression" or not runs_project_code(body, node):
        return Deeds()
    name = syntax.callee_name(node)
    if local := scopes.find_local(body.view, name, node):
        return deeds_in(syntax.text(local.value)) if local.value else Deeds()
    return deeds_of_call(project, name) if name.isidentifier() else Deeds()


def _always_evaluated(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        current = pending.pop()
        parts = current.named_children
        is_lazy = syntax.operator(current) in ("&&", "||", "and", "or")
        if is_lazy or current.type in _CHOOSING or current.type == "conditional_expression":
            parts = parts[:1]
        elif current.type in _MAY_BE_SKIPPED:
            continue
        yield current
        pending += reversed(parts)
