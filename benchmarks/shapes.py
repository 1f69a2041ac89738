"""Inputs that can be made any size. Each gives the text of its files, by name."""

HEAD = "(llvm::IRBuilder<> &B, llvm::LLVMContext &C, llvm::Type *T, llvm::Value *P)"


def numbered(template, count):
    return "".join(template.replace("@", str(number)) for number in range(count))


def one_function(statement, count, opening=""):
    return {"a.cpp": f"void f{HEAD} {{\n{opening}{numbered(statement, count)}}}\n"}


def sites_in_a_function(count):
    statement = "  All.push_back(B.CreateLoad(T->getPointerTo(), All.back()));\n"
    return one_function(statement, count, "  std::vector<llvm::Value *> All;\n")


def sites_on_a_line(count):
    function = "void *f@(llvm::LLVMContext &C) { return llvm::Type::getInt8PtrTy(C); } "
    return {"a.cpp": numbered(function, count)}


def casts(count):
    statements = """\
  llvm::Type *T@ = T->getPointerTo();
  llvm::Value *V@ = B.CreateBitCast(P, T@);
  B.CreateStore(P, V@);
"""
    return one_function(statements, count)


def reassignments(count):
    return one_function("  P = B.CreateAlloca(T);\n  B.CreateLoad(P);\n", count)


def cases_in_a_loop(count):
    case = """\
    case @: {
      llvm::Value *V = B.CreateGEP(Slots, operand(Step));
      if (wide(Step))
        V = B.CreateBitCast(V, B.getInt64Ty()->getPointerTo());
      B.CreateLoad(V);
      break;
    }
"""
    opening = (
        "  auto *Slots = B.CreateAlloca(T);\n  for (int Step : steps())\n    switch (Step) {\n"
    )
    return {"a.cpp": f"void f{HEAD} {{\n{opening}{numbered(case, count)}    }}\n}}\n"}


def conditionals(count):
    block = """\
#if FEATURE_@
  use(T->getPointerTo());
#else
  use(llvm::Type::getInt8PtrTy(C));
#endif
"""
    return one_function(block, count)


def macros(count):
    function = f"void f@{HEAD} {{ llvm::Value *V = B.CreateAlloca(T); B.CreateLoad(V); }}\n"
    return {"a.cpp": numbered("#define OPCODE_@ 1\n", 8 * count) + numbered(function, count)}


def headers(count):
    files = {f"h{each}.h": f"struct S{each} {{ llvm::Type *T; }};\n" for each in range(count)}
    functions = numbered("void *f@(S@ &S) { return S.T->getPointerTo(); }\n", count)
    return files | {"a.cpp": numbered('#include "h@.h"\n', count) + functions}


def callers(count):
    """Only they know the type, so the wrapper gets a parameter and each call an argument."""
    wrapper = "static void load(llvm::IRBuilder<> &B, llvm::Value *P) { B.CreateLoad(P); }\n"
    caller = f"void f@{HEAD} {{ load(B, B.CreateBitCast(P, T->getPointerTo())); }}\n"
    return {"a.cpp": '#include "llvm/IR/IRBuilder.h"\n' + wrapper + numbered(caller, count)}


def files(count):
    """Each follows its pointer into a helper of the next."""
    text = f"""\
llvm::Value *slot{{1}}(llvm::IRBuilder<> &B, llvm::Type *T);
llvm::Value *slot{{0}}(llvm::IRBuilder<> &B, llvm::Type *T) {{{{ return B.CreateAlloca(T); }}}}
void f{{0}}{HEAD} {{{{
  B.CreateLoad(slot{{1}}(B, T));
  B.CreateLoad(T->getPointerTo(), P);
}}}}
"""
    return {f"{each}.cpp": text.format(each, (each + 1) % count) for each in range(count)}


# Each with its smaller size.
SHAPES = {
    "sites in one function": (sites_in_a_function, 300),
    "sites on one line": (sites_on_a_line, 300),
    "casts in one function": (casts, 100),
    "reassignments in one function": (reassignments, 200),
    "cases in a loop": (cases_in_a_loop, 50),
    "#ifs in one function": (conditionals, 50),
    "macros in one file": (macros, 150),
    "headers included": (headers, 200),
    "callers": (callers, 100),
    "files": (files, 100),
}
