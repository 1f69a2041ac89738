"""Whether the text of a block shows every use of some names."""

import re
from collections.abc import Collection

from ptrfix.cpp.includes import Includes
from ptrfix.cpp.lexing import Span, word_offsets
from ptrfix.cpp.views import View
from ptrfix.memo import remembered
from ptrfix.rewrite.candidates import SUPPRESSION_MARK

_WORD = re.compile(r"[A-Za-z_]\w*")


def is_in_plain_sight(view: View, scope: Span, names: Collection[str]) -> bool:
    """Whether no `#if` or macro has a say in what they mean, and no comment forbids an edit."""
    if view.directives_in(scope) or view.source.find(SUPPRESSION_MARK, *scope) >= 0:
        return False
    offsets = (at for each in names for at in word_offsets(view.masked, each.encode("latin-1")))
    if any(view.code[at] == ord(" ") for at in offsets):
        return False
    includes = view.symbols.includes
    return all(
        _words_behind(includes, e).isdisjoint([*names, "##"]) for e in macros_in(view, scope)
    )


def macros_in(view: View, span: Span) -> frozenset[str]:
    """Those of the project's that the code uses."""
    words = _WORD.findall(view.code[slice(*span)].decode("latin-1"))
    return macro_names(view.symbols.includes).intersection(words)


@remembered
def macro_names(includes: Includes) -> frozenset[str]:
    return frozenset(name for file in includes.project for name in file.macros)


@remembered
def _words_behind(includes: Includes, name: str) -> frozenset[str]:
    """The macro's name, and the words that it brings in."""
    words = [name]
    for word in words:
        for macro in includes.macros(word) if word in macro_names(includes) else ():
            found = {*_WORD.findall(macro.body), *re.findall("##", macro.body)}
            words += found.difference(words, macro.parameters or ())
    return frozenset(words)
