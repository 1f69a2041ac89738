"""A declaration as it stands on its lines."""

import codecs
from typing import NamedTuple

from ptrfix.cpp.names.views import View
from ptrfix.cpp.text.lexing import line_end, line_start
from ptrfix.rewrite.lines.style import Style


class Page(NamedTuple):
    view: View
    style: Style
    lead: bytes  # what precedes the declaration on its first line
    trail: bytes  # and follows it on its last

    def before(self, offset: int) -> bytes:
        start = line_start(self.view.source, offset)
        lead = b"" if start else self.lead.removeprefix(codecs.BOM_UTF8)
        return lead + self.view.source[start:offset]

    def after(self, offset: int) -> bytes:
        rest = self.view.source[offset : line_end(self.view.source, offset)]
        return (rest if rest.endswith(b"\n") else rest + self.trail).rstrip()

    def width(self, text: bytes) -> int:
        return len(text.decode(errors="replace").expandtabs(self.style.tab_width))

    def column(self, offset: int) -> int:
        return self.width(self.before(offset))

    def indentation(self, offset: int) -> bytes:
        line = self.before(offset) + self.after(offset)
        return line[: len(line) - len(line.lstrip())]

    def indent(self, offset: int) -> int:
        return self.width(self.indentation(offset))

    def blank(self, width: int, like: bytes) -> bytes:
        """Indentation that starts with the tabs of `like`."""
        tabs = width // self.style.tab_width
        if not self.style.fills_with_tabs:
            tabs = min(tabs, len(like) - len(like.lstrip(b"\t")))
        return b"\t" * tabs + b" " * (width - tabs * self.style.tab_width)
