"""Find the calls of clang 14's CodeGen that name a pointee, without ptrfix's own parser."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

OPAQUE_TEXT = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
CALL = re.compile(r"\b(?:(Address)(?: \w+)?|(CreateGEP|CreateInBoundsGEP))\(")
PUNCTUATION = re.compile(r"[][(){},]")
PARAMETER = re.compile(r"\s*(?!new\b)[\w:]+(<.*>)? +[*&]*(\w|$)")


@dataclass(frozen=True)
class Call:
    name: str
    start: int
    head_end: int
    spans: tuple[tuple[int, int], ...]
    arguments: tuple[str, ...]

    @property
    def type_index(self):
        return 1 if self.name == "Address" else 0

    @property
    def is_typed(self):
        if self.name == "Address":
            return len(self.arguments) == 3
        # CGBuilderTy also has CreateGEP(Address, Index, "name").
        return len(self.arguments) >= 3 and not self.arguments[2].startswith('"')


def blank(match):
    return match[0][0].replace("/", " ") + " " * (len(match[0]) - 1)


def argument_spans(code, start):
    depth = 0
    for mark in PUNCTUATION.finditer(code, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0 or (depth == 0 and mark[0] == ","):
            yield start, mark.start()
            start = mark.end()
        if depth < 0:
            return


def calls(text):
    code = OPAQUE_TEXT.sub(blank, text)
    found = []
    for match in CALL.finditer(code):
        spans = tuple(argument_spans(code, match.end()))
        arguments = tuple(" ".join(code[start:end].split()) for start, end in spans)
        if not PARAMETER.match(arguments[0]):
            found.append(Call(match[1] or match[2], match.start(), match.end(), spans, arguments))
    return found


def without_types(text):
    for call in reversed(calls(text)):
        if call.is_typed:
            # An edit inside this call has moved its later arguments, so read it again.
            spans = list(argument_spans(OPAQUE_TEXT.sub(blank, text[call.head_end :]), 0))
            start, end = (call.head_end + offset for offset in spans[call.type_index])
            text = text[:start] + " " * call.type_index + text[end + 1 :].lstrip()
    return text


def counterparts(before, after):
    """What each call became, although a migration may add or remove others."""
    keys = [[(call.name, call.arguments[-1]) for call in side] for side in (before, after)]
    pairs = {}
    for _, start, end, low, high in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
        if end - start == high - low:
            pairs.update(zip(before[start:end], after[low:high], strict=True))
    return pairs
