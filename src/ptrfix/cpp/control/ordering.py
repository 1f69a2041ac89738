"""What has run before a node of a view, whose macros are not expanded and which may be edited."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from ptrfix.cpp.control.graph import ENTRY, Graph, Marks
from ptrfix.cpp.control.lowering import lower
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.memo import remembered


@dataclass(frozen=True, eq=False)
class Events:
    """Some nodes of one function, each at the step that completes it."""

    graph: Graph
    by_step: Mapping[int, Node]

    @cached_property
    def _steps(self) -> list[int]:
        return sorted(self.by_step)

    @cached_property
    def _functions(self) -> set[Node | None]:
        return set(map(syntax.function_of, self.by_step.values()))

    def marks(self, matters: Callable[[Node], bool]) -> Marks:
        return Marks(self._steps, lambda step: matters(self.by_step[step]))

    def threats(self, at: Node) -> Marks:
        """A lambda may run at any time, so one beyond its border is a threat at every step."""
        is_ordered = self._functions <= {syntax.function_of(at)}
        return Marks(self._steps if is_ordered else range(len(self.graph.nodes)))


def events(view: View, function: Node, nodes: Iterable[Node]) -> Events:
    graph = _graph_of(view, function)
    return Events(graph, {_nearest(graph.after, node): node for node in nodes})


def outermost_function(node: Node) -> Node | None:
    """The function around the node, past any lambdas inside it."""
    found = None
    for outer in (each for each in syntax.ancestors(node) if each.type in syntax.FUNCTIONS):
        if (found := outer).type == "function_definition":
            break
    return found


def point_before(graph: Graph, node: Node) -> int:
    return _nearest(graph.before, node)


def may_run_between(happening: Events, start: Node, end: Node) -> bool:
    """Whether one may run after the last time that `start` began, and before `end`."""
    graph = happening.graph
    # A condition has no step of its own, only its operands do.
    leaves = (each for each in syntax.descendants(start) if not each.child_count)
    first = next((graph.after[each] for each in leaves if each in graph.after), ENTRY)
    return graph.passes(first, point_before(graph, end), happening.threats(end), [first])


@remembered
def _graph_of(view: View, function: Node) -> Graph:
    return lower(function, view.code, view.symbols.library.debug_macros, ())


def _nearest(points: Mapping[Node, int], node: Node) -> int:
    if node in points:
        return points[node]
    return next((points[each] for each in syntax.ancestors(node) if each in points), ENTRY)
