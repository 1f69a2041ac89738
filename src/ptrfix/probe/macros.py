"""A site in a macro stands wherever the macro is used, and its candidates must be safe there."""

import re
from collections.abc import Iterator, Sequence

from ptrfix.cpp.files import Definition, SourceFile
from ptrfix.cpp.lexing import closing_bracket
from ptrfix.index.project import Index, places_using
from ptrfix.infer.captures import captures_of
from ptrfix.infer.terms import Value
from ptrfix.plan.analyst import Site
from ptrfix.probe.candidates import Candidate
from ptrfix.rewrite.filling import Question
from ptrfix.rules.matching import match_at

_MAX_USES = 200
_WORD = re.compile(r"\w+")


def macro_around(file: SourceFile, offset: int) -> Definition | None:
    directive = file.directive_at(offset)
    defined = (each for named in file.definitions.values() for each in named)
    return next((each for each in defined if directive and each.offset == directive.start), None)


def expansions(project: Index, macro: Definition, question: Question) -> list[Site]:
    """Empty unless every use is known."""
    name, path = macro.macro.name, macro.file.path
    places = list(places_using(project, name))
    if len(places) > _MAX_USES or project.exposure(name, path) or question.offset is None:
        return []
    sites = []
    for place in places:
        if (bodies := project.bodies(place, bool)) is None:
            return []
        for body, node in ((b, n) for b in bodies for n in b.nodes_at(path, question.offset)):
            match = match_at(body.view, question.pattern, node.start_byte)
            if match is None or not match.captures:
                return []
            value = Value(body.around(match.site), match.site)
            sites.append(Site(value, captures_of(value, match)))
    return sites


def in_terms_of(macro: Definition, site: Site, found: Sequence[Candidate]) -> Iterator[Candidate]:
    """The candidates of one use as the macro can write them: no new local, and by parameter."""
    parameters = macro.macro.parameters or ()
    passed = dict(zip(_arguments(macro, site), parameters, strict=False))
    passed = {text: name for text, name in passed.items() if text and name.isidentifier()}
    longest_first = "|".join(map(re.escape, sorted(passed, key=len, reverse=True))) or "(?!)"
    argument = re.compile(rf"(?<![\w.>:])(?:{longest_first})(?![\w(])")
    named = set(_WORD.findall(macro.macro.body)).difference(parameters)
    for each in found:
        rest = set(_WORD.findall(argument.sub(" ", each.probed)))
        if rest.isdisjoint(parameters) and named.issuperset(each.locals & rest):
            text, probed = (argument.sub(lambda m: passed[m[0]], part) for part in each[:2])
            yield each._replace(text=text, probed=probed)


def _arguments(macro: Definition, site: Site) -> list[str]:
    """Those that need no parentheses, if the function itself uses the macro. The rest are empty."""
    body, name = site.value.body, macro.macro.name.encode()
    masked, start = body.unit.file.masked, body.offset_of(site.value.node)
    head = re.compile(re.escape(name) + rb"\s*\(").match(masked, start)
    end = closing_bracket(masked, head.end() - 1) if head else None
    if head is None or end is None:
        return []
    flat = masked[head.end() : end].decode("latin-1")
    while (inner := re.sub(r"\([^()]*\)", "!", flat)) != flat:
        flat = inner
    plain = re.compile(r"[A-Za-z_]\w*(?:(?:\.|->)\w+)*")
    return [each.strip() if plain.fullmatch(each.strip()) else "" for each in flat.split(",")]
