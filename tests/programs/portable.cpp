// Prints a module that follows a list. Written for LLVM 13, with calls that no later spelling covers.
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"
#include <memory>

using namespace llvm;

int main() {
  LLVMContext World;
  Module Unit("list", World);
  auto Out = std::make_unique<IRBuilder<>>(World);
  Type *Word = Out->getInt64Ty();
  StructType *Node = StructType::create(World, "node");
  Node->setBody({Word, Node->getPointerTo(), Type::getInt16PtrTy(World, 3)});
  auto *Signature = FunctionType::get(Word, {Out->getInt8PtrTy()}, false);
  Function *Step = Function::Create(Signature, GlobalValue::ExternalLinkage, "step", Unit);
  Out->SetInsertPoint(BasicBlock::Create(World, "entry", Step));

  Value *Head = Out->CreateBitCast(Step->getArg(0), PointerType::getUnqual(Node));
  Value *Next = Out->CreateLoad(Out->CreateStructGEP(Head, 1), "next");
  Value *Shared = Out->CreateLoad(Type::getInt16PtrTy(World, 3), Out->CreateStructGEP(Node, Next, 2), "shared");
  Value *Small = Out->CreateLoad(Shared, "small");
  PointerType *Far = PointerType::getWithSamePointeeType(Type::getIntNPtrTy(World, 64), 1);
  Value *Big = Out->CreateLoad(Word, Out->CreateAddrSpaceCast(Head, Far), "big");
  Value *Letter = Out->CreateLoad(Out->CreateGlobalStringPtr("text", "text"), "letter");
  Value *Sum = Out->CreateAdd(Out->CreateZExt(Small, Word), Out->CreateZExt(Letter, Word));
  Out->CreateRet(Out->CreateAdd(Sum, Big));

  Unit.print(outs(), nullptr);
  return verifyModule(Unit, &errs());
}
