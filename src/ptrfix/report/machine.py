"""Findings for programs: JSON, SARIF 2.1.0 and GitHub annotations."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from ptrfix import __version__
from ptrfix.report.text import printable
from ptrfix.rewrite.findings import Finding, Status

_JSON_FIELDS = ("rule", "path", "line", "column", "function", "status", "message", "replacement")
_SARIF_LEVELS = {
    Status.FIXABLE: "warning",
    Status.UNSAFE: "warning",
    Status.MANUAL: "error",
    Status.KEPT: "note",
}


def as_json(findings: Sequence[Finding]) -> str:
    listed = [
        {field: getattr(each, field) for field in _JSON_FIELDS} | {"cause": _cause(each)}
        for each in findings
    ]
    return json.dumps({"version": 1, "findings": listed}, indent=2) + "\n"


def _cause(finding: Finding) -> dict[str, Any] | None:
    cause = finding.cause
    return cause and cause._asdict() | {"fact": cause.fact or None}


def as_github(findings: Sequence[Finding]) -> str:
    return "".join(map(_annotation, findings))


def _annotation(finding: Finding) -> str:
    level = _SARIF_LEVELS[finding.status].replace("note", "notice")
    properties = {
        "file": finding.path,
        "line": finding.line,
        "col": finding.column,
        "title": f"ptrfix {finding.rule} ({finding.status})",
    }
    listed = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    suggestion = f"\nWrite: {finding.replacement}" if finding.replacement else ""
    return f"::{level} {listed}::{_escaped(finding.message + suggestion)}\n"


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def as_sarif(findings: Sequence[Finding], summaries: Mapping[str, str]) -> str:
    rules = [
        {"id": rule, "shortDescription": _sarif_message(summaries.get(rule, rule))}
        for rule in sorted({each.rule for each in findings})
    ]
    run = {
        "tool": {"driver": {"name": "ptrfix", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_sarif_result, findings)),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _sarif_message(text: str) -> dict[str, str]:
    """A single brace would start a placeholder."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _sarif_result(finding: Finding) -> dict[str, Any]:
    artifact = {"uri": quote(os.fsencode(finding.path))}
    region = {"startLine": finding.line, "startColumn": finding.column}
    end = min(finding.column + finding.length, len(finding.source_line) + 1)
    location: dict[str, Any] = {
        "physicalLocation": {"artifactLocation": artifact, "region": region | {"endColumn": end}}
    }
    if finding.function:
        location["logicalLocations"] = [
            {"fullyQualifiedName": finding.function, "kind": "function"}
        ]
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": _SARIF_LEVELS[finding.status],
        "message": _sarif_message(finding.message),
        "locations": [location],
        "properties": {"status": finding.status},
    }
    if cause := finding.cause:
        place = {
            "artifactLocation": {"uri": quote(os.fsencode(cause.path))},
            "region": {"startLine": cause.line},
        }
        result["relatedLocations"] = [
            {"physicalLocation": place, "message": _sarif_message(cause.text)}
        ]
        result["properties"]["cause"] = _cause(finding)
    if finding.edits:
        replacements = [
            {
                "deletedRegion": {
                    "startLine": each.start[0],
                    "startColumn": each.start[1],
                    "endLine": each.end[0],
                    "endColumn": each.end[1],
                },
                "insertedContent": {"text": each.text},
            }
            for each in finding.edits
        ]
        change = {"artifactLocation": artifact, "replacements": replacements}
        description = _sarif_message(
            f"Write {finding.replacement}" if finding.replacement else "Remove it"
        )
        result["fixes"] = [{"description": description, "artifactChanges": [change]}]
    return result
