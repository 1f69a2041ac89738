"""A pointee that is followed through the project: threading, clues, causes and stated facts."""

import json

import pytest
from conftest import Tree

from ptrfix.rewrite.findings import Exit

HEAD = '#include "gen.h"\n'
PROJECT = {
    "ptrfix.toml": "",
    "gen.h": """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
Value *fetch(IRBuilder<> &B, Value *From, const char *Name = "");
""",
    "fetch.cpp": HEAD
    + """Value *fetch(IRBuilder<> &B, Value *From, const char *Name) {
  return B.CreateLoad(From, Name);
}
""",
    "use.cpp": HEAD
    + """void use(IRBuilder<> &B, Value *Raw, Type *Item) {
  fetch(B, B.CreateBitCast(Raw, Item->getPointerTo()));
  fetch(B, B.CreateAlloca(B.getInt8Ty()), "byte");
}
""",
}
FRAME = """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
struct Frame { Value *slot; Type *kind; };
Value *unseen(Type *Item);
void narrow(IRBuilder<> &B, Frame &F, Value *R) { F.slot = B.CreateBitCast(R, B.getInt8PtrTy()); }
void wide(IRBuilder<> &B, Frame &F) { F.slot = B.CreateAlloca(B.getInt64Ty()); }
void first(IRBuilder<> &B, Type *T) { B.CreateLoad(unseen(T)); }
void read(IRBuilder<> &B, Frame &F) { B.CreateLoad(F.slot); B.CreateLoad(F.slot, "again"); }
"""


@pytest.fixture
def project(tree):
    for name, text in PROJECT.items():
        tree.write(name, text)
    return tree


def changed(tree):
    return sorted(name for name, text in PROJECT.items() if tree.read(name) != text.encode())


def test_a_type_parameter_is_added_everywhere_at_once(project):
    assert project.ptrfix("apply").returncode == 0
    assert b"Type *FromTy, Value *From, const char *Name = " in project.read("gen.h")
    assert b"B.CreateLoad(FromTy, From, Name)" in project.read("fetch.cpp")
    assert b"fetch(B, Item, Raw);" in project.read("use.cpp")
    assert b"fetch(B, B.getInt8Ty(), B.CreateAlloca(" in project.read("use.cpp")


@pytest.mark.parametrize(
    ("arguments", "files", "reason"),
    [
        (["fetch.cpp", "use.cpp"], {}, "needs an edit in gen.h, which is not part of this run"),
        ([], {"ptrfix.toml": 'public = ["gen.h"]'}, "which is public"),
        ([], {"ptrfix.toml": 'public = ["./gen.h"]'}, "which is public"),
        ([], {"ptrfix.toml": 'public = ["./"]'}, "which is public"),
        ([], {"ptrfix.toml": 'public = ["::fetch"]'}, "which is public"),
        ([], {"ptrfix.toml": 'public = ["**/gen.h"]'}, "which is public"),
        (
            [],
            {"ptrfix.toml": 'public = ["api"]', "a.h": HEAD + "namespace api { using ::fetch; }"},
            "which is public",
        ),
        (
            [],
            {"ptrfix.toml": 'public = ["a.h"]', "a.h": "#define GET(P) fetch(B, P)"},
            "`GET`, which is public",
        ),
        ([], {"a.h": "#define GET(P) fetch(B, P)"}, "a macro that nothing uses"),
        ([], {"bind/lib.rs": "fn f() { fetch(b, p); }"}, "which may be used in bind/lib.rs"),
        ([], {"blind.cpp": HEAD + "void g(IRBuilder<> &B) { fetch(B, other()); }"}, "`other`"),
    ],
)
def test_nothing_is_threaded_unless_all_of_it_can_be(project, arguments, files, reason):
    for name, text in files.items():
        project.write(name, text)
    assert reason in project.ptrfix("apply", *arguments).stderr.decode()
    assert set(changed(project)) <= set(files)


def test_a_suppressed_caller_holds_the_change_back(project):
    project.write("use.cpp", PROJECT["use.cpp"].replace('"byte");', '"byte"); // ptrfix: ignore'))
    report = project.ptrfix("apply").stderr.decode()
    assert "a comment suppresses" in report
    assert "bad-suppression" not in report
    assert changed(project) == ["use.cpp"]
    assert b"CreateBitCast" in project.read("use.cpp")


def test_a_failed_write_leaves_every_file_of_the_change(project):
    (project.path / "gen.h").chmod(0o444)
    assert project.ptrfix("apply").returncode == 2
    assert changed(project) == []


@pytest.mark.parametrize("arguments", [["use.cpp"], ["--ignore", "pointee"]])
def test_a_clue_waits_for_a_site_that_is_not_in_the_run(project, arguments):
    project.ptrfix("apply", *arguments)
    assert changed(project) == []


@pytest.mark.parametrize(
    ("definition", "is_entered"),
    [
        ("Value *fetch(Value *P) {}", True),
        ("Value *\nGen::fetch(Value *P) {}", True),
        ("Value * // as in Gen.\nfetch(Value *P) {}", True),
        ("Value * /* a, */ fetch(Value *P) {}", True),
        ("Value *(fetch)(Value *P) {}", True),
        ("\n/* http://a.b */ Value *fetch(Value *P) {}", True),
        ("int n;\n// Then fetch it.\nint m = x.fetch();", False),
        ("EMITTER(fetch, P) {}", True),
        ("#define fetch(P) B.CreateLoad(P)", True),
        ("void f() { g.fetch(a, Gen::fetch(b),\n  ::fetch<int>(c)); return fetch(d); }", False),
    ],
)
def test_only_a_file_that_may_define_a_callee_is_surveyed_for_it(definition, is_entered):
    assert Exit("fetch", is_callee=True).may_lead_into(definition.encode()) == is_entered
    assert Exit("fetch").may_lead_into(definition.encode())


def test_a_comparison_follows_a_cached_type_to_another_file(tree):
    tree.write("gen.h", PROJECT["gen.h"] + "struct Gen { Type *Bytes, *Word; };\n")
    tree.write(
        "set.cpp",
        HEAD + "void set(Gen &G, Type *T, IRBuilder<> &B) {\n"
        "  G.Bytes = T->getPointerTo(); G.Word = B.getInt32Ty(); }\n",
    )
    tree.write(
        "use.cpp",
        HEAD + "bool isBytes(Gen &G, Function *F) { return F->getArg(0)->getType() == G.Bytes; }\n"
        "bool isWord(Gen &G, Function *F) { return F->getArg(0)->getType() == G.Word; }\n",
    )
    found = [(each["rule"], each["line"]) for each in tree.findings("use.cpp")]
    assert found == [("hazard/pointer-type-comparison", 2)]


def test_a_cast_that_assigns_to_its_own_operand_is_a_clue_too(tree):
    source = """#include "llvm-c/Core.h"
LLVMValueRef other(void);
void read(LLVMBuilderRef b, int c) {
  LLVMValueRef p = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  p = LLVMBuildBitCast(b, p, LLVMPointerType(LLVMInt32Type(), 0), "");
  LLVMBuildLoad(b, c ? p : other(), "");
}
"""
    tree.write("a.c", source)
    tree.ptrfix("apply")
    assert tree.read("a.c").decode() == source


@pytest.mark.parametrize(
    "body",
    [
        "if (N) assert(P->getType() == T->getPointerTo());\n  B.CreateLoad(P);",
        "#ifndef NDEBUG\n#endif\n  assert(P->getType() == T->getPointerTo());\n  B.CreateLoad(P);",
        "std::map<int, Value *> Slots;\n  auto It = Slots.find(N);\n"
        "  It->second = B.CreateBitCast(P, T->getPointerTo());\n  B.CreateLoad(It->second);",
        "auto *S = FunctionType::get(T, {T->getPointerTo(), B.getInt8PtrTy()}, false);\n"
        "  B.CreateLoad(Function::Create(S, {})->getArg(N));",
    ],
)
def test_a_type_that_only_some_paths_give_is_a_clue(tree, body):
    source = f"""#include "llvm/IR/IRBuilder.h"
using namespace llvm;
void f(IRBuilder<> &B, Type *T, Value *P, int N) {{
{body}
}}
"""
    tree.write("a.cpp", source)
    tree.ptrfix("apply")
    assert tree.read("a.cpp").decode() == source


def test_a_cast_in_a_list_that_a_helper_takes_is_a_clue(tree):
    source = """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
void refill(std::vector<Value *> &Slots);
static void read(IRBuilder<> &B, ArrayRef<Value *> Slots) { B.CreateLoad(Slots[0]); }
void f(IRBuilder<> &B, Value *R) {
  std::vector<Value *> Slots = {B.CreateBitCast(R, B.getInt8PtrTy())};
  refill(Slots);
  read(B, Slots);
}
"""
    tree.write("a.cpp", source)
    tree.ptrfix("apply")
    assert tree.read("a.cpp").decode() == source


def test_the_patch_does_not_depend_on_jobs_or_order(project):
    orders = (["-j1", "."], ["-j2", "use.cpp", "gen.h", "fetch.cpp"])
    one, other = (project.ptrfix("apply", "--dry-run", *each).stdout for each in orders)
    assert one == other != b""


def test_the_largest_cause_comes_first_and_its_line_can_be_pasted(tree):
    tree.write("a.cpp", FRAME)
    lines = tree.ptrfix("check").stdout.decode().splitlines()
    largest, other = (each for each in lines if each.startswith("Cause"))
    assert "`Frame::slot` is written with types that differ" in largest
    assert "(a.cpp:5, a.cpp:6); settling it frees 2 sites." in largest
    assert "`unseen`" in other

    facts = [each.strip() for each in lines if each.endswith("= 'TYPE'")]
    tree.write("ptrfix.toml", "\n".join(["[pointees]", *facts]))
    assert b"needs an expression for the type" in tree.ptrfix("check").stderr
    filled = [facts[0].replace("TYPE", "{self}.kind"), facts[1].replace("TYPE", "{1}")]
    tree.write("ptrfix.toml", "\n".join(["[pointees]", *filled]))
    assert tree.ptrfix("apply").returncode == 0
    assert b'B.CreateLoad(F.kind, F.slot, "again")' in tree.read("a.cpp")
    assert b"B.CreateLoad(T, unseen(T))" in tree.read("a.cpp")


NAMESAKES = """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
Value *slot(int);
namespace gc { Value *slot(int); }
namespace rt { Value *slot(IRBuilder<> &B) { return B.CreateAlloca(B.getDoubleTy()); } }
struct Heap { static Value *top; };
static Value *top, *base;
struct Frame { struct { Value *base; } regs; std::pair<Value *, int> both; };
void open(IRBuilder<> &B, Frame &F, function_ref<Value *()> get, ArrayRef<Value *> List) {
  B.CreateLoad(slot(1)), B.CreateLoad(gc::slot(1)), B.CreateLoad(Heap::top);
  B.CreateLoad(get()), B.CreateLoad(F.regs.base), B.CreateLoad(F.both.first), B.CreateLoad(List[0]);
  run([&](Value *Given) { B.CreateLoad(Given); });
}
void init(IRBuilder<> &B) { top = base = B.CreateBitCast(any(), B.getDoubleTy()->getPointerTo()); }
void proved(IRBuilder<> &B) {
  auto get = [&] { return B.CreateAlloca(B.getDoubleTy()); };
  B.CreateLoad(rt::slot(B)), B.CreateLoad(top), B.CreateLoad(base), B.CreateLoad(get());
}
"""


def test_a_printed_key_settles_its_own_sites_and_no_others(tree):
    tree.write("a.cpp", NAMESAKES)
    keys = [each["cause"]["fact"] for each in tree.findings() if each["cause"]]
    assert keys == ["slot()", "gc::slot()", "Heap::top", *[None] * 5]
    facts = [f"'{each}' = '{{builder}}.getInt8Ty()'" for each in filter(None, keys)]
    tree.write("ptrfix.toml", "\n".join(["[pointees]", *facts]))
    tree.ptrfix("apply")
    stated, proved = tree.read("a.cpp").split(b"void proved")
    assert (stated.count(b"getInt8Ty"), proved.count(b"CreateLoad(B.getDoubleTy()")) == (3, 4)


def test_the_public_list_beside_a_header_counts_for_a_site_under_another(project):
    project.write("ptrfix.toml", 'public = ["gen.h"]')
    project.write("src/ptrfix.toml", "llvm = 22")
    (project.path / "fetch.cpp").rename(project.path / "src/fetch.cpp")
    assert b"which is public" in project.ptrfix("apply").stderr
    assert project.read("gen.h").decode() == PROJECT["gen.h"]


def test_a_submodule_is_called_from_the_checkout_around_it(project):
    for name in ("gen.h", "fetch.cpp"):
        (project.path / name).unlink()
        project.write(f"lib/{name}", PROJECT[name])
    project.write("lib/own.cpp", PROJECT["use.cpp"].replace("void use", "void own"))
    Tree(project.path / "lib").commit()
    project.git("init", "--quiet")
    project.git("submodule", "add", "./lib", "lib")
    assert project.ptrfix("apply").returncode == 0
    assert b"fetch(B, Item, Raw);" in project.read("use.cpp")


def test_a_worktree_in_the_checkout_is_no_part_of_it(project):
    project.commit()
    project.git("worktree", "add", "--quiet", "trees/old")
    assert project.ptrfix("apply").returncode == 0
    assert changed(project) == ["fetch.cpp", "gen.h", "use.cpp"]
    other = Tree(project.path / "trees/old")
    assert changed(other) == []
    other.git("worktree", "add", "--quiet", "inner")
    other.ptrfix("apply")
    assert (len(changed(other)), changed(Tree(other.path / "inner"))) == (3, [])


def test_undoing_some_probes_names_the_files_that_keep_theirs(project):
    project.ptrfix("probe", "--all")
    assert b"gen.h: it keeps its probes" in project.ptrfix("probe", "--undo", "use.cpp").stderr
    assert b"keeps its probes" not in project.ptrfix("probe", "--undo").stderr
    assert changed(project) == []


def test_json_and_sarif_give_each_site_its_cause(tree):
    tree.write("a.cpp", FRAME)
    cause = tree.findings()[-1]["cause"]
    assert (cause["path"], cause["line"], cause["fact"]) == ("a.cpp", 3, "Frame::slot")
    sarif = json.loads(tree.ptrfix("check", "--output-format", "sarif").stdout)
    (related,) = sarif["runs"][0]["results"][-1]["relatedLocations"]
    assert related["message"]["text"] == cause["text"]
    assert related["physicalLocation"]["region"] == {"startLine": 3}


def test_a_type_with_effects_is_assigned_where_it_stands(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
llvm::Value *emit(); llvm::Type *lower();
void f(llvm::IRBuilder<> &B) {
  llvm::Value *P = B.CreateBitCast(emit(), lower()->getPointerTo());
  B.CreateLoad(P);
}
""",
    )
    assert tree.ptrfix("apply").returncode == 0
    assert b"emit(), llvm::PointerType::getUnqual((PTy = lower())->getContext())" in tree.read(
        "a.cpp"
    )
    assert b"B.CreateLoad(PTy, P)" in tree.read("a.cpp")


def test_derivations_of_format_1_still_give_pointees(tree):
    tree.write("ptrfix.toml", 'format = 1\nrules = ["rules"]')
    tree.write(
        "rules/api/runtime.toml",
        """[[derive.pointee]]
class = 'rt::Cell'
is = '{self}->held()'

[[derive.pointee]]
query = 'member-call'
names = 'reserve'
args = 'type count'
types = { receiver = 'rt::Frame' }
unless = { type = 'llvm::Value' }
when = ['one(count)', 'not known(array(declared(self)))']
is = '{type}'
""",
    )
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
namespace rt { struct Cell : llvm::Value {}; }
namespace rt { struct Frame { llvm::Value *reserve(llvm::Type *, int); }; }
void f(llvm::IRBuilder<> &B, rt::Frame &F, rt::Cell *C, llvm::Type *T) {
  llvm::Value *One = F.reserve(T, 1), *Many = F.reserve(T, 2);
  B.CreateLoad(C), B.CreateLoad(One), B.CreateLoad(Many);
}
""",
    )
    assert [each["replacement"] for each in tree.findings()] == [
        "B.CreateLoad(C->held(), C)",
        "B.CreateLoad(T, One)",
        None,
    ]


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (
            'PointerType::getUnqual(StructType::create("s"))->getPointerTo(1)',
            'PointerType::get(StructType::create("s")->getContext(), 1)',
        ),
        ("PointerType::getUnqual((note(), lower()))", "= (note(), lower());"),
    ],
)
def test_a_type_with_effects_stays_whole(tree, made, expected):
    use = "B.CreateLoad(B.CreateIntToPtr(N, T))" if "note" in made else "keep(B, N, T)"
    tree.write(
        "a.cpp",
        f"""#include "llvm/IR/IRBuilder.h"
using namespace llvm;
Type *lower();
void f(IRBuilder<> &B, Value *N) {{
  Type *T = {made};
  {use};
}}
""",
    )
    assert tree.ptrfix("apply").returncode == 0
    assert expected in tree.read("a.cpp").decode()


@pytest.mark.parametrize(
    ("key", "fixed"),
    [
        ("rt::Top", [True, False, False]),
        ("Top", [True, True, True]),
        ("rt::Pool::Top", [False, False, True]),
    ],
)
def test_a_fact_about_a_global_may_name_its_scope(tree, key, fixed):
    tree.write("ptrfix.toml", f"pointees.'{key}' = '{{builder}}.getInt8Ty()'")
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
namespace rt { extern llvm::Value *Top; struct Pool { static llvm::Value *Top; }; }
namespace gc { extern llvm::Value *Top; }
void f(llvm::IRBuilder<> &B) {
  B.CreateLoad(rt::Top), B.CreateLoad(gc::Top), B.CreateLoad(rt::Pool::Top);
}
""",
    )
    assert [each["status"] == "fixable" for each in tree.findings()] == fixed


@pytest.mark.parametrize(
    ("fact", "code", "expected"),
    [
        ("'Gen::top()' = '{self}.Cur'", "Value *P = G.top();", "CreateLoad(G.Cur, P)"),
        ("'Gen::top()' = '{self}.Cur'", "Value *P = G.top(); G.Cur = T;", "CreateLoad(PTy, P)"),
        ("'Gen::top()' = '{self}.cur()'", "Value *P = G.top(); G.Cur = T;", "CreateLoad(PTy, P)"),
        ("Top = 'Word'", "Value *P = Top;", "CreateLoad(Word, P)"),
        ("Top = 'Word'", "Value *P = Top; Word = T;", "CreateLoad(PTy, P)"),
        ("Top = 'Word'", "Type *Word = T; Value *P = Top;", "CreateLoad(P)"),
    ],
)
def test_what_a_fact_reads_must_be_the_same_at_the_site(tree, fact, code, expected):
    tree.write("ptrfix.toml", f"[pointees]\n{fact}")
    tree.write(
        "a.cpp",
        f"""#include "llvm/IR/IRBuilder.h"
using namespace llvm;
struct Gen {{ Type *Cur; Type *cur(); Value *top(); }};
extern Value *Top;
extern Type *Word;
void f(IRBuilder<> &B, Gen &G, Type *T) {{
  {code}
  B.CreateLoad(P);
}}
""",
    )
    tree.ptrfix("apply")
    assert expected in tree.read("a.cpp").decode()


BODILESS = """#include "llvm/IR/IRBuilder.h"
struct Gen { llvm::Type *Word; llvm::Value *make(); };
void f(llvm::IRBuilder<> &B, Gen &G) { B.CreateLoad(G.make()); }
void g(llvm::IRBuilder<> &B, Gen &G, int Word) { auto *P = G.make(); B.CreateLoad(P); }
"""


def test_all_calls_of_a_function_without_a_body_have_one_cause(tree):
    tree.write("a.cpp", BODILESS)
    report = tree.ptrfix("check").stdout
    assert report.count(b"Cause") == report.count(b"frees 2 sites") == 1
    assert b"'Gen::make()' = 'TYPE'" in report


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("{self}.Word", 1, b"writes: B.CreateLoad(G.Word, G.make())"),
        ("Word", 1, b"the fact that is stated for `G.make()` names `Word`, which is out of reach"),
        ("{1}", 1, b"and the stated fact does not fit here"),
        ("{self}.word(", 2, b"'Gen::make()' needs an expression"),
        ("{self}.Word;", 2, b"'Gen::make()' needs an expression"),
    ],
)
def test_a_fact_is_used_or_its_fault_is_named(tree, code, status, said):
    tree.write("ptrfix.toml", f"pointees.'::Gen::make()' = '{code}'")
    tree.write("a.cpp", BODILESS)
    finished = tree.ptrfix("check")
    assert finished.returncode == status
    assert said in finished.stdout + finished.stderr


@pytest.mark.parametrize(
    ("entry", "status"), [("a.*", "manual"), ("api", "manual"), ("b.*", "fixable")]
)
def test_a_public_file_or_folder_may_lie_at_any_depth(tree, entry, status):
    tree.write("ptrfix.toml", f"public = ['{entry}']")
    tree.write(
        "lib/api/a.cpp",
        """#include "llvm/IR/IRBuilder.h"
void get(llvm::IRBuilder<> &B, llvm::Value *P) { B.CreateLoad(P); }
void f(llvm::IRBuilder<> &B, llvm::Type *T) { get(B, B.CreateAlloca(T)); }
""",
    )
    assert [each["status"] for each in tree.findings()] == [status]


@pytest.mark.parametrize(
    ("other", "status"),
    [
        ("struct Middle : Gen {}; struct Runtime : Middle {};", "unsafe"),
        ("typedef struct Gen Runtime;", "unsafe"),
        ("using Runtime = Gen;", "unsafe"),
        ("struct Runtime {};", "fixable"),
    ],
)
def test_a_public_class_makes_public_what_it_inherits_or_stands_for(tree, other, status):
    tree.write("ptrfix.toml", "public = ['Runtime']")
    tree.write(
        "a.cpp",
        f"""#include "llvm/IR/IRBuilder.h"
struct Gen {{
  llvm::Value *Slot = nullptr;
  void start(llvm::IRBuilder<> &B) {{ Slot = B.CreateAlloca(B.getInt8Ty()); get(B, Slot); }}
  void get(llvm::IRBuilder<> &B, llvm::Value *P) {{ B.CreateLoad(P); B.CreateLoad(Slot); }}
}};
{other}
""",
    )
    assert [each["status"] for each in tree.findings()] == [status, status]


def test_each_file_keeps_a_function_that_its_prototype_makes_static(tree):
    tree.write("ptrfix.toml", "")
    for name in "ab":
        tree.write(
            f"{name}.c",
            f"""#include <llvm-c/Core.h>
static void get(LLVMBuilderRef b, LLVMValueRef p);
void {name}(LLVMBuilderRef b, LLVMValueRef raw, LLVMTypeRef t) {{
  get(b, LLVMBuildBitCast(b, raw, LLVMPointerType(t, 0), ""));
}}
void get(LLVMBuilderRef b, LLVMValueRef p) {{ LLVMBuildLoad(b, p, ""); }}
""",
        )
    assert tree.ptrfix("apply", "a.c").returncode == 0
    assert tree.read("a.c").count(b"LLVMTypeRef p_type") == 2


def test_a_derivation_without_names_is_refused(tree):
    tree.write("ptrfix.toml", 'rules = ["rules"]')
    tree.write("rules/api/a.toml", "[[derive.pointee]]\ntypes = { receiver = 'A' }\nis = 'T'")
    tree.write("a.cpp", FRAME)
    assert b"'types' needs 'names'" in tree.ptrfix("check").stderr


@pytest.mark.parametrize(
    ("facts", "error"),
    [
        ("derive.wanted_type = [{ names = 'f', args = 'a', of = 'b', is = 'T' }]", b"'of' names"),
        ("derive.pointee = [{ names = 'f', args = 'a', of = 'a', is = 'T' }]", b"'of', or none"),
        ("lists.releasez = 'drop'", b"releasez"),
    ],
)
def test_facts_that_could_have_no_effect_are_refused(tree, facts, error):
    tree.write("ptrfix.toml", 'rules = ["rules"]')
    tree.write("rules/api/a.toml", facts)
    tree.write("a.cpp", FRAME)
    tree.write("b.cpp", FRAME)
    finished = tree.ptrfix("check")
    assert (finished.returncode, finished.stderr.count(error)) == (2, 1)
    assert finished.stderr.endswith(b"2 files: 1 error.\n")


def test_a_site_inside_a_rewritten_one_is_not_edited_twice(tree):
    tree.write(
        "a.cpp",
        """llvm::Type *make(llvm::LLVMContext &C) {
  return llvm::PointerType::getUnqual(llvm::StructType::create(C, "node"))->getPointerTo();
}
""",
    )
    tree.ptrfix("apply")
    assert b'getUnqual(llvm::StructType::create(C, "node")->getContext());' in tree.read("a.cpp")


def test_a_volatile_load_of_an_unknown_operand_is_reported(tree):
    tree.write("a.cpp", 'void f(llvm::IRBuilder<> &B) { B.CreateLoad(unseen(), true, "v"); }\n')
    assert b"manual [pointee/untyped-load]" in tree.ptrfix("check").stdout


def test_a_name_that_an_edit_has_kept_is_not_read_as_the_old_call(tree):
    made = 'llvm::StructType::create(C, "node")'
    source = "llvm::Type *f(llvm::LLVMContext &C) { return %s; }\n"
    tree.write("a.cpp", source % f"llvm::ArrayType::get({made}, 4)->getPointerTo(3)")
    tree.ptrfix("apply")
    assert (
        tree.read("a.cpp").decode() == source % f"llvm::PointerType::get({made}->getContext(), 3)"
    )


def test_a_comparison_with_an_effect_is_a_hazard_though_a_cast_follows(tree):
    source = """#include "llvm/IR/IRBuilder.h"
llvm::Value *f(llvm::IRBuilder<> &B, llvm::AllocaInst *A, llvm::Type *T) {
  if (A->getType() == B.getInt8PtrTy())
    countBytes();
  return B.CreatePointerCast(A, T);
}
"""
    tree.write("a.cpp", source)
    assert b"hazard/pointer-type-comparison" in tree.ptrfix("apply").stderr
    assert tree.read("a.cpp").decode() == source


def test_an_address_that_is_copied_from_braces_gets_its_type(tree):
    source = (
        "using namespace clang::CodeGen;\nvoid f(llvm::AllocaInst *P) { Address A = {%s, Al}; }"
    )
    tree.write("a.cpp", source % "P")
    tree.ptrfix("apply")
    assert tree.read("a.cpp").decode() == source % "P, P->getAllocatedType()"


def test_a_callee_type_is_not_taken_from_a_parameter_of_its_base_class(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
void run(IRBuilder<> &B, Type *T, Value *Code) { B.CreateCall(Code); }
void f(IRBuilder<> &B, FunctionType *Sig, Value *R) {
  run(B, Sig, B.CreateBitCast(R, Sig->getPointerTo()));
}
""",
    )
    assert tree.ptrfix("apply").returncode == 0
    assert b"B.CreateCall(cast<FunctionType>(T), Code)" in tree.read("a.cpp")


def test_a_macro_that_pastes_other_words_does_not_hide_the_writers(tree):
    uses = "".join(f"int JOIN(registered_, {each}) = 0;\n" for each in range(400))
    tree.write("many.cpp", f"#define JOIN(A, B) A##B\n{uses}")
    tree.write("a.cpp", FRAME.replace("CreateAlloca(B.getInt64Ty", "CreateAlloca(B.getInt8Ty"))
    tree.ptrfix("apply")
    assert b'B.CreateLoad(B.getInt8Ty(), F.slot, "again")' in tree.read("a.cpp")


def test_a_choice_between_alloca_and_global_is_put_in_parentheses(tree):
    tree.write("ptrfix.toml", "")
    path = tree.write(
        "table.cpp",
        """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
std::map<int, Value *> Known;
void local(IRBuilder<> &B, int Id, Type *T) { Known[Id] = B.CreateAlloca(T); }
void global(GlobalVariable *G, int Id) { Known[Id] = G; }
bool is_array(int Id) {
  Value *P = Known[Id];
  return P->getType()->getPointerElementType()->isArrayTy();
}
""",
    )
    tree.ptrfix("apply", "--llvm", "22")
    assert "getValueType())->isArrayTy()" in "".join(path.read_text().split())


def test_a_cast_that_is_given_to_a_constructor_stays_as_a_clue(tree):
    tree.write("ptrfix.toml", "")
    path = tree.write(
        "cell.cpp",
        """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
struct Cell { Value *At; Cell(Value *At) : At(At) {} };
Value *read(IRBuilder<> &B, const Cell &C) { return B.CreateLoad(C.At); }
void use(IRBuilder<> &B, Value *R) {
  read(B, Cell(B.CreateBitCast(R, B.getInt64Ty()->getPointerTo())));
}
""",
    )
    tree.ptrfix("apply", "--llvm", "22")
    assert "B.CreateLoad(C.At)" in path.read_text()
    assert "getInt64Ty()->getPointerTo()" in path.read_text()


def test_a_load_through_an_open_gep_has_the_cause_of_that_gep(tree):
    tree.write(
        "gep.cpp",
        """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
Value *index();
void read(IRBuilder<> &B, Function *F, std::vector<Value *> &Out) {
  Out[next()] = B.CreateLoad(B.CreateGEP(F->getArg(0), index()));
}
""",
    )
    report = tree.ptrfix("check", "--llvm", "22", "--output-format", "json").stdout
    load, gep = json.loads(report)["findings"]
    assert load["cause"] == gep["cause"] is not None


def test_a_comparison_with_a_cached_type_is_reported_before_and_after(tree):
    head = '#include "llvm/IR/DerivedTypes.h"\nextern llvm::Type *TextPointerType;\n'
    tree.write("ptrfix.toml", "")
    tree.write("types.h", head)
    tree.write(
        "types.cpp",
        """#include "types.h"
void describe(llvm::LLVMContext &C) { TextPointerType = llvm::Type::getInt8PtrTy(C); }
""",
    )
    test = "bool is_text(llvm::Type *T) { return T == TextPointerType; }"
    tree.write("use.cpp", f'#include "types.h"\n{test}\n')
    for _ in range(2):
        assert b"hazard/pointer-type-comparison" in tree.ptrfix("check", "--llvm", "22").stdout
        tree.ptrfix("apply", "--llvm", "22")
    assert b"getInt8PtrTy" not in tree.read("types.cpp")


@pytest.mark.parametrize(
    ("first", "argument"),
    [("", "G->getValueType()"), ("if (!P) return P;", "G ? G->getValueType() : nullptr")],
)
def test_an_argument_is_tested_only_if_its_taker_may_accept_null(tree, first, argument):
    source = f"""#include "llvm/IR/IRBuilder.h"
using namespace llvm;
static Value *read(IRBuilder<> &B, Value *P) {{ {first} return B.CreateLoad(P); }}
void f(IRBuilder<> &B, Value *R, GlobalVariable *G) {{
  read(B, G);
  read(B, B.CreateBitCast(R, B.getInt8PtrTy()));
}}
"""
    tree.write("a.cpp", source)
    tree.ptrfix("apply")
    assert f"read(B, {argument}, G);" in tree.read("a.cpp").decode()


def test_a_prototype_names_the_new_parameter_as_the_definition_does(tree):
    heading = "LLVMValueRef fetch(LLVMBuilderRef b, LLVMValueRef p)"
    tree.write("a.h", f"#include <llvm-c/Core.h>\n{heading};\n")
    source = f"""#include "a.h"
{heading} {{ return LLVMBuildLoad(b, p, ""); }}
void f(LLVMBuilderRef b, LLVMTypeRef t, LLVMTypeRef u) {{
  fetch(b, LLVMBuildMalloc(b, t, ""));
  fetch(b, LLVMBuildMalloc(b, u, ""));
}}
"""
    tree.write("a.c", source)
    tree.ptrfix("apply")
    assert all(b"LLVMTypeRef p_type, LLVMValueRef p)" in tree.read(e) for e in ("a.h", "a.c"))


@pytest.mark.parametrize("arguments", ["Rest...", "N, T", "{}"])
def test_a_stated_argument_that_is_no_type_is_not_written(tree, arguments):
    tree.write("ptrfix.toml", "[pointees]\n'slot()' = '{1}'")
    source = f"""#include "llvm/IR/IRBuilder.h"
template <class... A> llvm::Value *slot(A...);
template <class... A> void f(llvm::IRBuilder<> &B, int N, llvm::Type *T, A... Rest) {{
  B.CreateLoad(slot({arguments}));
}}
"""
    tree.write("a.cpp", source)
    assert tree.ptrfix("apply").returncode == 1
    assert tree.read("a.cpp").decode() == source
