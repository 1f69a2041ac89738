"""Keep one record for each site while its declaration changes under it."""

from typing import NamedTuple

from ptrfix.rewrite.edits import History, Origin
from ptrfix.rewrite.findings import Status
from ptrfix.rewrite.fixes import Fix
from ptrfix.rewrite.verdicts import Verdict


class Record(NamedTuple):
    """The last word on one site."""

    offset: int  # of its name in the file, or of the edit that copied it
    verdict: Verdict
    applied: bool = False
    is_original: bool = False  # its edits refer to the declaration as it was read


class Ledger:
    def __init__(self, history: History) -> None:
        self._history = history
        self._records: dict[Origin, Record] = {}

    def enter(self, verdict: Verdict, *, applied: bool) -> None:
        at = self._history.origin(verdict.name.start)
        earlier = self._records.get(at)
        if at.is_copy and (applied or verdict.status is Status.KEPT):
            self._records.pop(at, None)
        elif earlier is None or not (earlier.applied or earlier.verdict.status is verdict.status):
            self._records[at] = Record(at.offset, verdict, applied, not self._history.patches)
        elif applied:
            self._records[at] = earlier._replace(applied=True)

    def settled(self) -> list[Record]:
        """The records, with a site that went away with the code around it counted as fixed."""
        records = []
        for at, record in self._records.items():
            if not (record.applied or at.is_copy) and self._history.deleted(at.offset):
                verdict = record.verdict
                if verdict.status is not Status.FIXABLE:
                    verdict = verdict._replace(status=Status.FIXABLE, reason="", fix=Fix((), ""))
                record = record._replace(verdict=verdict, applied=True)
            records.append(record)
        return records

    def abandoned(self, reason: str) -> list[Record]:
        """The records if no edit is made after all."""
        return [
            Record(at.offset, record.verdict.refused(reason)) if record.verdict.fix else record
            for at, record in self._records.items()
            if not at.is_copy
        ]
