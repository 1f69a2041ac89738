"""Say where a trail ends."""

from ptrfix.infer.terms import Cause, Unknown, Value


def cause_at(value: Value, text: str, fact: str = "") -> Cause:
    return Cause(text, value.body.unit.file, value.body.offset_of(value.node), fact)


def unknown(value: Value, text: str, fact: str = "") -> Unknown:
    return Unknown(cause_at(value, text, fact), value.body)
