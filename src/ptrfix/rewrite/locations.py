"""Turn verdicts at byte offsets into findings with lines, columns and messages."""

from pathlib import PurePath

from ptrfix.cpp.names import methods
from ptrfix.cpp.text.lexing import Span, line_end, line_start
from ptrfix.infer.terms import Cause
from ptrfix.rewrite.edits import Edit
from ptrfix.rewrite.findings import Finding, RootCause, Status, TextEdit
from ptrfix.rewrite.ledger import Record
from ptrfix.rewrite.verdicts import Verdict


class Lines:
    """Positions of offsets that mostly come in rising order."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._offset, self._line = 0, 1
        # The last line that was asked about.
        self._span, self._text, self._is_ascii = Span(0, 0), "", True
        try:
            source.decode()
            self._encoding = "utf-8"
        except UnicodeDecodeError:
            self._encoding = "latin-1"

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column in characters, both from 1."""
        passed = self._source.count(b"\n", *sorted((self._offset, offset)))
        self._line += passed if offset >= self._offset else -passed
        self._offset = offset
        self.text_at(offset)
        start = self._span.start
        if self._is_ascii:
            return self._line, offset - start + 1
        return self._line, len(self.decode(self._source[start:offset])) + 1

    def text_at(self, offset: int) -> str:
        """The sites of one line share its text."""
        if not self._span.holds(offset):
            self._span = Span(line_start(self._source, offset), line_end(self._source, offset))
            line = self._source[slice(*self._span)]
            self._text, self._is_ascii = self.decode(line.rstrip(b"\r\n")), line.isascii()
        return self._text

    def decode(self, text: bytes) -> str:
        return text.decode(self._encoding, "replace").removeprefix("\ufeff")


def finding_at(
    path: str, lines: Lines, rule: str, span: Span, status: Status, message: str
) -> Finding:
    line, column = lines.position(span.start)
    length, source_line = span.end - span.start, lines.text_at(span.start)
    return Finding(rule, path, span.start, length, line, column, None, status, message, source_line)


def site_finding(
    path: str, lines: Lines, record: Record, base: int, cause: Cause | None = None
) -> Finding:
    """`base` is the offset of the site's declaration."""
    verdict = record.verdict
    view, fix = verdict.view, verdict.fix
    span = Span(record.offset, record.offset + verdict.name.end - verdict.name.start)
    edits = fix.edits if fix and record.is_original else ()
    function = methods.qualified_function_name(view, view.node_at(*verdict.name)) if view else None
    finding = finding_at(
        path, lines, verdict.rule.id, span, verdict.status, _message(verdict, cause, path)
    )
    return finding._replace(
        function=function,
        replacement=fix.replacement if fix else None,
        edits=tuple(_text_edit(lines, each, base) for each in edits),
        applied=record.applied,
        class_unproved=verdict.class_unproved,
        cause=cause and RootCause(cause.text, cause.path, cause.line, cause.fact),
    )


def _text_edit(lines: Lines, edit: Edit, base: int) -> TextEdit:
    start, end = lines.position(base + edit.start), lines.position(base + edit.end)
    return TextEdit(start, end, lines.decode(edit.text))


def _message(verdict: Verdict, cause: Cause | None, path: str) -> str:
    rule, reason = verdict.rule, verdict.reason
    if cause is not None:
        where = "line " if cause.path == path else f"{PurePath(cause.path).name}:"
        reason = f"{reason}: {cause.text} (the trail ends at {where}{cause.line})"
    sentence = f"{reason[:1].upper()}{reason[1:].removesuffix('.')}." if reason else ""
    if verdict.status is Status.KEPT:
        return sentence
    advice = "" if verdict.status is Status.FIXABLE else rule.advice
    return " ".join(filter(None, (rule.summary, sentence, advice)))
