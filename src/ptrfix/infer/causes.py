"""Say where a trail ends."""

import re

from ptrfix.infer.terms import Cause, Unknown, Value

_STAND_IN = re.compile(r"`[^`]*\{ if ?\( ?0 ?\)[^`]*`")  # as `uncertain` writes one


def cause_at(value: Value, text: str) -> Cause:
    text = _STAND_IN.sub("a macro that differs between builds", text)
    return Cause(text, value.body.unit.file, value.body.offset_of(value.node))


def unknown(value: Value, text: str) -> Unknown:
    return Unknown(cause_at(value, text), value.body)
