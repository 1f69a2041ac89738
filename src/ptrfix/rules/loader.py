"""Read rules and derivations strictly: an unknown key, condition or hole is an error."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from ptrfix.errors import did_you_mean
from ptrfix.llvm.compat import Helper
from ptrfix.llvm.releases import ALWAYS_OPAQUE, FIRST_OPAQUE, OLDEST, Target, parse_validity
from ptrfix.rules.schema import (
    CONDITIONS,
    SIGNS,
    Condition,
    Derivation,
    Lifetime,
    Pattern,
    Rewrite,
    Rule,
    Sign,
)
from ptrfix.rules.templates import Template, Term, parse_template, parse_term, terms_of
from ptrfix.scanning import MAX_LITERAL_BYTES
from ptrfix.tables import Table

_PATTERN_KEYS = (
    *("query", "names", "args", "types", "unless", "when"),
    *("current-arity", "by-pointer", "requires", "near"),
    *("contains", "regex", "in-strings", "within"),
    *SIGNS,
)
PRIMITIVES = ("item", "length", "in_braces")  # properties of lists, which `infer` works out
_NARROWING_KEYS = ("query", "args", "types", "unless")
_LIFETIME_KEYS = ("deprecated", "removed", "changes-meaning")


class Vocabulary(NamedTuple):
    """The names that the queries and API facts put at a rule's disposal."""

    queries: Mapping[str, str]
    roles: Collection[str]
    properties: Collection[str]


def read_vocabulary(queries: Mapping[str, str], api_files: Iterable[Table]) -> Vocabulary:
    files = list(api_files)
    roles = {name for file in files for name in file.table("reach").values}
    properties = {name for file in files for name in file.table("derive").values}
    return Vocabulary(queries, roles, {*properties, *PRIMITIVES})


def read_rule(rule_id: str, file: Table, vocabulary: Vocabulary) -> Rule:
    file.allow(
        *("summary", "advice", *_LIFETIME_KEYS, "name", "priority", "once-per-block"),
        *("match", "when", "rewrite", "example", "helper", "checked-from"),
    )
    match, example = file.table("match"), file.table("example")
    match.allow(*_PATTERN_KEYS)
    example.allow("before", "after")
    pattern = _pattern(match, vocabulary)
    holes = {*_captures(pattern), *vocabulary.roles}
    shared = _conditions(file, holes, vocabulary)
    rewrites = [r for each in file.tables("rewrite") for r in _rewrites(each, holes, vocabulary)]
    checked_from = file.number("checked-from") or OLDEST
    return Rule(
        id=rule_id,
        summary=file.string("summary"),
        advice=" ".join(file.string("advice", "").split()),
        **_lifetime(file)._asdict(),
        priority=file.number("priority") or 0,
        pattern=pattern,
        conditions=_conditions(match, holes, vocabulary),
        rewrites=tuple(
            each._replace(conditions=shared + each.conditions, checked_from=checked_from)
            for each in rewrites
        ),
        before=example.string("before", "").strip("\n"),
        after=example.string("after", "").strip("\n"),
        lifetimes=_lifetimes(file.table("name"), pattern),
        once_per_block=file.flag("once-per-block"),
        helper=_helper(file.table("helper")) if file.has("helper") else None,
    )


def _helper(table: Table) -> Helper:
    table.allow("name", "includes", "code")
    includes = tuple(table.words("includes"))
    return Helper(table.string("name"), includes, table.string("code").strip("\n"))


def _lifetime(table: Table) -> Lifetime:
    return Lifetime(
        table.number("deprecated"), table.number("removed"), table.flag("changes-meaning")
    )


def _lifetimes(by_name: Table, pattern: Pattern) -> dict[str, Lifetime]:
    by_name.allow(*pattern.names)
    tables = by_name.subtables()
    for table in tables.values():
        table.allow(*_LIFETIME_KEYS)
    return {name: _lifetime(table) for name, table in tables.items()}


def read_derivations(
    api_files: Iterable[Table], vocabulary: Vocabulary, target: Target
) -> dict[str, list[Derivation]]:
    """Those whose result is right on the whole target."""
    found: dict[str, list[Derivation]] = {}
    looks_ahead: dict[str, bool] = {}
    for file in api_files:
        listed = file.table("derive")
        for name in listed.values:
            for table in listed.tables(name):
                derivation = _derivation(table, vocabulary)
                if looks_ahead.setdefault(name, table.has("of")) != table.has("of"):
                    raise table.error(f"every entry for '{name}' must have 'of', or none")
                validity = table.parsed("llvm", parse_validity, "1-")
                if all(
                    validity.holds(each)
                    and not (derivation.is_last_resort and target.is_opaque(each))
                    for each in target.releases
                ):
                    found.setdefault(name, []).append(derivation)
    return found


def _derivation(table: Table, vocabulary: Vocabulary) -> Derivation:
    own_keys = ("class", "is", "names", "when", "llvm", "typed", "partial", "of")
    table.allow(*own_keys, *_NARROWING_KEYS, *SIGNS)
    pattern = _pattern(table, vocabulary) if table.has("names") else None
    keys = [each for each in (*_NARROWING_KEYS, *SIGNS) if table.has(each)]
    if keys and pattern is None and not table.has("class"):
        raise table.error(f"'{keys[0]}' needs 'names', or the entry would hold for any expression")
    arguments = tuple(table.words("of"))
    if len(arguments) > 2 or not set(arguments) <= set((pattern and pattern.arguments) or ()):
        raise table.error("'of' names one or two of the plain 'args'")
    holes = {"self", "index", *vocabulary.roles, *(_captures(pattern) if pattern else ())}
    holes |= {"other"} if len(arguments) == 2 else set()
    conditions = _conditions(table, holes, vocabulary)
    result = _template(table, "is", holes, vocabulary)
    classes = tuple(table.words("class"))
    is_typed, is_partial = table.flag("typed"), table.flag("partial")
    return Derivation(classes, pattern, conditions, result, is_typed, arguments, is_partial)


def _pattern(table: Table, vocabulary: Vocabulary) -> Pattern:
    is_table = isinstance(table.values.get("names"), dict)
    names = table.strings("names") if is_table else {n: n for n in table.words("names")}
    literals = tuple(table.texts("contains") or names)
    if not literals or "" in literals or (table.has("contains") and not table.has("regex")):
        raise table.error("give 'names', or both 'contains' and 'regex'")
    if any(len(each.encode()) > MAX_LITERAL_BYTES for each in literals):
        raise table.error(f"a name or literal is longer than {MAX_LITERAL_BYTES} bytes")
    arguments = tuple(table.words("args")) if table.has("args") else None
    if not re.fullmatch(
        r"(\w+ )*(\w+\? )*(\w+\.\.\. )?", "".join(f"{a} " for a in arguments or ())
    ):
        raise table.error("'args' lists plain names, then 'optional?' ones, then one 'rest...'")
    pattern = Pattern(
        query=_query(table, vocabulary),
        names=names,
        literals=literals,
        regexes=_regexes(table),
        in_strings=table.flag("in-strings"),
        within=tuple(each.encode() for each in table.words("within")),
        by_pointer=table.flag("by-pointer"),
        requires=tuple(table.words("requires")),
        near=tuple(table.words("near") or table.words("requires")),
        arguments=arguments,
        current_arity=table.number("current-arity"),
        types=table.word_lists("types"),
        unless=table.word_lists("unless"),
        signs=tuple(_signs(table)),
    )
    captures = _captures(pattern)
    for name in (*pattern.types, *pattern.unless, *(each.capture for each in pattern.signs)):
        if name not in captures:
            raise table.error(f"nothing is captured as '{name}'{did_you_mean(name, captures)}")
    return pattern


def _query(table: Table, vocabulary: Vocabulary) -> str:
    query = table.string("query", "call")
    if query in vocabulary.queries:
        return vocabulary.queries[query]
    if "(" not in query:
        raise table.error(f"unknown query '{query}'{did_you_mean(query, vocabulary.queries)}")
    from ptrfix.rules.matching import compile_query

    table.parsed("query", compile_query)
    return query


def _regexes(table: Table) -> tuple[re.Pattern[bytes], ...]:
    is_one = isinstance(table.values.get("regex"), str)
    try:
        texts = [table.string("regex")] if is_one else table.texts("regex")
        return tuple(re.compile(each.encode()) for each in texts)
    except (re.error, OverflowError) as error:
        raise table.error(f"regex: {error}") from None


def _signs(table: Table) -> Iterable[Sign]:
    for relation in SIGNS:
        for capture, text in table.strings(relation).items():
            try:
                yield Sign(relation, capture, re.compile("".join(text.split())))
            except (re.error, OverflowError) as error:
                raise table.error(f"{relation}: {error}") from None


def _captures(pattern: Pattern) -> set[str]:
    arguments = (each.rstrip("?.") for each in pattern.arguments or ())
    implied = ["counterpart", *["object"] * ("@receiver" in pattern.query)]
    return {*implied, *re.findall(r"@(\w+)", pattern.query), *arguments}


def _rewrites(table: Table, holes: Collection[str], vocabulary: Vocabulary) -> Iterator[Rewrite]:
    """The one that the table describes, after its variant for address space 0."""
    variant = table.table("unqualified")
    variant.allow("to", "name", "args")
    if variant.values:
        if "space" not in holes:
            raise table.error("'unqualified' needs an argument named 'space'")
        merged = Table(variant.where, {**table.values, **variant.values})
        yield _rewrite(merged, holes, vocabulary)._replace(omits_space=True)
    yield _rewrite(table, holes, vocabulary)


def _rewrite(table: Table, holes: Collection[str], vocabulary: Vocabulary) -> Rewrite:
    table.allow(
        *("to", "name", "args", "unqualified", "llvm", "opaque", "one-space", "compat"),
        *("when", "worthwhile", "unsafe"),
    )
    if table.has("to") == (table.has("name") or table.has("args")):
        raise table.error("give either 'to', or 'name' and/or 'args'")
    if table.has("args") and "arguments" not in holes:
        raise table.error("'args' needs a query that captures @arguments")
    to, name, arguments = (
        _template(table, key, holes, vocabulary) if table.has(key) else None
        for key in ("to", "name", "args")
    )
    validity = table.parsed("llvm", parse_validity, "1-")
    # Without the key, a spelling that came with opaque pointers is taken to need them.
    came_with_them = FIRST_OPAQUE <= (validity.first or 0) < ALWAYS_OPAQUE
    return Rewrite(
        to,
        name,
        arguments,
        validity,
        _conditions(table, holes, vocabulary),
        table.string("unsafe") if table.has("unsafe") else None,
        opaque=table.flag("opaque") if table.has("opaque") else came_with_them,
        compat=table.flag("compat"),
        worthwhile=_conditions(table, holes, vocabulary, "worthwhile"),
        one_space=table.flag("one-space"),
    )


def _template(table: Table, key: str, holes: Collection[str], vocabulary: Vocabulary) -> Template:
    template = table.parsed(key, parse_template)
    _check_terms(table, terms_of(template), holes, vocabulary)
    return template


def _conditions(
    table: Table, holes: Collection[str], vocabulary: Vocabulary, key: str = "when"
) -> tuple[Condition, ...]:
    if isinstance(table.values.get(key), dict):
        reasons = table.strings(key)
    else:
        reasons = {text: f"the condition {text} does not hold" for text in table.texts(key)}
    conditions = []
    for text, reason in reasons.items():
        term = Table(table.where, {key: text.removeprefix("not ")}).parsed(key, parse_term)
        if term.name not in CONDITIONS:
            hint = did_you_mean(term.name, CONDITIONS)
            raise table.error(f"unknown condition '{term.name}'{hint}")
        is_short = term.name == "possible" and len(term.arguments) == 1
        if len(term.arguments) != CONDITIONS[term.name] and not is_short:
            raise table.error(f"'{term.name}' takes {CONDITIONS[term.name]} argument(s)")
        methods = {each.name for each in term.arguments[1:] if term.name == "tested"}
        _check_terms(table, list(term.walk())[1:], {*holes, *methods}, vocabulary)
        conditions.append(Condition(term, text.startswith("not "), " ".join(reason.split())))
    return tuple(conditions)


def _check_terms(
    table: Table, terms: Iterable[Term], holes: Collection[str], vocabulary: Vocabulary
) -> None:
    for term in terms:
        kind, known = ("property", vocabulary.properties) if term.arguments else ("hole", holes)
        if term.name not in known and not term.name.isdigit():
            raise table.error(f"unknown {kind} '{term.name}'{did_you_mean(term.name, known)}")
        if len(term.arguments) > 2:
            raise table.error(f"the property '{term.name}' takes one argument, and an index")
