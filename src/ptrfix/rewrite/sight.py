"""Whether the text of a block shows every use of some names."""

import re
from bisect import bisect_left
from collections.abc import Collection

from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing.expansion import after_arguments
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import Span, remarks, word_offsets
from ptrfix.memo import remembered
from ptrfix.rewrite.candidates import SUPPRESSION_MARK

_WORD = re.compile(r"[A-Za-z_]\w*")


def is_in_plain_sight(view: View, scope: Span, names: Collection[str]) -> bool:
    """Whether no `#if` or macro has a say in what they mean, and no comment forbids an edit."""
    if view.directives_in(scope) or view.source.find(SUPPRESSION_MARK, *scope) >= 0:
        return False
    return _hidden_words(view).isdisjoint(names) and not _may_macro_name(view, scope, names)


def may_be_used_unseen(view: View, scope: Span, name: str) -> bool:
    """In another branch of an `#if`, in a file that the block includes, or by a macro."""
    offsets = word_offsets(view.masked, name.encode("latin-1"), *scope)
    is_hidden = any(view.code[at] == ord(" ") for at in offsets)
    includes_file = any(each.keyword == "include" for each in view.directives_in(scope))
    return is_hidden or includes_file or _may_macro_name(view, scope, [name])


def _may_macro_name(view: View, scope: Span, names: Collection[str]) -> bool:
    for macro in macros_in(view, scope):
        words = _words_behind(view.symbols.includes, macro)
        pieces = _pieces_pasted(view, macro) if "##" in words else ()
        if any(each in words or each[:-1].startswith(pieces) for each in names):
            return True
    return False


@remembered
def _pieces_pasted(view: View, macro: str) -> tuple[str, ...]:
    """A name that the macro puts together starts with a word of its body or of its arguments."""
    code, pieces = view.code, set(_words_behind(view.symbols.includes, macro))
    for at in _macro_uses(view)[macro]:
        if (end := after_arguments(code, at + len(macro))) == at + len(macro):
            return ("",)  # another macro gives it its arguments
        for word in _WORD.findall(code[at:end].decode("latin-1")):
            pieces |= _words_behind(view.symbols.includes, word)
    return tuple(pieces)


def macros_in(view: View, span: Span) -> list[str]:
    """Those of the project's that the code uses."""
    return [
        name
        for name, offsets in _macro_uses(view).items()
        if bisect_left(offsets, span.start) < bisect_left(offsets, span.end)
    ]


@remembered
def commented_words(view: View) -> frozenset[str]:
    return frozenset(_WORD.findall(b" ".join(remarks(view.source)).decode("latin-1")))


@remembered
def _hidden_words(view: View) -> frozenset[str]:
    """Those in directives, in other branches, and in what the parser could not read."""
    words = _WORD.finditer(view.masked.decode("latin-1")) if view.masked != view.code else ()
    return frozenset(each[0] for each in words if view.code[each.start()] == ord(" "))


@remembered
def _macro_uses(view: View) -> dict[str, list[int]]:
    used = macro_names(view.symbols.includes).intersection(
        _WORD.findall(view.code.decode("latin-1"))
    )
    return {each: view.words.offsets(each) for each in used}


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
