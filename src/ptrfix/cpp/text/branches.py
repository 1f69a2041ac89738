"""The `#if` structure of a file."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ptrfix.cpp.text.lexing import MAX_NESTING, Directive, Span, TooDeepError

_OPENING = frozenset({"if", "ifdef", "ifndef"})
_CONTINUING = frozenset({"elif", "elifdef", "elifndef", "else"})
CONDITIONAL_KEYWORDS = _OPENING | _CONTINUING | {"endif"}


@dataclass(frozen=True, eq=False)
class Branch:
    """Code that is compiled when `condition` holds and every `skipped` one fails."""

    parent: "Branch | None" = None
    group: int = -1  # the offset of the `#if`
    condition: str = "1"
    skipped: tuple[str, ...] = ()

    def lineage(self) -> Iterator["Branch"]:
        branch: Branch | None = self
        while branch is not None:
            yield branch
            branch = branch.parent


@dataclass(frozen=True)
class Branches:
    starts: Sequence[int]  # where each stretch between conditional directives begins
    owners: Sequence[Branch]
    groups: dict[int, list[Branch]]  # every group ends with an `#else`, written or not
    spans: dict[Branch, Span]  # between the directives, for each that is written and closed

    def index_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def at(self, offset: int) -> Branch:
        return self.owners[self.index_at(offset)]


def read_branches(directives: Sequence[Directive]) -> Branches:
    current = Branch()
    starts, owners = [0], [current]
    groups: dict[int, list[Branch]] = {}
    opened: dict[Branch, int] = {}
    spans: dict[Branch, Span] = {}
    for directive in directives:
        if directive.keyword not in CONDITIONAL_KEYWORDS:
            continue
        if directive.keyword not in _OPENING and current.parent is not None:
            spans[current] = Span(opened[current], directive.start)
        if directive.keyword in _OPENING:
            current = Branch(current, directive.start, _condition(directive))
            groups[current.group] = [current]
            if sum(1 for _ in current.lineage()) > MAX_NESTING:
                raise TooDeepError
        elif current.parent is not None and directive.keyword in _CONTINUING:
            current = _next_branch(current, _condition(directive))
            groups[current.group].append(current)
        elif current.parent is not None:
            if current.condition != "1":
                groups[current.group].append(_next_branch(current, "1"))
            current = current.parent
        opened.setdefault(current, directive.end)
        starts.append(directive.end)
        owners.append(current)
    return Branches(starts, owners, groups, spans)


def _next_branch(previous: Branch, condition: str) -> Branch:
    skipped = (*previous.skipped, previous.condition)
    return Branch(previous.parent, previous.group, condition, skipped)


def _condition(directive: Directive) -> str:
    if directive.keyword == "else":
        return "1"
    if directive.keyword.endswith("ndef"):
        return f"!defined({directive.argument})"
    if directive.keyword.endswith("def"):
        return f"defined({directive.argument})"
    return directive.argument
