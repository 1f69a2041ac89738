"""What goes into the processing of one file, and what comes out."""

from collections.abc import Sequence
from typing import NamedTuple

from ptrfix.rewrite.findings import Finding


class Task(NamedTuple):
    path: str
    lines: Sequence[range] | None = None  # leave out the sites on other lines
    source: bytes | None = None  # stands in for what the file holds


class Outcome(NamedTuple):
    path: str
    before: bytes = b""  # both are empty if nothing changes, or if only the patch is wanted
    after: bytes = b""
    findings: Sequence[Finding] = ()
    error: str | None = None
    unverified: str | None = None  # why `--verify` could not check the edits
    patch: bytes = b""  # for `--dry-run`, made here so that the workers share that work too

    @property
    def is_changed(self) -> bool:
        return self.before != self.after or bool(self.patch)

    @property
    def is_empty(self) -> bool:
        return not (self.findings or self.error or self.is_changed)
