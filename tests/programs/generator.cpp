// Prints a module that sums the fields of a linked list. Written for LLVM 13's untyped builder.
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <memory>
#include <string>

using namespace llvm;

class Generator {
  LLVMContext &World;
  Module &Unit;
  std::unique_ptr<IRBuilder<>> Out;
  StructType *Node;
  GlobalVariable *Weights;
  std::map<std::string, AllocaInst *> Locals;

public:
  explicit Generator(Module &Unit) : World(Unit.getContext()), Unit(Unit) {
    Node = StructType::create(World, "node");
    Node->setBody({Type::getInt64Ty(World), Node->getPointerTo(), Type::getInt16PtrTy(World, 3)});
    auto *Row = ArrayType::get(Type::getInt64Ty(World), 4);
    Weights = new GlobalVariable(Unit, Row, false, GlobalValue::ExternalLinkage, nullptr, "weights");
    Out = std::make_unique<IRBuilder<>>(World);
  }

  void emitStep() {
    auto *Signature = FunctionType::get(Type::getInt64Ty(World),
                                        {Type::getInt8PtrTy(World), Type::getInt64Ty(World)}, false);
    Function *Step = Function::Create(Signature, GlobalValue::ExternalLinkage, "step", Unit);
    Out->SetInsertPoint(BasicBlock::Create(World, "entry", Step));
    Locals["total"] = Out->CreateAlloca(Out->getInt64Ty(), nullptr, "total");
    Out->CreateStore(Step->getArg(1), Locals["total"]);

    Value *Head = Out->CreateBitCast(Step->getArg(0), Node->getPointerTo());
    Value *Link = Out->CreateStructGEP(Node, Head, 1, "link");
    Value *Next = Out->CreateLoad(Link, "next");
    Value *Typed = Out->CreateBitCast(Next, Node->getPointerTo());
    Value *Amount = Out->CreateStructGEP(Typed, 2, "amount");
    Value *Shared = Out->CreateLoad(Amount, "shared");
    Value *Generic = Out->CreatePointerBitCastOrAddrSpaceCast(Shared, Out->getInt16Ty()->getPointerTo());
    Value *Small = Out->CreateLoad(Generic, "small");

    Value *Slot = Out->CreateInBoundsGEP(Weights, {Out->getInt64(0), Step->getArg(1)}, "slot");
    Value *Weight = Out->CreateLoad(Slot, "weight");
    Value *Product = Out->CreateMul(Weight, Out->CreateZExt(Small, Out->getInt64Ty()), "product");
    Out->CreateRet(Out->CreateAdd(Out->CreateLoad(Locals["total"], "before"), Product, "after"));
  }
};

int main() {
  LLVMContext World;
  Module Unit("list", World);
  Generator(Unit).emitStep();
  Unit.print(outs(), nullptr);
  return verifyModule(Unit, &errs());
}
