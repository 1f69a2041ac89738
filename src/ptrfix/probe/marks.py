"""Edits that carry what it takes to undo them, so that no copy of a file has to be kept."""

import re
import zlib

from ptrfix.errors import PtrfixError
from ptrfix.rewrite.candidates import PROBE_MARK

_END = b"/*}ptrfix*/"
# A piece whose mark ends its line stands on lines of its own, and takes its last line break along.
_MARKED = re.compile(
    re.escape(PROBE_MARK)
    + rb"(?P<sum>[0-9a-f]{8})(?P<old>(?:[0-9a-f]{2})*)(?P<whole>;)?\*/(?P<new>.*?)"
    + re.escape(_END)
    + rb"(?(whole)[ \t]*\r?\n)",
    re.DOTALL,
)


def marked(new: bytes, old: bytes = b"") -> bytes:
    """Stands in the place of `old`."""
    return b"%s%s%s*/%s%s" % (PROBE_MARK, _checksum(new), old.hex().encode(), new, _END)


def marked_lines(new: bytes, line_break: bytes) -> bytes:
    """Goes before a file's first line, which keeps its number."""
    new = b"\n%s#line 1 " % new
    return (b"%s%s;*/%s%s\n" % (PROBE_MARK, _checksum(new), new, _END)).replace(b"\n", line_break)


def unmarked(source: bytes, name: str) -> bytes:
    """The file without its probes, and with whatever else has been done to it since."""

    def original(match: re.Match[bytes]) -> bytes:
        is_intact = match["sum"] == _checksum(match["new"])
        return bytes.fromhex(match["old"].decode()) if is_intact else match[0]

    result = _MARKED.sub(original, source)
    for mark in (PROBE_MARK, _END):
        if mark in result:
            spoilt = _MARKED.sub(lambda match: _blanked(match, original(match)), source).find(mark)
            line = source.count(b"\n", 0, spoilt) + 1
            raise PtrfixError(
                f"{name}:{line}: a probe has been edited, so the file is left alone; "
                "restore that probe, or delete it with its two comments"
            )
    return result


def _blanked(match: re.Match[bytes], replacement: bytes) -> bytes:
    return match[0] if replacement == match[0] else b" " * len(match[0])


def _checksum(text: bytes) -> bytes:
    """A formatter may move white space, continue a macro's line, and split a string."""
    return b"%08x" % zlib.crc32(text.translate(None, b' \t\r\n\\"'))
