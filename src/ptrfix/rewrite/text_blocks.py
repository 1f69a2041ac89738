"""Report a block of text once, however many string literals it is written in."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ptrfix.cpp.parsing import syntax
from ptrfix.rewrite.ledger import Record


def once_per_block(records: Iterable[Record]) -> Iterator[Record]:
    """The records of one declaration, without those that repeat the first of their block."""
    seen: set[tuple[str, Node]] = set()
    for record in sorted(records, key=lambda each: each.offset):
        rule, view = record.verdict.rule, record.verdict.view
        if rule.once_per_block and view is not None and record.verdict.fix is None:
            statement = syntax.statement_of(view.node_at(*record.verdict.site))
            is_repeat = any((rule.id, each) in seen for each in _block_up_to(statement))
            seen.add((rule.id, statement))
            if is_repeat:
                continue
        yield record


def _block_up_to(statement: Node) -> Iterator[Node]:
    """The statement, and those just before it that also write text."""
    yield statement
    while statement.type == "expression_statement":
        earlier = statement.prev_named_sibling
        if (
            earlier is None
            or not syntax.text(earlier).endswith(";")
            or '"' not in syntax.text(earlier)
        ):
            return
        yield (statement := earlier)
