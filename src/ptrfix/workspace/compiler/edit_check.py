"""Learn which messages the edits of one or more files, taken together, add to the build."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from pathlib import Path

from ptrfix.cpp.files import FindHeader, SourceFile
from ptrfix.cpp.includes import Includes
from ptrfix.errors import PtrfixError
from ptrfix.report.diff import Change, changes, split_lines
from ptrfix.workspace.compiler.database import Commands
from ptrfix.workspace.compiler.invocation import Compiler, Message
from ptrfix.workspace.disk.paths import nearness
from ptrfix.workspace.disk.reading import read_bytes

_MAX_INCLUDERS = 3
_MAX_LINES_NAMED = 5
_MARK = re.compile(rb"ptrfix_site_(\d+)_(\d+)_")
# As in "(lambda at a.cpp:3:14)".
_PLACE = re.compile(r":\d+:\d+(?=[)>])")


class EditCheck:
    """Compiles the files as they are, with every command that reaches one of their sites."""

    def __init__(
        self,
        sites: Mapping[SourceFile, Collection[int]],
        commands: Commands,
        find_header: FindHeader,
    ) -> None:
        """`sites` has, for each file, the offset of a token in each place that may be edited."""
        self._sources = {file.path: file.source for file in sites}
        self._marked = {file.path: _marked(file, n, sites[file]) for n, file in enumerate(sites)}
        self._unreached = {file.path: set(offsets) for file, offsets in sites.items()}
        self._baselines: dict[Compiler, list[Message]] = {}
        self._failures: dict[str, str] = {}
        enlisted = set()
        # Sources first, since they may reach the headers too.
        for file in sorted(sites, key=lambda each: each.path not in commands):
            is_source = file.path in commands
            includers = islice(_includers(file, commands, find_header), _MAX_INCLUDERS)
            for source in [file.path] if is_source else includers:
                if source not in enlisted and (is_source or self._unreached[file.path]):
                    enlisted.add(source)
                    self._enlist(file.path, source, commands)
                if not self._unreached[file.path]:
                    break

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
        kept = {path: [Change(c.old, c.old) for c in moved] for path, moved in moves.items()}
        for compiler, baseline in self._baselines.items():
            answer = compiler.check(self._sources | dict(contents))
            surplus = _anchored(answer.messages, moves) - _anchored(baseline, kept)
            if surplus:
                return list(surplus)
            if answer.gave_up:
                self._failures |= dict.fromkeys(contents, answer.gave_up)
        return []

    def why_unverified(self, path: str, edited: Collection[int]) -> str | None:
        """None if the compiler has seen each of these sites in the file, and never gave up."""
        unreached = sorted(self._unreached[path].intersection(edited))
        if path in self._failures or not unreached:
            return self._failures.get(path)
        if not self._baselines:
            return "no command in the compilation database compiles the edits"
        lines = [self._sources[path].count(b"\n", 0, at) + 1 for at in unreached[:_MAX_LINES_NAMED]]
        listed = ", ".join(map(str, dict.fromkeys(lines)))
        more = " and others" * (len(unreached) > _MAX_LINES_NAMED)
        return f"no command in the compilation database compiles line {listed}{more}"

    def _enlist(self, path: str, source: str, commands: Commands) -> None:
        """Take on each configuration of `source` in which a site survives the preprocessor."""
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
    cuts = [*sorted(set(offsets)), len(file.source)]
    return file.source[: cuts[0]] + b"".join(
        b"ptrfix_site_%d_%d_ %s" % (number, start, file.source[start:end])
        for start, end in pairwise(cuts)
    )


def _anchored(messages: list[Message], moves: Mapping[str, Sequence[Change]]) -> Counter[Message]:
    """The messages in a form that does not depend on how far the edits moved the code."""
    return Counter(
        each._replace(
            line=_old_line(each.line - 1, moves.get(each.path, ())) + 1,
            text=_PLACE.sub("", each.text),
        )
        for each in messages
    )


def _old_line(line: int, moves: Sequence[Change]) -> int:
    index = bisect_right(moves, line, key=lambda each: each.new.start) - 1
    if index < 0:
        return line
    old, new = moves[index]
    return old.start if line in new else line - new.stop + old.stop


def _includers(header: SourceFile, commands: Commands, find_header: FindHeader) -> Iterator[str]:
    stem = Path(header.path).stem

    def distance(source: str) -> tuple[bool, int]:
        return Path(source).stem != stem, -nearness(source, header.path)

    for source in sorted(commands, key=distance):
        if Path(source).is_file():
            includes = Includes(SourceFile(source, read_bytes(source)), find_header, ())
            if any(each.path == header.path for each in includes.project):
                yield source
