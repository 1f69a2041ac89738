"""Seeded variations of the golden inputs."""

import random
import re
from functools import cache

import pytest
from conftest import ROOT, process, workspace_with

from ptrfix import scanning
from ptrfix.cli.test import case_options
from ptrfix.cpp.names import methods, scopes
from ptrfix.cpp.parsing import search
from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.files import SourceFile
from ptrfix.errors import PtrfixError
from ptrfix.report.diff import unified_diff
from ptrfix.rewrite import candidates, migrate
from ptrfix.rewrite.candidates import Search
from ptrfix.rewrite.reparsing import Reparser
from ptrfix.rewrite.review import Review
from ptrfix.rules.loader import read_rule
from ptrfix.tables import parse_table
from ptrfix.workspace.running import golden
from ptrfix.workspace.running.all_files import process_files
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Task
from ptrfix.workspace.settings.catalog import load_catalog
from ptrfix.workspace.settings.config import Options

CASES = [each for each in golden.find_cases(ROOT / "golden") if each.name != "suppressions"]
every_case = pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c.parent.name}/{c.name}")
JUNK = [b"", b"", b"\n#if ", b"/*", b"*/", b"::", *(bytes([each]) for each in b'(){}[<="@*;,\xff')]
TOKEN = re.compile(rb'"[^"\n]*"|\w+|->|::|[<>=!&|+-]+|\S')


def source_of(case):
    return next(case.glob("input.*")).read_bytes()


def options_of(case):
    return case_options(case / "options")._replace(top=str(case))


def run(case, source):
    options = options_of(case)._replace(report_kept=True)
    outcome = process(next(case.glob("input.*")), options, source)
    assert outcome.error is None
    return outcome._replace(after=outcome.after or source)


@cache
def plain_run(case):
    return run(case, source_of(case))


def verdicts(outcome):
    return [(each.rule, each.status) for each in outcome.findings]


def tokens(source):
    return TOKEN.findall(lexing.mask(source).replace(b"\\", b""))


def with_fillers(source, fillers, generator):
    """Put fillers beside punctuation, outside comments, strings and directives."""
    code = SourceFile("", source).outline.code
    beside = rb'(?<!R")[(,;]|->|\)(?=->)| (?=[=!]=)|\w(?=\()'
    spots = [match.end() for match in re.finditer(beside, code)]
    for spot in sorted(generator.sample(spots, len(spots) // 3), reverse=True):
        source = source[:spot] + generator.choice(fillers) + source[spot:]
    return source


@every_case
def test_white_space_does_not_change_the_result(case):
    source = source_of(case)
    varied = with_fillers(source, [b" ", b"\t", b"\n    "], random.Random(case.name))
    assert tokens(run(case, varied).after) == tokens(plain_run(case).after)


@every_case
def test_comments_change_no_verdict_and_none_is_lost(case):
    source = source_of(case)
    varied = with_fillers(source, [b"/* T->getPointerTo(); */", b" // {\n"], random.Random(0))
    outcome = run(case, varied)
    assert verdicts(outcome) == verdicts(plain_run(case))
    assert sorted(lexing.remarks(outcome.after)) == sorted(lexing.remarks(varied))
    assert run(case, outcome.after).after == outcome.after


@every_case
def test_line_ends_and_names_do_not_change_the_result(case):
    def varied(text):
        for old, new in ((b"Out", b"CGM"), (b"Item", b"Addr"), (b"Cell", b"Bldr"), (b"Fn", b"Ty")):
            if b"CodeGen.h" not in text or old != b"Out":
                text = re.sub(rb"\b" + old + rb"\b", new, text)
        return text.replace(b"\n", b"\r\n")

    source = source_of(case)
    assert run(case, varied(source)).after == varied(plain_run(case).after)


@every_case
def test_the_shortcuts_change_no_result(case, monkeypatch):
    """The plain path skips no file, header or mention, and parses every declaration afresh."""
    tuned = plain_run(case)

    def every_declaration(file, hits):
        starts = [match.start() for match in re.finditer(rb"[(=]|using", file.masked)]
        return by_hits(file, [migrate.Hit(lexing.Span(at, at + 1), rules) for at in starts])

    def search_afresh(source, _masked, declaration, _hits):
        return project.finder.search(source).excerpt_of(source[slice(*declaration)])

    by_hits = migrate._declarations
    options = options_of(case)._replace(report_kept=True)
    project = workspace_with(options).project_for(str(case))
    rules = tuple(project.rules)
    monkeypatch.setattr(migrate, "_declarations", every_declaration)
    monkeypatch.setattr(migrate.Migrator, "_recalled", migrate.Migrator._settle)
    monkeypatch.setattr(migrate, "cut_excerpt", search_afresh)
    monkeypatch.setattr(candidates, "matches", lambda regex, text: regex.finditer(text))
    monkeypatch.setattr(candidates, "_is_within", lambda *_: True)
    monkeypatch.setattr(Search, "is_empty", False)
    monkeypatch.setattr(Reparser, "expect", lambda *_: None)
    monkeypatch.setattr(search, "may_define", lambda *_: True)
    for module in (methods, scopes):
        monkeypatch.setattr(module, "sole_function", lambda *_: None)
        monkeypatch.setattr(module, "may_declare_types", lambda *_: True)
    monkeypatch.setattr(scopes, "_ONLY_USING", ())
    monkeypatch.setattr(scopes, "_declarator_offsets", lambda view, name: view.words.offsets(name))
    assert run(case, source_of(case)) == tuned


@every_case
def test_leaving_out_kept_sites_changes_nothing_else(case):
    whole = plain_run(case)
    tuned = process(whole.path, options_of(case))
    assert list(tuned.findings) == [each for each in whole.findings if each.status != "kept"]
    assert (tuned.after or source_of(case)) == whole.after


@every_case
def test_passing_over_other_statements_changes_nothing_on_a_changed_line(case, monkeypatch):
    path = plain_run(case).path
    workspace = workspace_with(options_of(case))
    lines = [range(at, at + 1) for at in range(1, source_of(case).count(b"\n"), 3)]
    tuned = process_files([Task(path, lines)], workspace)
    monkeypatch.setattr(Review, "may_want", lambda *_: True)
    assert process_files([Task(path, lines)], workspace) == tuned


def test_the_fast_word_searches_agree_with_a_regex():
    generator = random.Random(0)
    for _ in range(2000):
        text = bytes(generator.choices(b"ab_ .\xe9", k=generator.randrange(300)))
        word = "".join(generator.choices("ab_", k=generator.randint(1, 3)))
        start, end = sorted(generator.choices(range(len(text) + 1), k=2))
        matches = re.finditer(rb"\b%s\b" % word.encode(), text)
        expected = [each.start() for each in matches if start <= each.start() and each.end() <= end]
        assert lexing.Words(text).offsets(word, start, end) == expected
        assert list(lexing.word_offsets(text, word.encode(), start, end)) == expected


def test_the_fast_regex_search_agrees_with_finditer():
    generator = random.Random(0)
    parts = ["aab", "aba", "a", "b", "|", "(", "(?:", ")", "?", "*", "{0}", "[|)]", "\\)", "(?#()"]
    shortened = 0
    for _ in range(20000):
        start = generator.choice(["aab", "(?P<name>aba", "a\\.", "\\.a\\\\."])
        try:
            regex = re.compile("".join([start, *generator.choices(parts, k=4)]).encode())
        except re.error:
            continue
        text = bytes(generator.choices(b"aaaabb|).\\", k=60))
        found = [each.span() for each in scanning.matches(regex, text)]
        assert found == [each.span() for each in regex.finditer(text)], regex
        shortened += bool(scanning._literal_start(regex.pattern))
    assert shortened > 1000


def test_the_scanner_finds_literals_that_overlap_or_hold_any_byte():
    scanner = scanning.Scanner([b"aa", b"a\0.", b"\xe9"], wanted_everywhere=[b"aa"])
    found = scanner.scan(b"aaa\0. \xe9 a\0x \xe9")
    assert found == [(b"aa", 2), (b"aa", 3), (b"a\0.", 5), (b"\xe9", 7)]
    assert scanning.Scanner([], ()).scan(b"aa") == []


def test_one_job_and_many_agree_in_any_order(tree):
    originals = sorted((ROOT / "golden").glob("*/*/input.*"))
    inputs = [tree.write(each.relative_to(ROOT), each.read_bytes()) for each in originals]
    one = tree.ptrfix("apply", "--dry-run", "--jobs", "1", *inputs)
    many = tree.ptrfix("apply", "--dry-run", "--jobs", "3", *reversed(inputs))
    assert one.stdout
    assert (one.stdout, one.stderr) == (many.stdout, many.stderr)


def mangled(text, generator):
    for _ in range(generator.randint(1, 6)):
        start = generator.randrange(len(text) + 1)
        end = start + generator.choice([0, 1, 1, 5, 40])
        text = text[:start] + generator.choice(JUNK) + text[end:]
    return text


@every_case
def test_mangled_source_gives_a_patch_that_applies(case, tree):
    generator = random.Random(case.name)
    results, patch = {}, b""
    for number in range(4):
        source = mangled(source_of(case), generator)
        results[tree.write(f"{number}.cpp", source)] = after = run(case, source).after
        patch += unified_diff(f"{number}.cpp", source, after)
    tree.git("apply", "--allow-empty", input=patch)
    assert {path: path.read_bytes() for path in results} == results


def test_a_mangled_rule_loads_or_is_named():
    generator, refused = random.Random(0), 0
    for path in sorted((ROOT / "rules").glob("[!a]*/*.toml")) * 10:
        try:
            text = mangled(path.read_bytes(), generator)
            read_rule("x/y", parse_table("the-file", text), load_catalog().vocabulary)
        except PtrfixError as error:
            assert str(error).startswith("the-file")
            refused += 1
    assert refused


def test_a_mangled_configuration_loads_or_is_named(tmp_path):
    generator, refused = random.Random(0), 0
    valid = (
        b'llvm = "14-22"\nexclude = ["a/"]\npointer-style = "p({space})"\n[version-macros]\nV = 10'
    )
    for number in range(300):
        path = tmp_path / f"{number}.toml"
        path.write_bytes(mangled(valid, generator))
        try:
            Workspace(Options(config=path))
        except PtrfixError as error:
            assert path.name in str(error)
            refused += 1
    assert refused
