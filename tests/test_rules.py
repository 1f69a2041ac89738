import shutil
import textwrap

import pytest
from conftest import ROOT, process

from ptrfix.errors import PtrfixError
from ptrfix.rewrite.findings import Status
from ptrfix.workspace.settings.catalog import load_catalog
from ptrfix.workspace.settings.config import Options

RULES = load_catalog().rules
PRELUDES = {"address": "using namespace clang;\nusing namespace CodeGen;\n// llvm\n"}
RENAME = """
summary = "Gone."
[match]
query = "member-call"
names = ["getOld"]
args = ["space?"]
types = { receiver = "llvm::Type" }
[[rewrite]]
to = "{receiver}->getNew({space|0})"
"""


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_example_is_what_the_rule_does(rule, tmp_path):
    prelude = PRELUDES.get(rule.family, "using namespace llvm;\n")
    source = (prelude + rule.before + "\n").encode()
    if rule.rewrites and all(each.one_space for each in rule.rewrites):
        (tmp_path / "ptrfix.toml").write_text("address-spaces = false")
    outcome = process(tmp_path / "example.cpp", Options(), source)

    assert outcome.error is None
    expected = Status.FIXABLE if rule.after else Status.MANUAL
    assert (rule.id, expected) in {(each.rule, each.status) for each in outcome.findings}
    assert outcome.after.decode() == (prelude + rule.after + "\n" if rule.after else "")


def test_rule_reference_is_current(tree):
    assert tree.ptrfix("rules", "--reference").stdout == (ROOT / "docs/rules.md").read_bytes()


def test_rules_are_listed_and_explained(tree):
    assert len(tree.ptrfix("rules").stdout.splitlines()) == len(RULES)
    assert b"B.getPtrTy(Space)" in tree.ptrfix("rules", "pointer-type/get-pointer-to").stdout
    assert b"did you mean 'pointee'" in tree.ptrfix("rules", "pointe").stderr


def with_rule(tree, text, *flags):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    tree.write("ours/local/rename.toml", text)
    tree.write("a.cpp", "auto f(llvm::Type &T) { return T.getOld(); }\n")
    return tree.ptrfix("apply", *flags)


def test_a_new_rule_needs_no_python(tree):
    assert with_rule(tree, RENAME).returncode == 0
    assert b"T.getNew(0)" in tree.read("a.cpp")


def test_a_rule_may_bring_its_own_query(tree):
    query = (
        "(call_expression (field_expression (_) @receiver (field_identifier) @name) (_) @arguments)"
    )
    assert with_rule(tree, RENAME.replace("member-call", query + " @site")).returncode == 0
    assert b"T.getNew(0)" in tree.read("a.cpp")


@pytest.mark.parametrize(
    ("keys", "is_rewritten"),
    [
        ("", True),
        ("opaque = true", False),
        ('llvm = "15-"', False),
        ('llvm = "15-"\nopaque = false', True),
    ],
)
def test_a_rewrite_says_whether_it_needs_opaque_pointers(tree, keys, is_rewritten):
    rule = RENAME.replace("[[rewrite]]", f"[[rewrite]]\n{keys}")
    with_rule(tree, rule, "--llvm", "16", "--typed-pointers")
    assert (b"getNew" in tree.read("a.cpp")) == is_rewritten


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ("[lists]\nmakes-value = 'make('", "lists: 'make('"),
        ("[[header]]\nname = 'rt/Slot.h'", "'classes' is missing"),
    ],
)
def test_faulty_facts_fail_at_load(tree, facts, cause):
    tree.write("ours/api/runtime.toml", facts)
    finished = with_rule(tree, RENAME)
    assert finished.returncode == 2
    assert "runtime.toml" in finished.stderr.decode()
    assert cause in finished.stderr.decode()


def test_a_name_that_is_an_operator_needs_no_spaces(tree):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    rule = "summary = 'S.'\nmatch = { query = 'comparison', names = '==' }\n"
    tree.write("ours/own/equal.toml", rule + "rewrite = [{ to = 'same({left}, {right})' }]")
    tree.write("a.cpp", "bool f(int a, int b) { return a==b && a ==1; }")
    tree.ptrfix("apply")
    assert b"same(a, b) && same(a, 1)" in tree.read("a.cpp")


@pytest.mark.parametrize("history", ["", "removed = 17"])
def test_a_call_that_the_query_passes_over_is_called_that(tree, history):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    tree.write("ours/own/old.toml", history + RENAME)
    tree.write("a.cpp", "struct Own : llvm::Type { void f() { getOld(); } };")
    assert "does not match a call of this form" in tree.findings("--show-kept")[0]["message"]


def test_a_variable_without_a_receiver_must_be_of_the_class_too(tree):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    rule = "match = { query = 'variable', names = 'v', types = { receiver = 'rt::Box' } }"
    tree.write("ours/own/v.toml", f"summary = 'S.'\n{rule}\nrewrite = [{{ name = 'w' }}]")
    source = """namespace rt { struct Box { int NAME; int get() { return NAME; } }; }
struct Other { int v; int get() { return v; } };
int f(rt::Box &X, Other &O, int v) { return X.NAME + O.v + v; }
"""
    tree.write("a.cpp", source.replace("NAME", "v"))
    assert tree.ptrfix("apply").returncode == 0
    assert tree.read("a.cpp").decode() == source.replace("NAME", "w")


@pytest.mark.parametrize(
    ("rewrite", "declared", "used"),
    [
        ("name = 'New'", "New", "New"),
        ("to = 'New'", "New", "New"),
        ("to = 'get()'", "Old", "get()"),
    ],
)
def test_a_variable_is_declared_under_a_new_name_only(tree, rewrite, declared, used):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    rule = "match = { query = 'variable', names = 'Old' }"
    tree.write("ours/own/v.toml", f"summary = 'S.'\nremoved = 17\n{rule}\n[[rewrite]]\n{rewrite}")
    tree.write("a.cpp", "int Old;\nint f() { return Old; }")
    assert tree.ptrfix("apply").returncode == 0
    assert tree.read("a.cpp").decode() == f"int {declared};\nint f() {{ return {used}; }}"


@pytest.mark.parametrize(
    ("query", "site"), [("construction", "rt::Box"), ("template-call", "make<rt::Box>")]
)
def test_a_site_with_two_listed_spellings_is_edited_once(tree, query, site):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    rule = f"match = {{ query = '{query}', names = 'Box rt::Box', args = 'a' }}"
    tree.write("ours/own/box.toml", f"summary = 'S.'\n{rule}\nrewrite = [{{ args = '{{a}}, 0' }}]")
    tree.write("a.cpp", f"void f() {{ use({site}(4)); }}")
    assert tree.ptrfix("apply").returncode == 0
    assert tree.read("a.cpp").decode() == f"void f() {{ use({site}(4, 0)); }}"


@pytest.mark.parametrize(
    ("first", "result"),
    [
        ("f({a}, {b})", "f(1)"),
        ("f({b}, {a})", "g(1)"),
        ("t[{b}]", "g(1)"),
        ("f({b|2}, {a})", "f(2, 1)"),
    ],
)
def test_an_argument_can_be_left_out_only_at_the_end(tree, first, result):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    rewrites = f"rewrite = [{{ to = '{first}' }}, {{ to = 'g({{a}})' }}]"
    tree.write(
        "ours/own/old.toml",
        f"summary = 'S.'\nmatch = {{ names = 'old', args = 'a b?' }}\n{rewrites}",
    )
    tree.write("a.cpp", "int x() { return old(1); }")
    tree.ptrfix("apply")
    assert tree.read("a.cpp").decode() == f"int x() {{ return {result}; }}"


def test_an_argument_may_be_named_like_a_capture(tree):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    match = "match = { names = 'old', args = 'name object arguments...' }"
    rewrite = "rewrite = [{ name = 'fresh', args = '0, {name}, {object}, {arguments}' }]"
    tree.write("ours/own/old.toml", f"summary = 'S.'\n{match}\n{rewrite}")
    tree.write("a.cpp", "int x() { return old(1, 2, 3); }")
    tree.ptrfix("apply")
    assert tree.read("a.cpp") == b"int x() { return fresh(0, 1, 2, 3); }"


def test_a_name_that_the_query_misses_is_reported_once(tree):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    rule = "match = { query = 'template-call', names = 'Box rt::Box' }"
    tree.write("ours/own/box.toml", f"summary = 'S.'\nremoved = 17\n{rule}")
    tree.write("a.cpp", "// llvm\nvoid *f() { return new rt::Box(4); }")
    (finding,) = tree.findings()
    assert "does not match a call of this form" in finding["message"]


@pytest.mark.parametrize("use", ["x.old<int>(1)", "x.template old<int>(1)", "use(&old<int>)"])
def test_a_name_with_template_arguments_is_still_used(tree, use):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    tree.write("ours/own/old.toml", "summary = 'S.'\nremoved = 17\nmatch = { names = 'old' }")
    tree.write("a.cpp", f"// llvm\nvoid f(S x) {{ {use}; }}")
    assert [each["status"] for each in tree.findings()] == ["manual"]


def test_a_class_that_is_not_found_chooses_the_rule_by_its_name(tree):
    tree.write("a.h", "// llvm\nType *f(LLVMContext &C) { return Type::getInt8PtrTy(C); }")
    (finding,) = tree.findings()
    assert (finding["status"], finding["rule"]) == ("unsafe", "pointer-type/typed-getter")


@pytest.mark.parametrize(
    ("rewrite", "expected"),
    [("name = 'Crate'", ("fixable", "Crate b(1)")), ("to = 'make({a})'", ("manual", None))],
)
def test_a_constructed_variable_keeps_its_name(tree, rewrite, expected):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    rule = "match = { query = 'construction', names = 'Box', args = 'a' }"
    tree.write("ours/own/box.toml", f"summary = 'S.'\nremoved = 17\n{rule}\n[[rewrite]]\n{rewrite}")
    tree.write("a.cpp", "void f() { Box b(1); }")
    assert [(each["status"], each["replacement"]) for each in tree.findings()] == [expected]


def test_a_name_in_a_variable_shows_the_old_form_of_a_load(tree):
    tree.write("a.cpp", "void f(llvm::IRBuilder<> &B, llvm::StringRef N) { B.CreateLoad(x(), N); }")
    assert [each["status"] for each in tree.findings()] == ["manual"]


def test_naming_a_type_is_no_construction(tree):
    tree.write("ptrfix.toml", 'rules = ["ours"]')
    rule = "match = { query = 'construction', names = 'Box rt::Box' }"
    tree.write("ours/own/box.toml", f"summary = 'S.'\nremoved = 17\n{rule}")
    tree.write(
        "a.cpp", "// llvm\nrt::Box *f(rt::Box &X, List<rt::Box>) {\nreturn new rt::Box(2); }"
    )
    assert [each["line"] for each in tree.findings()] == [3]


def test_rules_that_never_settle_are_reported(tree):
    looping = with_rule(tree, RENAME.replace("getNew({space|0})", "getOld({space|0} + 1)"))
    assert looping.returncode == 1
    assert b"do not settle" in looping.stderr
    assert b"T.getOld()" in tree.read("a.cpp")


def test_an_edit_that_would_not_parse_is_not_made(tree):
    assert b"would not parse" in with_rule(tree, RENAME.replace("|0})", "|0}))")).stderr
    assert b"T.getOld()" in tree.read("a.cpp")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("summary", "sumary", "did you mean 'summary'"),
        ("{receiver}", "{reciever}", "unknown hole 'reciever'"),
        ("{receiver}", "{pointe(receiver)}", "unknown property 'pointe'"),
        ("{receiver}", "{receiver", "unbalanced braces"),
        ("member-call", "member-cal", "unknown query"),
        ("member-call", "(no_such_node) @site @name", "query"),
        ("[[rewrite]]", '[[rewrite]]\nwhen = ["knwon(space)"]', "unknown condition 'knwon'"),
        ("[[rewrite]]", '[[rewrite]]\nllvm = "new"', "not an LLVM release"),
        ("{ receiver =", "{ target =", "nothing is captured as 'target'"),
        pytest.param("getOld", "x" * 20_000, "longer than 1000 bytes", id="long-name"),
        ('"Gone."', "3", "must be a string"),
        ("[match]", "[match", "not valid TOML"),
    ],
)
def test_a_faulty_rule_fails_at_load(tree, old, new, cause):
    finished = with_rule(tree, RENAME.replace(old, new))
    assert finished.returncode == 2
    assert "ours/local/rename.toml" in finished.stderr.decode()
    assert cause in finished.stderr.decode()


def test_the_example_project_passes_its_own_cases(tree):
    shutil.copytree(ROOT / "examples/own-rules", tree.path, dirs_exist_ok=True)
    assert tree.ptrfix("test").returncode == 0
    rule = (tree.path / "rules/runtime/slot-pointer.toml").read_text()
    assert textwrap.dedent(rule) in (ROOT / "docs/writing-rules.md").read_text()


def test_a_function_that_only_changed_a_parameter_is_still_rewritten_inside(tree):
    body = "llvm::Type *T = ConvertType(Q); use(T, T->getPointerTo());"
    head = "using namespace clang; using namespace CodeGen;\n"
    tree.write("a.cpp", f"{head}void CodeGenFunction::CreateMemTemp(QualType Q) {{ {body} }}")
    assert [each["status"] for each in tree.findings()] == ["fixable"]


def test_a_rule_for_a_free_function_names_its_namespace_and_a_test(tree):
    tree.write("ptrfix.toml", 'rules = ["rules"]')
    tree.write(
        "rules/own/refer.toml",
        """summary = "Old."
removed = 17
match = { names = "refer", args = "type", types = { receiver = "own" } }
rewrite = [{ name = "point", when = ["tested(type, isSized)"] }]
""",
    )
    source = """namespace own { void refer(llvm::Type *); }
namespace other { void refer(llvm::Type *); }
void f(llvm::Type *T) {
  if (T->isSized()) { own::refer(T); other::refer(T); }
  own::refer(T);
}
"""
    tree.write("a.cpp", source)
    tree.ptrfix("apply")
    assert tree.read("a.cpp").decode() == source.replace("{ own::refer", "{ own::point")


@pytest.mark.parametrize(
    ("to", "written"),
    [
        ("made({size} * 2)", "-made((n + 1) * 2)"),
        ("made((long){size})", "-made((long)(n + 1))"),
        ("made(/*size=*/{size})", "-made(/*size=*/n + 1)"),
        ("{size} / 2", "-((n + 1) / 2)"),
    ],
)
def test_an_operation_gets_parentheses_beside_an_operator(tree, to, written):
    tree.write("ptrfix.toml", 'rules = ["rules"]')
    rule = f"match = {{ names = 'old', args = 'size' }}\nrewrite = [{{ to = '{to}' }}]"
    tree.write("rules/own/old.toml", f"summary = 'Old.'\nremoved = 17\n{rule}")
    tree.write("a.cpp", "int f(int n) { return -old(n + 1); }\n")
    tree.ptrfix("apply")
    assert tree.read("a.cpp").decode() == f"int f(int n) {{ return {written}; }}\n"


def test_listing_kept_sites_promises_no_edit_that_apply_would_not_make(tree):
    tree.write("ptrfix.toml", 'rules = ["rules"]')
    rule = "match = { names = 'old', requires = 'Absent' }\nrewrite = [{ name = 'made' }]"
    tree.write("rules/own/old.toml", f"summary = 'Old.'\nremoved = 17\n{rule}")
    tree.write("a.cpp", "int f() { return old(); }\n")
    assert [each["status"] for each in tree.findings("--show-kept")] == ["kept"]


def test_a_member_of_the_object_is_reached_as_the_call_reached_it(tree):
    tree.write("ptrfix.toml", 'rules = ["rules"]')
    rule = "match = { names = 'old', args = '' }\nrewrite = [{ to = '{object}.made()' }]"
    tree.write("rules/own/old.toml", f"summary = 'Old.'\nremoved = 17\n{rule}")
    source = "int f(Slot *far, Slot &near) { return far->old() + near.old(); }\n"
    tree.write("a.cpp", source)
    tree.ptrfix("apply")
    assert tree.read("a.cpp").decode() == source.replace("old", "made")


def test_missing_built_in_rules_are_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("ptrfix.workspace.settings.catalog.BUILTIN", tmp_path / "gone")
    with pytest.raises(PtrfixError, match="gone: the built-in rules are missing"):
        load_catalog()
