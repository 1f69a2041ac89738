"""Learn which messages the edits of one or more files, taken together, add to the build."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from pathlib import Path

from ptrfix.cpp.text.files import FindHeader, SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.errors import PtrfixError
from ptrfix.report.diff import changes, split_lines
from ptrfix.rewrite.edits import Edit, Patch
from ptrfix.workspace.compiler.database import Command, Commands
from ptrfix.workspace.compiler.flags import harmless
from ptrfix.workspace.compiler.invocation import Compiler
from ptrfix.workspace.compiler.messages import Message, compare
from ptrfix.workspace.disk.paths import nearness
from ptrfix.workspace.disk.reading import read_bytes

_MAX_INCLUDERS = 4
_MAX_LINES_NAMED = 5
_MARK = re.compile(rb"ptrfix_site_(\d+)_(\d+)_")
_STATEMENT_END = re.compile(rb"[;{}]")


class EditCheck:
    """Compiles the files as they are, with every command that reaches one of their sites."""

    def __init__(
        self,
        sites: Mapping[SourceFile, Collection[int]],
        commands: Commands,
        find_header: FindHeader,
        stand_ins: Callable[[bytes], Mapping[str, bytes]],
    ) -> None:
        """`sites` has, for each file, the offset of a token in each place that may be edited.

        `stand_ins` gives the headers that some edited text needs, and that are not written yet.
        """
        self._stand_ins = stand_ins
        self._files = {file.path: file for file in sites}
        self._sources = {file.path: file.source for file in sites}
        self._marked = {file.path: _marked(file, n, sites[file]) for n, file in enumerate(sites)}
        self._unreached = {file.path: set(offsets) for file, offsets in sites.items()}
        self._baselines: dict[Compiler, list[Message]] = {}
        self._failures: dict[str, str] = {}
        self._lasting_errors: list[Message] = []
        self._enlisted: set[str] = set()
        for file in sites:
            if file.path in commands:
                self._enlist(file.path, file.path, commands)
        for file in sites:
            if file.path not in commands:
                self._enlist_includers(file, commands, find_header)

    @property
    def baseline(self) -> list[Message]:
        return [each for messages in self._baselines.values() for each in messages]

    def added_messages(self, contents: Mapping[str, bytes]) -> list[Message]:
        """What is new once the files hold `contents`, by path. Lines are those of the originals.

        A message within a change is put on the first line of that change.
        """
        moves = {
            path: list(changes(split_lines(self._sources[path]), split_lines(content)))
            for path, content in contents.items()
        }
        lasting = []
        headers = self._stand_ins(b"\n".join(contents.values()))
        for compiler, baseline in self._baselines.items():
            answer = compiler.check({**self._sources, **headers, **contents})
            comparison = compare(baseline, answer.messages, moves)
            if comparison.added:
                return comparison.added
            lasting += comparison.lasting
            if answer.gave_up:
                self._failures |= dict.fromkeys(contents, answer.gave_up)
        self._lasting_errors = [each for each in lasting if each.severity == "error"]
        return []

    def why_unverified(self, path: str, edited: Collection[int]) -> str | None:
        """None if the last check that added nothing has vouched for these sites of the file."""
        file = self._files[path]
        if path in self._failures:
            return self._failures[path]
        if unreached := sorted(self._unreached[path].intersection(edited)):
            lines = map(file.line_at, unreached)
            return f"no command in the compilation database compiles {_named(lines)}"
        if hidden := _lines_in_statements_with(self._lasting_errors, file, edited):
            return f"an older error may hide a new one on {_named(hidden)}"
        return None

    def _enlist_includers(
        self, header: SourceFile, commands: Commands, find_header: FindHeader
    ) -> None:
        """One for each set of flags, and more while a site is not reached."""
        seen = {_flags_of(commands[each]) for each in self._enlisted}
        wanted = (
            source
            for source in _includers(header, commands, find_header)
            if self._unreached[header.path] or _flags_of(commands[source]) not in seen
        )
        for source in islice(wanted, _MAX_INCLUDERS):
            seen.add(_flags_of(commands[source]))
            self._enlist(header.path, source, commands)

    def _enlist(self, path: str, source: str, commands: Commands) -> None:
        """Take on each configuration of `source` in which a site survives the preprocessor."""
        if source in self._enlisted:
            return
        self._enlisted.add(source)
        paths = list(self._sources)
        for command in commands[source]:
            try:
                compiler = Compiler(command)
                answer = compiler.preprocess(self._marked)
            except PtrfixError as error:
                self._failures[path] = str(error)
                continue
            reached = _MARK.findall(answer.output)
            if reached and not answer.gave_up:
                answer = compiler.check(self._sources)
            if answer.gave_up:
                self._failures[path] = answer.gave_up
            elif reached:
                self._baselines[compiler] = answer.messages
                for number, offset in reached:
                    self._unreached[paths[int(number)]].discard(int(offset))


def _marked(file: SourceFile, number: int, offsets: Collection[int]) -> bytes:
    """The source with a word before each site, to look for in the preprocessor's output."""
    places = {each: _markable(file, each) for each in offsets}
    marks = (Edit(at, at, b"ptrfix_site_%d_%d_ " % (number, each)) for each, at in places.items())
    return Patch(marks).apply(file.source)


def _markable(file: SourceFile, offset: int) -> int:
    """A macro's parameter list does not reach the output, so its body stands for it."""
    directive = file.directive_at(offset)
    macro = directive and file.macro_at(directive.end - 1)
    if not (macro and macro.body and offset < macro.body.start):
        return offset
    return macro.body.start


def _lines_in_statements_with(
    errors: Sequence[Message], file: SourceFile, sites: Collection[int]
) -> list[int]:
    """The lines of the sites that share a statement with one of the errors."""
    starts = [0, *accumulate(map(len, split_lines(file.source)))]
    ends = [match.start() for match in _STATEMENT_END.finditer(file.masked)]
    spoilt = {
        bisect_left(ends, starts[each.line - 1] + each.column - 1)
        for each in errors
        if each.path == file.path and each.line < len(starts)
    }
    return [bisect_right(starts, at) for at in sorted(sites) if bisect_left(ends, at) in spoilt]


def _named(lines: Iterable[int]) -> str:
    distinct = list(dict.fromkeys(lines))
    more = " and others" * (len(distinct) > _MAX_LINES_NAMED)
    return f"line {', '.join(map(str, distinct[:_MAX_LINES_NAMED]))}{more}"


def _flags_of(commands: Sequence[Command]) -> frozenset[tuple[str, ...]]:
    """What tells the configurations of one source from those of another."""
    return frozenset(
        tuple(
            word for word in harmless(each.arguments()) if not word.endswith(Path(each.source).name)
        )
        for each in commands
    )


def _includers(header: SourceFile, commands: Commands, find_header: FindHeader) -> Iterator[str]:
    """The nearest first."""
    stem = Path(header.path).stem

    def distance(source: str) -> tuple[bool, int]:
        return Path(source).stem != stem, -nearness(source, header.path)

    for source in sorted(commands, key=distance):
        if Path(source).is_file():
            includes = Includes(SourceFile(source, read_bytes(source)), find_header, ())
            if any(each.path == header.path for each in includes.project):
                yield source
