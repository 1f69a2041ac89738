"""A site in a macro's body gets one text that is right in all the macro's uses."""

import pytest

GET = "#define GET(P) B.CreateLoad(P)\n"
BOTH = "GET(Byte); GET(Word);"


def write(tree, macros, uses, after=""):
    tree.write(
        "a.cpp",
        f"""#include "llvm/IR/IRBuilder.h"
{macros}
void f(llvm::IRBuilder<> &B, llvm::Value *R, llvm::Type *T) {{
  llvm::Value *Byte = B.CreateAlloca(B.getInt8Ty()), *Word = B.CreateBitCast(R, T->getPointerTo());
  {uses}
}}
{after}
""",
    )


def migrated(tree, *parts):
    write(tree, *parts)
    assert tree.ptrfix("apply").returncode == 0
    return " ".join(tree.read("a.cpp").decode().split())


@pytest.mark.parametrize(
    ("uses", "definition", "use"),
    [
        ("GET(Byte); GET(Byte);", "GET(P) B.CreateLoad(B.getInt8Ty(), P, true, Name)", "GET(Byte)"),
        ("GET(Byte); GET(Word);", "GET(elem_type, P) B.CreateLoad(elem_type, P,", "GET(T, Word)"),
        ("GET(Byte); GET(other());", "GET(P) B.CreateLoad(P, true, Name)", "GET(Byte)"),
    ],
)
def test_a_site_in_a_macro_is_typed_by_all_its_uses(tree, uses, definition, use):
    tree.write(
        "a.cpp",
        f"""#include "llvm/IR/IRBuilder.h"
#define GET(P) B.CreateLoad(P, true, Name)
void f(llvm::IRBuilder<> &B, llvm::Value *R, llvm::Type *T, const char *Name) {{
  llvm::Value *Byte = B.CreateAlloca(B.getInt8Ty()), *Word = B.CreateBitCast(R, T->getPointerTo());
  {uses}
  keep(Word);
}}
""",
    )
    finished = tree.ptrfix("apply")
    assert definition in tree.read("a.cpp").decode()
    assert use in tree.read("a.cpp").decode()
    assert finished.returncode == ("other" in uses)


@pytest.mark.parametrize(
    "pointer", ["llvm::PointerType::getUnqual(Gen.getDoubleTy())", "Real->getPointerTo()"]
)
def test_no_typed_pointer_type_is_copied_into_a_macro(tree, pointer):
    tree.write(
        "a.cpp",
        f"""#include "llvm/IR/IRBuilder.h"
#define GET(P) Gen.CreateLoad(P, true, "x")
struct Emitter {{
  llvm::IRBuilder<> &Gen;
  llvm::Type *const Real;
  void emit() {{ GET(Gen.CreateAlloca(llvm::ArrayType::get({pointer}, 2))); }}
}};
""",
    )
    assert tree.ptrfix("apply").returncode == 0
    loaded = "llvm::ArrayType::get(llvm::PointerType::get(Gen.getContext(), 0), 2)"
    assert f'GET(P) Gen.CreateLoad({loaded}, P, true, "x")' in tree.read("a.cpp").decode()


@pytest.mark.parametrize("after", ["#undef GET", "#ifndef GET\n#error\n#endif"])
def test_a_directive_that_names_the_macro_is_no_use_of_it(tree, after):
    assert "GET(B.getInt8Ty(), Byte); GET(T, Word);" in migrated(tree, GET, BOTH, after)


def test_a_use_in_the_argument_of_another_macro_gets_its_type(tree):
    text = migrated(
        tree, GET + "#define TWICE(X) B.CreateAdd(X, X)", "TWICE(GET(Byte)); GET(Word);"
    )
    assert "TWICE(GET(B.getInt8Ty(), Byte)); GET(T, Word);" in text


@pytest.mark.parametrize(
    ("uses", "wrapper", "migrated_uses"),
    [
        ("NOT(Byte); GET(Word);", "NOT(Q) B.CreateNot(GET(B.getInt8Ty(), Q))", "NOT(Byte);"),
        (
            "NOT(Byte); NOT(Word);",
            "NOT(elem_type, Q) B.CreateNot(GET(elem_type, Q))",
            "NOT(T, Word)",
        ),
        (BOTH, "NOT(elem_type, Q) B.CreateNot(GET(elem_type, Q))", "GET(T, Word)"),
    ],
)
def test_a_macro_that_uses_it_supplies_the_type_or_passes_it_on(tree, uses, wrapper, migrated_uses):
    text = migrated(tree, GET + "#define NOT(Q) B.CreateNot(GET(Q))", uses)
    assert f"GET(elem_type, P) B.CreateLoad(elem_type, P) #define {wrapper}" in text
    assert migrated_uses in text


def test_an_outer_macros_parameter_is_not_named_in_an_inner_one(tree):
    macros = GET + "#define AS(Ty, Q) GET(B.CreateBitCast(Q, Ty->getPointerTo()))"
    text = migrated(tree, macros, "AS(T, R); keep(Byte, Word);")
    assert "GET(elem_type, P) B.CreateLoad(elem_type, P) #define AS(Ty, Q) GET(Ty, " in text


@pytest.mark.parametrize("uses", ["GET(8, 8);", "GET(8, 32); GET(32, 32);"])
def test_a_number_is_named_by_the_parameter_that_it_came_from(tree, uses):
    cast = "B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo())"
    macro = f"#define GET(Bits, Wide) B.CreateZExt(B.CreateLoad({cast}), B.getIntNTy(Wide))"
    assert "B.CreateLoad(B.getIntNTy(Bits), " in migrated(tree, macro, uses)


@pytest.mark.parametrize(
    ("macros", "uses", "cause"),
    [
        ("", BOTH + " GET(other());", "nothing is known about the result of `other`"),
        (
            "#define LAST GET(Word)",
            "GET(Byte); LAST;",
            "`LAST` needs a type parameter, but takes no",
        ),
        ("#define WITH(F, P) F(P)", "GET(Byte); WITH(GET, Word);", "named here without arguments"),
        ("#define ANY(F) F##ET(Word)", "GET(Byte); ANY(G);", "has a use whose name is pasted"),
        ("#define DROP(X)", BOTH + " DROP(GET(R));", "has a use here that cannot supply one"),
    ],
)
def test_a_macro_that_cannot_get_its_type_stays_and_names_the_cause(tree, macros, uses, cause):
    write(tree, GET + macros, uses)
    before = tree.read("a.cpp")
    assert cause in tree.ptrfix("apply").stderr.decode()
    assert tree.read("a.cpp") == before


@pytest.mark.parametrize(
    ("macros", "uses", "other"),
    [
        ("", 'GET(Byte);\n#include "more.def"', {"more.def": "GET(Word);\n"}),
        ("", "GET(Byte);", {"more.h": "inline void g(IRBuilder<> &B, Value *P) { GET(P); }\n"}),
        ("#ifdef A\n#define ANY GET\n#else\n#define ANY keep\n#endif", "GET(Byte); ANY(Word);", {}),
    ],
)
def test_a_use_that_cannot_be_expanded_is_not_passed_over(tree, macros, uses, other):
    write(tree, GET + macros, uses)
    for name, text in other.items():
        tree.write(name, text)
    assert b"the macro `GET` needs a type parameter" in tree.ptrfix("apply").stderr
    assert GET in tree.read("a.cpp").decode()


def test_a_macro_of_the_same_name_in_another_file_is_no_use(tree):
    tree.write("b.cpp", "#define GET(P) (P)\nint g() { return GET(1); }\n")
    assert "GET(P) B.CreateLoad(B.getInt8Ty(), P)" in migrated(tree, GET, "GET(Byte);")


def test_a_macro_that_nothing_uses_can_still_be_given_any_types(tree):
    macros = "#define ADD(P, Q) B.CreateAdd(B.CreateLoad(P), B.CreateLoad(Q))\n"
    text = migrated(tree, macros + "#define SUM(P, Q) ADD(P, Q)", "ADD(Byte, Word);")
    assert "SUM(elem_type, elem_type2, P, Q) ADD(elem_type, elem_type2, P, Q)" in text


def test_two_parameters_go_into_an_empty_list(tree):
    macro = "#define ADD() B.CreateAdd(B.CreateLoad(Word), B.CreateLoad(Next))"
    uses = "llvm::Type *U = pick(); auto *Next = B.CreateBitCast(R, U->getPointerTo()); ADD();"
    text = migrated(tree, macro, uses)
    assert "#define ADD(elem_type, elem_type2) " in text
    assert "ADD(T, U);" in text


def test_a_site_in_a_macro_that_no_target_defines_is_kept(tree):
    old = '#define GET(T, P) LLVMBuildLoad(B, P, "")'
    new = '#define GET(T, P) LLVMBuildLoad2(B, T, P, "")'
    assert old in migrated(tree, f"#if LLVM_VERSION_MAJOR >= 14\n{new}\n#else\n{old}\n#endif", "")


@pytest.mark.parametrize(
    ("macros", "uses", "definition"),
    [
        (
            "#define GET(G, P) G.CreateLoad(P)",
            "GET(B, Word);",
            "GET(elem_type, G, P) G.CreateLoad(",
        ),
        (
            "#define GET(G, P) G.CreateLoad(P)\n#define OWN(P) GET(B, P)",
            "OWN(Word);",
            "OWN(elem_type, P)",
        ),
    ],
)
def test_a_site_may_start_with_a_parameter(tree, macros, uses, definition):
    assert definition in migrated(tree, macros, uses)


@pytest.mark.parametrize(
    ("body", "uses", "is_fixed"),
    [
        ("B.CreateLoad(P->getType()->getPointerElementType(), P)", BOTH, True),
        ("B.CreateLoad((P)->getType()->getPointerElementType(), (P))", BOTH, True),
        (
            "B.CreateLoad(P->getType()->getPointerElementType(), P)",
            "GET(B.CreateAlloca(T));",
            False,
        ),
        ("assert(P), B.CreateAlloca(P->getType()->getPointerElementType())", BOTH, False),
        ("keep((P)->getType()->getPointerElementType(), (P)->getType())", BOTH, False),
    ],
)
def test_a_question_to_a_parameter_goes_if_no_use_could_tell(tree, body, uses, is_fixed):
    write(tree, f"#define GET(P) {body}", uses)
    tree.ptrfix("apply")
    assert (b"getPointerElementType" not in tree.read("a.cpp")) == is_fixed


@pytest.mark.parametrize(
    ("uses", "body", "status"),
    [
        ("TO(R ? T : T);", "getUnqual((X)->getContext())", 0),
        ("TO(B.getContext());", "getUnqual(X)", 0),
        ("TO(T); TO(B.getContext());", "getUnqual(X)", 1),
    ],
)
def test_the_uses_of_a_macro_tell_a_type_from_a_context(tree, uses, body, status):
    write(tree, "#define TO(X) llvm::PointerType::getUnqual(X)", uses)
    assert tree.ptrfix("apply").returncode == status
    assert f"TO(X) llvm::PointerType::{body}\n" in tree.read("a.cpp").decode()


@pytest.mark.parametrize(
    "head",
    [
        "TO(...) T->getPointerTo(__VA_ARGS__)",
        "TO(A...) T->getPointerTo(A)",
        "TO(A_...) T->getPointerTo(A_)",
    ],
)
def test_the_rest_of_the_arguments_is_not_taken_for_one(tree, head):
    write(tree, f"#define {head}", "TO();")
    assert b"any number of the macro's arguments" in tree.ptrfix("apply").stderr
    assert head in tree.read("a.cpp").decode()


def test_the_operand_of_a_removed_cast_stays_whole_in_a_macros_argument(tree):
    uses = "STRIP(B.CreateBitCast(T ? Byte : Word, B.getInt8PtrTy()));"
    assert "STRIP((T ? Byte : " in migrated(tree, "#define STRIP(V) V->stripPointerCasts()", uses)


def test_a_global_is_not_written_where_a_parameter_hides_it(tree):
    helper = """extern llvm::Type *Item;
llvm::Value *top(llvm::IRBuilder<> &B, llvm::Value *R) {
  return B.CreateBitCast(R, Item->getPointerTo());
}
#define POP(Item) B.CreateZExt(B.CreateLoad(top(B, R)), Item)"""
    text = migrated(tree, helper, "POP(T);")
    assert "POP(elem_type, Item) B.CreateZExt(B.CreateLoad(elem_type, top(" in text
    assert "POP(Item, T);" in text


@pytest.mark.parametrize("method", ["CreateBitCast", "CreateAddrSpaceCast"])
def test_the_uses_of_a_macro_show_that_it_casts_an_address(tree, method):
    tree.write(
        "a.cpp",
        f"""#include "CodeGenFunction.h"
using namespace clang::CodeGen;
#define AS(A, T) CGF.Builder.{method}(A, T)
Address f(CodeGenFunction &CGF, Address A, llvm::Type *T) {{ return AS(A, T); }}
""",
    )
    assert [each["rule"].partition("/")[0] for each in tree.findings()] == ["address"]


def test_a_public_macro_hides_the_uses_of_one_that_it_wraps(tree):
    tree.write("ptrfix.toml", 'public = ["NOT"]')
    write(tree, GET + "#define NOT(Q) B.CreateNot(GET(Q))", "NOT(Byte);")
    tree.ptrfix("apply")
    assert GET in tree.read("a.cpp").decode()


FETCH = "llvm::Value *fetch(llvm::IRBuilder<> &B, llvm::Value *P) { return B.CreateLoad(P); }\n"


@pytest.mark.parametrize(
    ("uses", "definition", "use"),
    [
        ("GET(Byte); fetch(B, Word);", "GET(P) fetch(B, B.getInt8Ty(), P)", "GET(Byte);"),
        (BOTH, "GET(elem_type, P) fetch(B, elem_type, P)", "GET(T, Word);"),
    ],
)
def test_a_call_in_a_macro_gets_the_argument_for_a_new_parameter(tree, uses, definition, use):
    text = migrated(tree, FETCH + "#define GET(P) fetch(B, P)", uses)
    assert definition in text
    assert use in text


@pytest.mark.parametrize(
    ("macro", "uses"),
    [
        (
            "#define GET(P) fetch(B, P)\nint fetch(llvm::IRBuilder<> &, int);",
            BOTH + " GET(1);",
        ),
        ("#define CALL(F, P) F(B, P)", "CALL(fetch, Byte); CALL(fetch, Word); CALL(keep, R);"),
        ("#define GET(...) fetch(B, ##__VA_ARGS__)", BOTH),
        ("#define GET(P) fetch(B, P)", BOTH + " { auto fetch = keep; GET(R); }"),
    ],
)
def test_a_call_that_a_macro_makes_in_other_ways_too_gets_no_argument(tree, macro, uses):
    write(tree, FETCH + macro, uses)
    assert b"Cause" in tree.ptrfix("apply").stderr
    assert FETCH + macro in tree.read("a.cpp").decode()


def test_a_builder_behind_a_macro_is_named_by_the_macro(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
struct Run { llvm::IRBuilder<> Builder; };
#define BUILDER Now->Builder
llvm::Value *wide(llvm::Value *Raw);
void f(Run *Now, llvm::Value *Raw) { BUILDER.CreateLoad(wide(Raw)); }
llvm::IRBuilder<> &builder();
llvm::Value *wide(llvm::Value *Raw) {
  llvm::IRBuilder<> &B = builder();
  return B.CreateBitCast(Raw, B.getInt64Ty()->getPointerTo());
}
""",
    )
    tree.ptrfix("apply")
    assert b"BUILDER.CreateLoad(BUILDER.getInt64Ty(), wide(Raw))" in tree.read("a.cpp")
