"""Strip a build's command of what would write a file, or hide or reshape a message."""

import re
from collections.abc import Iterator, Sequence

# These hand the next word to a part of the compiler.
_CARRIERS = frozenset({"-Xclang", "-Xpreprocessor"})
_DROPPED_WITH_VALUE = re.compile(
    r"-(?:o|-output|M[FTQJ]|-?serialize-diagnostics|-?dump(?:dir|base|base-ext)|aux-info|mllvm"
    r"|Xlinker|Xassembler|dependency-(?:file|dot)|header-include-file|diagnostic-log-file"
    r"|serialize-diagnostic-file|module-dependency-dir|gen-cdb-fragment-path|index-store-path)"
)
_DROPPED_WITH_CARRIED_VALUE = re.compile(r"-(?:MM?D|ferror-limit|fdiagnostics-format)")
_DROPPED = re.compile(
    r"-(?:c|S|E|M[A-Z]*|M[FTQJ].+|o(?!bjc|penmp).+|-output=.*|-?save-(?:temps|stats).*|stats-file=.*"
    r"|-?coverage|gsplit-dwarf|Wp,-M.*|-write-(?:user-)?dependencies|Wfatal-errors|Winvalid-pch"
    r"|emit-pch|aux-info=.*|-serialize-diagnostics=.*"
    r"|f(?:time-trace|dump-|stack-usage|test-coverage|save-optimization-record|callgraph-info"
    r"|opt-info|proc-stat-report|module-output|modules-cache-path|deps-"
    r"|(?:color-)?diagnostics|no-show-source-location|error-limit|max-errors|message-length).*)"
)


def harmless(arguments: Sequence[str]) -> Iterator[str]:
    options = _carried(arguments)
    # CMake names a header beside its precompiled copy, which may be stale or not built yet.
    has_header = "-include" in arguments
    for *carrier, word in options:
        if (
            _DROPPED_WITH_VALUE.fullmatch(word)
            or (carrier and _DROPPED_WITH_CARRIED_VALUE.fullmatch(word))
            or (has_header and word == "-include-pch")
        ):
            next(options, None)
        elif not _DROPPED.fullmatch(word):
            yield from (*carrier, word)


def _carried(arguments: Sequence[str]) -> Iterator[tuple[str, ...]]:
    words = iter(arguments)
    for word in words:
        yield (word, next(words, "")) if word in _CARRIERS else (word,)


def with_flags(arguments: Sequence[str], flags: Sequence[str]) -> list[str]:
    """The last flag wins, and only file names may follow `--`."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [*arguments[:end], *flags, *arguments[end:]]
