"""A site in a macro stands wherever the macro is used, and its candidates must be safe there."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ptrfix.cpp.parsing.expansion import Use
from ptrfix.cpp.text.files import Definition, SourceFile
from ptrfix.index.project import Index
from ptrfix.infer.captures import captures_of
from ptrfix.infer.terms import Value
from ptrfix.plan.analyst import Site
from ptrfix.plan.macro_uses import are_all_uses, arguments_of, copies_of_token, uses_behind
from ptrfix.probe.candidates import Candidate
from ptrfix.rewrite.filling import Question
from ptrfix.rules.matching import match_at

_MAX_COPIES = 1000
_WORD = re.compile(r"\w+")
_PATH = re.compile(r"[A-Za-z_]\w*(?:(?:\.|->)\w+)*")
# The parameter for each argument that needs no parentheses, if a function writes the use.
Passed = Mapping[str, str]


def expansions(project: Index, macro: Definition, question: Question) -> list[tuple[Site, Passed]]:
    """Empty unless every use is known."""
    copies = copies_of_token(project, macro, question.offset or 0) or []
    chains = [uses_behind(*each) for each in copies]
    if len(copies) > _MAX_COPIES or not are_all_uses(project, macro, chains, in_old_builds=True):
        return []
    sites = []
    for (body, node), uses in zip(copies, chains, strict=True):
        match = match_at(body.view, question.pattern, node.start_byte)
        if match is None or not match.captures:
            return []
        value = Value(body.around(match.site), match.site)
        sites.append((Site(value, captures_of(value, match)), _paths_passed(body.unit.file, uses)))
    return sites


def in_terms_of(
    macro: Definition, passed: Passed, found: Sequence[Candidate]
) -> Iterator[Candidate]:
    """The candidates of one use as the macro can write them: no new local, and by parameter."""
    _, parameters, body = macro.macro
    longest_first = "|".join(map(re.escape, sorted(passed, key=len, reverse=True))) or "(?!)"
    argument = re.compile(rf"(?<![\w.>:])(?:{longest_first})(?![\w(])")
    named = set(_WORD.findall(body)).difference(parameters or ())
    for each in found:
        rest = set(_WORD.findall(argument.sub(" ", each.probed)))
        if rest.isdisjoint(parameters or ()) and named.issuperset(each.locals & rest):
            text, probed = (argument.sub(lambda m: passed[m[0]], part) for part in each[:2])
            yield each._replace(text=text, probed=probed)


def _paths_passed(file: SourceFile, uses: Sequence[Use]) -> Passed:
    given = arguments_of(uses[0]) if len(uses) == 1 else {}
    texts = {file.masked[slice(*at)].decode("latin-1"): name for at, name in given.items()}
    return {text: name for text, name in texts.items() if _PATH.fullmatch(text)}
