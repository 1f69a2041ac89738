"""Terms name run-time values. Each unfolds into forms, and every form of a term equals it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.text.files import SourceFile
from ptrfix.index.callers import Callers
from ptrfix.index.functions import Function
from ptrfix.index.writers import Write
from ptrfix.rules.schema import Condition
from ptrfix.rules.templates import Template


class Frame(NamedTuple):
    """One call of a helper, while its result is followed."""

    call: "Value"
    function: Function


class Value(NamedTuple):
    """What an expression gave. A name that is being declared or assigned gives its new value."""

    body: Body
    node: Node
    frame: Frame | None = None

    def at(self, node: Node) -> "Value":
        return Value(self.body, node, self.frame)


class Literal(NamedTuple):
    text: str
    is_writable: bool = True  # an enumerator's number is not, since it may be changed one day


class Receiver(NamedTuple):
    """The object whose method is called or whose member is read, which may be left unwritten."""

    call: Value

    @property
    def access(self) -> Node | None:
        node = self.call.node
        node = node.children[0] if node.type == "call_expression" else node
        return node if node.type == "field_expression" else None

    @property
    def node(self) -> Node | None:
        return self.access.children[0] if self.access else None


class Role(NamedTuple):
    """Whatever fills a hole such as `{context}` where the code ends up."""

    name: str
    is_role: bool = True


class Applied(NamedTuple):
    """A property of a term, such as its pointee."""

    name: str
    subject: "Term"
    position: "Term | None" = None
    is_outermost: bool = True  # what holds for any expression is said of this one alone


class Built(NamedTuple):
    template: Template
    parts: tuple["Term", ...]  # one for each hole
    stated_for: Value | None = None  # if it is a user's fact about this value
    is_partial: bool = False  # it may crash if the value is no pointer


class Guarded(NamedTuple):
    """A form that holds only if some conditions do."""

    term: "Term"
    tests: tuple[tuple[Condition, tuple["Term", ...]], ...]
    is_last_resort: bool = False


class Cause(NamedTuple):
    """Why a trail ends. Sites that share the cause are settled together."""

    text: str
    file: SourceFile
    offset: int
    fact: str = ""  # the key under which a user can state what a site lacks

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def line(self) -> int:
        return self.file.line_at(self.offset)


class Unknown(NamedTuple):
    cause: Cause
    body: Body | None = None  # in which the trail ends
    actor: Value | None = None  # what may have changed a variable


class Nothing(Enum):
    """A null or unset value, which no working program uses, so it agrees with anything."""

    NOTHING = auto()


NOTHING = Nothing.NOTHING


class Same(NamedTuple):
    """The branch's term stands where the join does."""

    is_same: bool = True


class Flow(NamedTuple):
    """Along the graph of one function."""

    start: Node  # an assignment, a store, or a declared name
    stops: Sequence[int]  # the steps past which the value does not survive
    includes_start: bool = False
    is_asserted: bool = False  # so a release build may lack the members and helpers that it names


class Lasting(NamedTuple):
    """From some call that is not followed, as through a static local or a constructor."""

    is_lasting: bool = True


class Whenever(NamedTuple):
    """From an assignment to a local, which may have run at any time since its declaration."""

    name: Node


class Ahead(NamedTuple):
    """Back from a call that is sure to follow, to the value that it will be given."""

    call: Node


class Assign(NamedTuple):
    """From the right side of an assignment to its target."""

    assignment: Node
    updated: str = ""  # the target's companion, if the code is for that one's own update


class Across(NamedTuple):
    """From an argument to the end of its call, which may change what the argument read."""

    is_across: bool = True


class Argument(NamedTuple):
    """From the call that a frame stands for into its helper."""

    frame: Frame


class Return(NamedTuple):
    frame: Frame


class Call(NamedTuple):
    """From one of the callers to a parameter."""

    call: Value


class Store(NamedTuple):
    """From one of the writers to a read of a member or global."""

    write: Write


Route: TypeAlias = (
    Same | Flow | Lasting | Whenever | Ahead | Assign | Across | Argument | Return | Call | Store
)


class Branch(NamedTuple):
    term: "Term"
    route: Route = Same()


@dataclass(frozen=True, eq=False)
class Join:
    """The term equals one of the branches. Which one depends on the path that was run."""

    end: Value
    branches: tuple[Branch, ...]
    variable: Node | None = None  # the declared name of the local whose definitions these are
    callers: Callers | None = None  # of the function whose parameter this is
    condition: Value | None = None  # chooses the first of two branches

    @property
    def is_open(self) -> bool:
        """Whether the trail of one branch ends here, so that the others need not be followed."""
        return any(isinstance(root_of(each.term), Unknown) for each in self.branches)


Term: TypeAlias = (
    Value | Literal | Receiver | Role | Applied | Built | Guarded | Unknown | Nothing | Join
)


def root_of(term: Term) -> Term:
    """What the properties are applied to."""
    while isinstance(term, Applied):
        term = term.subject
    return term


def with_root(term: Term, root: Term) -> Term:
    return (
        term._replace(subject=with_root(term.subject, root)) if isinstance(term, Applied) else root
    )


def chain_of(term: Term) -> tuple[tuple[str, str], ...]:
    """The properties, outermost first, each with its constant index."""
    chain = []
    while isinstance(term, Applied):
        chain.append((term.name, term.position.text if isinstance(term.position, Literal) else ""))
        term = term.subject
    return tuple(chain)


def outline_of(term: Term) -> Hashable:
    """What tells terms apart in a walk that must end soon, though loops pile up properties."""
    root = root_of(term)
    return root[:2] if isinstance(root, Value) else root, chain_of(term)[-2:]
