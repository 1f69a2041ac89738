"""The header of inline helpers through which one tree builds on many releases."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ptrfix.cpp.text.lexing import has_word, line_end

_MARK = b"Written by ptrfix, which rewrites or removes it. Checksum "
_MARK_WITHIN = 8192  # a licence may stand above it
_NOT_SUMMED = re.compile(rb"[\s/*]")  # so that the header may be reformatted
_VERSION_HEADER = "llvm/Config/llvm-config.h"


class Helper(NamedTuple):
    name: str  # as a call spells it. One without a namespace is for C
    includes: tuple[str, ...]
    code: str

    @property
    def namespace(self) -> str:
        return self.name.rpartition("::")[0]


def is_compat_header(content: bytes) -> bool:
    return content.find(_MARK[:17], 0, _MARK_WITHIN) >= 0 and _mark_in(content) is not None


def is_edited(header: bytes) -> bool:
    """Whether someone has changed more than its layout, or the text above its mark."""
    mark = _mark_in(header)
    return mark is None or mark[1] != _checksum(header[line_end(header, mark.end()) :])


def called_in(code: bytes, helpers: Iterable[Helper]) -> frozenset[str]:
    return frozenset(each.name for each in helpers if has_word(code, each.name))


def held_by(header: bytes, helpers: Iterable[Helper]) -> frozenset[str]:
    return frozenset(
        each.name for each in helpers if has_word(header, each.name.rpartition("::")[2])
    )


def header_text(file_name: str, helpers: Sequence[Helper], like: bytes = b"") -> bytes:
    """With the line ends of `like`, and if that is an earlier version, its text above the mark."""
    guard = "PTRFIX_" + re.sub(r"[^A-Za-z0-9]+", "_", file_name).strip("_").upper()
    for_c = [each for each in helpers if not each.namespace]
    for_cpp = [each for each in helpers if each.namespace]
    blocks = [f"#ifndef {guard}\n#define {guard}", *_section(for_c)]
    if for_c and for_cpp:
        # A C header that includes this one may itself stand inside `extern "C"`.
        blocks += ['#ifdef __cplusplus\nextern "C++" {', *_section(for_cpp), "}\n#endif"]
    else:
        blocks += _section(for_cpp)
    title = "/* One spelling for calls that differ between LLVM's releases. */\n"
    body = "\n\n".join([title + blocks[0], *blocks[1:], "#endif\n"]).encode()
    text = b"/* %s%s. */\n%s" % (_MARK, _checksum(body), body)
    mark = _mark_in(like)
    above = like[: mark.start()] if mark else b""
    return above + (text.replace(b"\n", b"\r\n") if b"\r\n" in like else text)


def _section(helpers: Sequence[Helper]) -> Iterator[str]:
    if helpers:
        names = {_VERSION_HEADER, *(name for each in helpers for name in each.includes)}
        yield "\n".join(f'#include "{name}"' for name in sorted(names))
    for namespace in sorted({each.namespace for each in helpers}):
        codes = [each.code for each in helpers if each.namespace == namespace]
        opening, closing = f"namespace {namespace} {{", f"}} // namespace {namespace}"
        yield from [opening, *codes, closing] if namespace else codes


def _mark_in(content: bytes) -> re.Match[bytes] | None:
    words = rb"[\s*]+".join(map(re.escape, _MARK.split()))
    return re.search(rb"/\* %s[\s*]+(\w{8})\.[\s*]+/" % words, content)


def _checksum(body: bytes) -> bytes:
    return b"%08x" % zlib.crc32(_NOT_SUMMED.sub(b"", body))
