"""What becomes of one declaration, given what is demanded of it."""

from collections.abc import Mapping
from typing import NamedTuple

from ptrfix.cpp.text.lexing import Span
from ptrfix.plan.needs import Need
from ptrfix.rewrite.findings import Finding
from ptrfix.rewrite.links import Link
from ptrfix.rewrite.suppressions import Suppression


class Demands(NamedTuple):
    """What one declaration is told by the sites of the whole project."""

    withdrawn: Mapping[int, str]
    waiting: Mapping[int, str]
    needs: tuple[Need, ...]


class Settled(NamedTuple):
    """It holds no syntax tree, so it can go to the process that runs the file again."""

    span: Span
    demands: Demands
    text: bytes | None  # None if the edits were given up
    findings: list[Finding]
    links: list[Link]
    used: set[Suppression]

    @property
    def is_given_up(self) -> bool:
        return self.text is None and bool(self.demands.needs)
