"""Valid code that the grammar cannot read, each with a stand-in of the same length.

A stand-in must promise no more than the original. It is never copied into an edit.
"""

import re
from collections.abc import Callable, Iterator

UNKNOWN = "_"  # stands for a type or value of which nothing is known
_Gap = tuple[bytes, Callable[[bytes], bytes]]  # a regex, and what becomes of its only group
_PARENTHESES = rb"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"


def _blank(text: bytes) -> bytes:
    return b" " * len(text)


def _as_unknown(text: bytes) -> bytes:
    return UNKNOWN.encode().ljust(len(text))


_GAPS: tuple[_Gap, ...] = (
    # `typeid(T *)`, `va_arg(list, T *)` and `new T *[n]`
    (rb"\b(?:typeid\s*\(|va_arg\s*\([^(),]+,)[\w:<>\s]+(\*[\s*]*)\)", _blank),
    (rb"\bnew\s[\w:<>\s]+(\*[\s*]*)\[", _blank),
    # `offsetof(T, a.b[1])`
    (rb"\boffsetof\s*\([\w:\s]+,\s*\w+\s*([.\[][\w.\[\]\s]*)\)", _blank),
    # A default argument in braces.
    (rb"[(,][^(),;{}.=]*[\w>&*][\s&*]++\w*+\s*+=\s*(\{\s*\})(?=\s*[,)])", _as_unknown),
    # `T &x(a->b);` and `T *x(a->b());`
    (
        rb"[;{}]\s*(?:const\s+)?(?!return\b)\w[\w:<>]*\s*[&*]\s*\w+\s*"
        rb"(\((?:[\w.>\s-]|\(\))+\))(?=\s*;)",
        lambda e: b"=%s " % e[1:-1],
    ),
    # `(object->*method)(...)`
    (
        rb"\((?:\s*\w+|\s*\(\s*\w+\s*\))\s*(->\*|\.\*)(?:[^()]|%s)+\)\s*\(" % _PARENTHESES,
        lambda e: b"+".center(len(e)),
    ),
    # `object.operator->()` and `object.operator T()`
    (rb"(?:\.|->)\s*operator(\s*->|\s[\w:\s*&]+)\s*\(", lambda e: b"_" * len(e)),
    # `(a = b, c)`, where a macro has left room for more parentheses.
    (rb"\((\s\w+\s*=(?!=)(?:[^(),;]|%s)+\s)," % _PARENTHESES, lambda e: b"(%s)" % e[1:-1]),
    # GNU's `typeof(x)`
    (rb"\b(__typeof(?:__)?)\s*\(", lambda e: b"decltype".ljust(len(e))),
    (rb"\b(typeof\s*%s)" % _PARENTHESES, _as_unknown),
    # GNU's `case 1 ... 3:`, which no constant then equals.
    (rb"\bcase\s[\w:'\s]+?(\.\.\.)", lambda _: b" + "),
)


def gaps_in(code: bytes) -> Iterator[list[tuple[int, int, bytes]]]:
    """For each kind, the bounds and the stand-in of every place that has it."""
    for regex, stand_in in _GAPS:
        if found := [(*each.span(1), stand_in(each[1])) for each in re.finditer(regex, code)]:
            yield found
