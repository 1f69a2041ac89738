"""Findings, patches and counts for people. Colours are ANSI codes, stripped where unwanted."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from click import style

from ptrfix.rewrite.findings import Finding, RootCause, Status

_STATUS_COLOURS = {
    Status.FIXABLE: "green",
    Status.UNSAFE: "yellow",
    Status.MANUAL: "red",
    Status.KEPT: "blue",
}
_DIFF_COLOURS = {"+": "32", "-": "31", "@": "36"}
# Control characters, and the marks that reorder text on a terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MAX_EXCERPT = 160


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def describe_findings(findings: Sequence[Finding]) -> str:
    """Those with a root cause come last, in groups, of which the largest is the first."""
    groups: dict[RootCause, list[Finding]] = {}
    first: dict[object, RootCause] = {}
    for each in findings:
        if cause := each.cause:
            # One fact settles all calls of a function that has no body to point at.
            place = cause._replace(fact="")
            alike = (cause.text, cause.fact) if cause.fact else place
            groups.setdefault(first.setdefault(alike, place), []).append(each)
    parts = [_describe_finding(each) for each in findings if each.cause is None]
    for cause, sites in sorted(groups.items(), key=lambda group: -len(group[1])):
        parts += [_describe_cause(cause, sites), *map(_describe_finding, sites)]
    return "\n".join(parts)


def _describe_cause(cause: RootCause, sites: Sequence[Finding]) -> str:
    where = f"{printable(cause.path)}, line {cause.line}"
    freed = counted(len(sites), "site")
    lines = [
        style(f"Cause ({where}): {printable(cause.text)}; settling it frees {freed}.", bold=True)
    ]
    if facts := sorted({each.cause.fact for each in sites if each.cause and each.cause.fact}):
        hint = " ({1} is the first argument)" * any(each.endswith(")") for each in facts)
        lines += [
            "  You can state the pointee under [pointees] in the nearest ptrfix.toml.",
            f"  Fill in a TYPE that is right on every path, since it is not checked{hint}:",
            *(f"  '{printable(each)}' = 'TYPE'" for each in facts),
        ]
    return "\n".join(lines) + "\n"


def _describe_finding(finding: Finding) -> str:
    place = style(f"{printable(finding.path)}:{finding.line}:{finding.column}:", bold=True)
    status = style(finding.status, fg=_STATUS_COLOURS[finding.status], bold=True)
    function = f" in {printable(finding.function)}" if finding.function else ""
    cut = max(0, finding.column - 1 - _MAX_EXCERPT // 2) * (len(finding.source_line) > _MAX_EXCERPT)
    excerpt = printable(finding.source_line[cut : cut + _MAX_EXCERPT]).expandtabs(4)
    indent = len(printable(finding.source_line[cut : finding.column - 1]).expandtabs(4))
    marker = style("^" * max(1, min(finding.length, len(excerpt) - indent)), fg="magenta")
    gutter = " " * len(str(finding.line))
    lines = [
        f"{place} {status} [{printable(finding.rule)}]{function}",
        f"  {finding.line} | {excerpt}",
        f"  {gutter} | {' ' * indent}{marker}",
        f"  {printable(finding.message)}",
    ]
    if finding.replacement is not None:
        command = "ptrfix apply" + " --unsafe" * (finding.status is Status.UNSAFE)
        replacement = printable(" ".join(finding.replacement.split()))
        lines.append(
            f"  `{command}` " + (f"writes: {replacement}" if replacement else "removes it.")
        )
    return "\n".join(lines) + "\n"


def describe_comments(findings: Iterable[Finding]) -> str:
    """Those that stand over a removed cast, or nothing."""
    found = dict.fromkeys((each.path, *each.comment) for each in findings if each.comment)
    lines = [printable(f"  {path}:{line}: {text[:_MAX_EXCERPT]}") for path, line, text in found]
    heading = "These comments stand over a removed cast, and may now be untrue:"
    return "\n".join([heading, *lines]) + "\n" if lines else ""


def printable_lines(text: str) -> str:
    return "\n".join(printable(line.removesuffix("\r")) for line in text.split("\n"))


def diff_for_terminal(patch: bytes) -> str:
    def coloured(line: str) -> str:
        code = "1" if line.startswith(("--- ", "+++ ")) else _DIFF_COLOURS.get(line[:1])
        return f"\x1b[{code}m{line}\x1b[0m" if code else line

    text = printable_lines(patch.decode(errors="backslashreplace"))
    return "\n".join(map(coloured, text.split("\n")))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def status_counts(findings: Iterable[Finding]) -> str:
    counts = Counter(each.status for each in findings)
    return ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])


def statistics(findings: Sequence[Finding]) -> str:
    """A table by rule and one by folder, each with a column for every status that occurs."""
    statuses = [status for status in Status if any(each.status is status for each in findings)]
    tables = []
    for heading, keys in (
        ("rule", [printable(each.rule) for each in findings]),
        ("folder", [printable(str(PurePosixPath(each.path).parent)) for each in findings]),
    ):
        counts = Counter(zip(keys, (each.status for each in findings), strict=True))
        rows = [(heading, [*statuses, "total"])]
        for key, total in sorted(Counter(keys).items(), key=lambda item: (-item[1], item[0])):
            rows.append((key, [*(str(counts[key, status]) for status in statuses), str(total)]))
        totals = (sum(each.status is status for each in findings) for status in statuses)
        rows.append(("total", [*map(str, totals), str(len(findings))]))
        width = max(len(label) for label, _ in rows)
        tables.append("".join(f"{k:{width}}{''.join(f'{c:>9}' for c in v)}\n" for k, v in rows))
    return "\n".join(tables)
