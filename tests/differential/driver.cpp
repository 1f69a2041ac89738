// Runs each program that is named, and prints one line: its effects and what it built.
// Pointees and bitcasts are left out, so the line is the same on every release.
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <dlfcn.h>
#include <map>
#include <sys/wait.h>
#include <unistd.h>
using namespace llvm;

// A C program takes the same arguments, as LLVMBuilderRef, LLVMModuleRef and LLVMValueRef.
using Program = void(IRBuilder<> &, Module &, Value *, unsigned);

// Values and named structs are numbered as they appear, since their names' suffixes may move.
static std::map<void *, int> Numbers;

static std::string number(void *Thing) {
  return "%" + std::to_string(Numbers.emplace(Thing, Numbers.size()).first->second);
}

static std::string describe(Type *T) {
  if (T->isPointerTy())
    return "ptr" + std::to_string(T->getPointerAddressSpace());
  std::string Text;
  raw_string_ostream Out(Text);
  if (T->isArrayTy())
    Out << T->getArrayNumElements() << "x";
  if (auto *Record = dyn_cast<StructType>(T); Record && Record->hasName())
    Out << number(Record);
  for (Type *Part : T->subtypes())
    Out << "(" << describe(Part) << ")";
  if (T->subtypes().empty())
    Out << *T;
  return Out.str();
}

static std::string describe(Value *V, Module &M) {
  while (auto *Cast = dyn_cast<BitCastInst>(V))
    V = Cast->getOperand(0);
  if (auto *Number = dyn_cast<ConstantInt>(V))
    return std::to_string(Number->getSExtValue());
  // Null pointers of different pointees become one constant.
  if (isa<ConstantData>(V))
    return describe(V->getType());
  // A GEP of a global is folded, so only its offset tells what it stepped over.
  APInt Offset(64, 0);
  if (isa<Constant>(V) && V->getType()->isPointerTy())
    V = V->stripAndAccumulateConstantOffsets(M.getDataLayout(), Offset, true);
  return number(V) + (Offset == 0 ? "" : "+" + std::to_string(Offset.getSExtValue()));
}

static std::string particulars(Instruction &I) {
  if (auto *Slot = dyn_cast<AllocaInst>(&I))
    return " of " + describe(Slot->getAllocatedType());
  if (auto *Step = dyn_cast<GetElementPtrInst>(&I))
    return (Step->isInBounds() ? " within " : " over ") + describe(Step->getSourceElementType());
  if (auto *Call = dyn_cast<CallInst>(&I))
    return " as " + describe(Call->getFunctionType());
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return (Load->isVolatile() ? " volatile from " : " from ") +
           describe(Load->getPointerOperandType());
  return "";
}

static void trace(Program *Run, unsigned Flags) {
  LLVMContext Context;
  Module M("m", Context);
  M.setDataLayout("e-i64:64");
  IRBuilder<> B(Context);
  auto *Signature = FunctionType::get(B.getVoidTy(), {B.getInt64Ty()}, false);
  auto *F = Function::Create(Signature, Function::ExternalLinkage, "f", M);
  B.SetInsertPoint(BasicBlock::Create(Context, "", F));
  printf("flags %u; ", Flags);
  srand(Flags + 1);
  Run(B, M, F->getArg(0), Flags);

  Numbers.clear();
  for (Instruction &I : F->front()) {
    if (isa<BitCastInst>(I))
      continue;
    std::string Text = describe(&I, M);
    Text += std::string(" = ") + I.getOpcodeName() + " " + describe(I.getType()) + particulars(I);
    for (Value *Operand : I.operands())
      Text += " " + describe(Operand, M);
    printf("%s; ", Text.c_str());
  }
}

int main(int Count, char **Words) {
  for (std::string Name : std::vector<std::string>(Words + 1, Words + Count)) {
    // A wrong type can crash LLVM, which must not hide the other programs.
    if (fork() == 0) {
      alarm(20);
      auto *Run = reinterpret_cast<Program *>(dlsym(RTLD_DEFAULT, ("run_" + Name).c_str()));
      for (unsigned Flags = 0; Flags < 8; ++Flags)
        trace(Run, Flags);
      fflush(stdout);
      _exit(0);
    }
    int Status;
    wait(&Status);
    puts(Status ? "crash" : "end");
    fflush(stdout);
  }
}
