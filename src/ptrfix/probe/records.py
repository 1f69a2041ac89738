"""The stored format of evidence: one JSON object for each distinct observation."""

import codecs
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from ptrfix.errors import PtrfixError

VERSION = 1
_VERSION_KEY = "ptrfix-evidence"
_FIELDS = {
    **dict.fromkeys(("path", "digest", "proof", "found", "type", "equal"), str),
    **dict.fromkeys(("line", "column"), int),
}


class Found(StrEnum):
    POINTEE = "pointee"
    NO_POINTER = "no pointer"
    OPAQUE = "opaque"
    SAME_ANSWER = "same answer"  # of a comparison, once pointers are opaque
    OTHER_ANSWER = "other answer"


class FileKey(NamedTuple):
    path: str  # from the top of the project
    digest: str


Position = tuple[int, int]  # the line and column of a finding


class Observation(NamedTuple):
    file: FileKey
    position: Position
    proof: str  # the id of the proved type, if the probe checked one
    found: Found
    type: str  # as LLVM prints it; only ever shown
    equal: frozenset[str]  # the ids of the candidates that were that type


FileEvidence = Mapping[Position, Sequence[Observation]]
Evidence = Mapping[str, Mapping[str, FileEvidence]]  # by path, then by digest


def digest_of(source: bytes) -> str:
    """The same in a checkout that has other line ends."""
    plain = source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return hashlib.sha256(plain).hexdigest()[:16]


def id_of(code: str) -> str:
    """A record names code only by this, so no text of a record can get into the source."""
    return hashlib.sha256("".join(code.split()).encode(errors="replace")).hexdigest()[:8]


def site_fields(file: FileKey, position: Position, proof: str) -> str:
    """The part of a record that is known before the run. The probe adds the rest."""
    line, column = position
    fields = {_VERSION_KEY: VERSION, **file._asdict(), "line": line, "column": column}
    return json.dumps(fields | {"proof": proof}, separators=(",", ":"))[1:-1]


def parse_record(name: str, content: bytes) -> Observation:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        opening = f'{{"{_VERSION_KEY}"'.encode()
        if opening.startswith(content.strip()[: len(opening)]):
            advice = "delete it, or run the tests again"
            raise PtrfixError(f"{name}: the evidence is truncated or damaged; {advice}") from None
        fields = None
    if not isinstance(fields, dict) or _VERSION_KEY not in fields:
        raise PtrfixError(f"{name}: not evidence from a probe; move it out of the folder")
    if fields[_VERSION_KEY] != VERSION:
        version = fields[_VERSION_KEY]
        raise PtrfixError(f"{name}: evidence of format {version}; this ptrfix reads {VERSION}")
    for key, expected in _FIELDS.items():
        if type(fields.get(key)) is not expected:
            raise PtrfixError(f"{name}: the evidence is damaged: '{key}' is missing or wrong")
    if fields["found"] not in list(Found):
        raise PtrfixError(f"{name}: the evidence is damaged: 'found' has an unknown value")
    return Observation(
        FileKey(fields["path"], fields["digest"]),
        (fields["line"], fields["column"]),
        fields["proof"],
        Found(fields["found"]),
        fields["type"],
        frozenset(fields["equal"].split()),
    )


def by_site(observations: Iterable[Observation]) -> Evidence:
    found: dict[str, dict[str, dict[Position, list[Observation]]]] = {}
    for each in observations:
        versions = found.setdefault(each.file.path, {})
        versions.setdefault(each.file.digest, {}).setdefault(each.position, []).append(each)
    return found
