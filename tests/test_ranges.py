"""What the target says about releases and address spaces."""

import pytest

LOAD = "void f(llvm::IRBuilder<> &B, llvm::AllocaInst *A) {\n%s\n}\n"
CAST = (
    "llvm::Value *f(llvm::IRBuilder<> &B, llvm::Value *V, llvm::Type *T) { g(B, T); return %s; }\n"
)


@pytest.mark.parametrize(
    ("releases", "code", "status"),
    [
        ("11-22", "B.CreateLoad(A);", "fixable"),
        ("7-22", "B.CreateLoad(A);", "unsafe"),
        ("11-22", "B.CreateMaskedLoad(A, llvm::Align(1), A);", "unsafe"),
        ("11-22", "#if LLVM_VERSION_MAJOR >= 13\nB.CreateMaskedLoad(A, {}, A);\n#endif", "fixable"),
        ("11-22", "#if LLVM_VERSION_MAJOR < 12\nB.CreateLoad(A);\n#endif", "kept"),
        ("11-22", "use(A->getType()->getPointerTo());", "manual"),
    ],
)
def test_a_range_may_start_below_the_known_releases(tree, releases, code, status):
    tree.write("a.cpp", LOAD % code)
    assert [each["status"] for each in tree.findings("--llvm", releases, "--show-kept")] == [status]


@pytest.mark.parametrize("releases", ["12", "9-12", "0-22", "14-23"])
def test_a_range_must_end_in_a_known_release(tree, releases):
    finished = tree.ptrfix("check", "--llvm", releases)
    assert (finished.returncode, b"outside the known" in finished.stderr) == (2, True)


def test_with_one_space_every_cast_between_pointers_goes(tree):
    going = [
        "B.CreatePointerCast(V, T->getPointerTo())",
        "B.CreatePointerBitCastOrAddrSpaceCast(V, T)",
        "B.CreateAddrSpaceCast(V, T)",
    ]
    staying = [
        "B.CreatePointerCast(V, T)",
        "B.CreateBitOrPointerCast(V, B.getPtrTy())",
        "B.CreatePointerCast(B.getInt64(8), B.getPtrTy())",
    ]
    tree.write("ptrfix.toml", "address-spaces = false")
    tree.write("a.cpp", "".join(CAST % each for each in going + staying))
    assert b"no edits" in tree.ptrfix("apply", "--llvm", "14-19").stderr
    assert tree.ptrfix("apply").returncode == 0
    results = [line.partition("return ")[2] for line in tree.read("a.cpp").decode().splitlines()]
    assert results == [f"{each}; }}" for each in ["V"] * len(going) + staying]


@pytest.mark.parametrize(
    ("code", "is_error"),
    [
        ("auto P = T->getPointerTo(3);", True),
        ("auto P = llvm::PointerType::get(make(1, 2), /*AddrSpace=*/1u);", True),
        ("auto P = LLVMPointerType(t, SHARED);\n#define SHARED (3)", True),
        ("auto P = B.getPtrTy(unsigned(Space::Far));\nenum class Space { Near, Far };", True),
        ("auto P = B.getPtrTy(Far);\nconstexpr unsigned Far = 0x5;", True),
        ("void f(Value *N = 0) { B.CreateAlloca(T, N); }\nvoid g() { const int N = 8; }", False),
        ("void f(int N) { use(N * Far); B.getPtrTy(Far); }\nconst int Far = 5;", True),
        ("void f(int Far) { B.getPtrTy(::Far); }\nconst int Far = 5;", True),
        ("void f() { const unsigned Far = 5; B.getPtrTy(Far); }", True),
        ("auto P = B.getPtrTy(gpu::Far);\nenum cpu { Far }; enum class gpu { Far = 1 };", True),
        ('auto L = "e-p:64:64" "-n32:64-S32-A5";', True),
        ('auto Cpu = "cortex-A53";', False),
        ("auto P = B.getPtrTy(Far);\nconstexpr unsigned Far = 5, Near = 0;", True),
        ("auto P = B.getPtrTy(Far);\nconstexpr unsigned Near = 0, Far = 5;", True),
        ("auto P = B.getPtrTy(Far);\nconstexpr unsigned Near = 5, Far = 0;", False),
        ("auto P = B.getPtrTy(Far);\nconstexpr unsigned Far(5);", True),
        ("auto G = new GlobalVariable(M, T, false, L, nullptr, Name, nullptr, Mode, 4);", True),
        ('auto Text = "@g = addrspace(1) global i8 0";', True),
        ('auto Layout = "e-p:64:64-A5-G1";', True),
        ('auto P = B.getPtrTy(gpu::Local);\n#include "../vendor/spaces.h"', True),
        ('auto P = B.getPtrTy(gpu::Flat);\n#include "../vendor/spaces.h"', False),
        ('auto P = B.getPtrTy(gpu::Local);\n#include "llvm/Spaces.h"', True),
        ("auto P = B.getPtrTy(Near);\nenum { Near, Far };", False),
        ("auto P = Type::getIntNPtrTy(C, 8); // not addrspace(1) or getPointerTo(1)", False),
        ("auto P = B.getPtrTy(V->getAddressSpace());", False),
    ],
)
def test_another_space_anywhere_in_the_project_is_an_error(tree, code, is_error):
    source = CAST % "B.CreateAddrSpaceCast(V, T)"
    tree.write("ptrfix.toml", 'address-spaces = false\nexclude = ["vendor/"]')
    tree.write("a.cpp", source)
    tree.write("vendor/c.cpp", "auto P = T->getPointerTo(3);")
    for header in ("vendor/spaces.h", "vendor/llvm/Spaces.h"):
        tree.write(header, "namespace gpu { enum { Flat, Local = 3 }; }")
    tree.write("gpu/b.cpp", "\n" + code)
    finished = tree.ptrfix("apply", "-I", "vendor", "a.cpp")
    assert (finished.returncode, b"gpu/b.cpp:2: an address" in finished.stderr) == (
        (2, True) if is_error else (0, False)
    )
    assert (tree.read("a.cpp").decode() == source) == is_error


@pytest.mark.parametrize("test", ["LLVM_BEFORE(15, 0)", "!LLVM_AT_LEAST(15)", "MY_LLVM == 140"])
def test_nothing_is_edited_under_an_undefined_test_of_the_version(tree, test):
    tree.write("a.cpp", LOAD % f"#if {test}\nB.CreateLoad(A);\n#endif")
    (finding,) = tree.findings()
    assert (finding["status"], "version-macros" in finding["message"]) == ("manual", True)


def test_a_call_that_no_release_compiles_is_listed_under_its_own_rule(tree):
    calls = "llvm::Type::getInt8PtrTy(C); B.getInt8PtrTy(); B.CreateBitCast(A, T);"
    tree.write("a.cpp", LOAD % f"#if LLVM_VERSION_MAJOR < 15\n{calls}\n#endif")
    assert [each["rule"] for each in tree.findings("--show-kept")] == [
        "pointer-type/typed-getter",
        "pointer-type/builder-getter",
        "cast/bit-cast",
    ]


def test_a_type_is_not_copied_out_of_the_guard_that_it_needs(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
llvm::Value *get(llvm::IRBuilder<> &B, llvm::Value *P) { return B.CreateLoad(P); }
#if LLVM_VERSION_MAJOR >= 15
void f(llvm::IRBuilder<> &B) { get(B, B.CreateAlloca(B.getPtrTy())); }
#endif
""",
    )
    assert b"CreateLoad(B.getPtrTy(), P)" in tree.ptrfix("apply", "--dry-run").stdout
    patch = tree.ptrfix("apply", "--dry-run", "--llvm", "14-22").stdout
    assert b"CreateLoad(llvm::cast<llvm::AllocaInst>(P)->getAllocatedType(), P)" in patch


OLD_CAST = "return Address(CreateAddrSpaceCast(From.getPointer(), To), From.getAlignment());"
NEW_CAST = "return From.withPointer(CreateAddrSpaceCast(From.getPointer(), To));"


@pytest.mark.parametrize(
    ("body", "target", "element"),
    [
        (OLD_CAST, "Word->getPointerTo(1)", "Word"),
        (OLD_CAST, "Word", None),
        (NEW_CAST, "Word", "Cell.getElementType()"),
    ],
)
def test_an_address_space_cast_retypes_as_the_tree_defines_it(tree, body, target, element):
    tree.write(
        "builder.h",
        f"""namespace clang::CodeGen {{
class CGBuilderTy {{
public:
  Address CreateAddrSpaceCast(Address From, llvm::Type *To) {{ {body} }}
}};
}}
""",
    )
    tree.write(
        "a.cpp",
        f"""#include "builder.h"
using namespace clang::CodeGen;
Address f(CGBuilderTy &B, Address Cell, llvm::Type *Word) {{
  return B.CreateAddrSpaceCast(Cell, {target});
}}
""",
    )
    tree.ptrfix("apply", "--select", "address/address-space-cast")
    added = f", {element}" if element else ""
    assert f"(Cell, {target}{added});" in tree.read("a.cpp").decode()


RECAST = """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
enum Backend { BY_LLVM };
Value *f(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(B.getInt64Ty());
%s
  return B.CreateLoad(P);
}
"""
TO_T = "P = B.CreateBitCast(P, T->getPointerTo());"


def status_of_load(tree, *arguments):
    return next(e["status"] for e in tree.findings(*arguments) if e["rule"].endswith("-load"))


@pytest.mark.parametrize(
    ("code", "status"),
    [
        (f"#if OUR_LLVM_VER < 1500\n{TO_T}\n#endif", "manual"),
        (f"#ifndef LLVM_15_OR_LATER\n{TO_T}\n#endif", "manual"),
        (f"#ifdef USE_OPAQUE_POINTERS\n#else\n{TO_T}\n#endif", "manual"),
        (f"#ifdef HAVE_LLVM_X86_64\n{TO_T}\n#endif", "fixable"),
        (f"if (kind() == BY_LLVM) {TO_T}", "fixable"),
        (f"#ifdef WITH_LLVM\n{TO_T}\n#endif", "fixable"),
        (f"#ifdef NARROW\n{TO_T}\n#endif", "fixable"),
        ("#if OUR_LLVM_VER < 1500\nB.CreateRetVoid();\n#endif", "fixable"),
        (f"if (HAVE_LLVM < 0x0f00) {TO_T}", "manual"),
        (f"if (LLVM_UNLIKELY(T)) {TO_T}", "fixable"),
    ],
)
def test_a_cast_that_may_be_for_old_releases_alone_tells_no_pointee(tree, code, status):
    tree.write("a.cpp", RECAST % code)
    assert status_of_load(tree) == status


def test_a_helper_under_an_unknown_version_test_of_its_own_is_followed(tree):
    helper = f"Value *as(IRBuilder<> &B, Value *P, Type *T) {{ {TO_T} return P; }}"
    guarded = f"#if OUR_LLVM_VER >= 70\n{helper}\n#endif\nValue *f("
    tree.write("a.cpp", (RECAST % "P = as(B, P, T);").replace("Value *f(", guarded))
    assert status_of_load(tree) == "fixable"


@pytest.mark.parametrize("test", ["P->getType()->isOpaquePointerTy()", "Want->isOpaque()"])
def test_a_test_of_the_mode_waits_for_the_site_that_it_keeps_open(tree, test):
    tree.write("a.cpp", RECAST % f"PointerType *Want = B.getPtrTy(); if (!{test}) {TO_T}")
    for release in ("16", "22", "22"):
        tree.ptrfix("apply", "--llvm", release)
    assert status_of_load(tree) == "manual"


def test_a_caller_for_a_later_release_counts(tree):
    source = """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
static Value *read(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); }
void now(IRBuilder<> &B, Value *R) { read(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
#if LLVM_VERSION_MAJOR >= %d
void later(IRBuilder<> &B) { read(B, B.CreateAlloca(B.getDoubleTy())); }
#endif
"""
    tree.write("a.cpp", source % 17)
    assert status_of_load(tree, "--llvm", "16") == "unsafe"
    assert not tree.ptrfix("apply", "--dry-run", "--llvm", "16").stdout
    tree.write("a.cpp", source % 99)
    assert status_of_load(tree, "--llvm", "16") == "fixable"


@pytest.mark.parametrize(
    ("code", "stays"),
    [
        ("LLVMContextSetOpaquePointers(LLVMGetGlobalContext(), 0);", True),
        ("B.getContext().setOpaquePointers(IsOpaque);", True),
        ('parse({"tool", "-opaque-pointers=0"});', True),
        ("B.getContext().setOpaquePointers(ForSpirv ? false : true);", True),
        ("LLVMContextSetOpaquePointers(C, Mode == 1);", True),
        ('parse({"-Xclang", "-no-opaque-pointers"});', True),
        ("B.getContext().setOpaquePointers(true);", False),
        ("LLVMContextSetOpaquePointers(C, TRUE); /* no -opaque-pointers=0 */", False),
        ("void setOpaquePointers(bool Enable);", False),
    ],
)
def test_a_cast_stays_if_the_file_may_switch_to_typed_pointers(tree, code, stays):
    tree.write("a.cpp", LOAD % f"{code} B.CreateRet(B.CreateBitCast(A, B.getInt8PtrTy()));")
    tree.ptrfix("apply", "--llvm", "16")
    assert (b"CreateBitCast" in tree.read("a.cpp")) == stays


def test_a_header_may_hold_the_option_for_typed_pointers(tree):
    tree.write("flags.h", 'static const char *Flag = "-opaque-pointers=0";')
    cast = "B.CreateRet(B.CreateBitCast(A, B.getInt8PtrTy()));"
    tree.write("a.cpp", '#include "flags.h"\n' + LOAD % cast)
    tree.ptrfix("apply", "--llvm", "16")
    assert b"CreateBitCast" in tree.read("a.cpp")


def test_a_guard_for_a_later_release_that_only_reads_a_pointer_leaves_it_proved(tree):
    test = "#if LLVM_VERSION_MAJOR >= 18\nif (is_new(P))\n#else\nif (is_old(P))\n#endif"
    declared = "bool is_new(Value *), is_old(Value *);\nValue *f("
    tree.write("a.cpp", (RECAST % f"{test}\nB.CreateRetVoid();").replace("Value *f(", declared))
    assert status_of_load(tree, "--llvm", "17") == "fixable"


def test_a_type_that_may_be_a_vector_is_not_asked_for_its_pointee(tree):
    asked = "Lanes->getType()->getScalarType()->getPointerElementType()"
    tree.write("a.cpp", f"llvm::Type *lane(llvm::Value *Lanes) {{ return {asked}; }}")
    tree.ptrfix("apply", "--llvm", "14-15", "--typed-pointers")
    assert b"getScalarType()->getNonOpaquePointerElementType()" in tree.read("a.cpp")
