// case: a-pointer-is-copied-for-a-callback
using Step = function_ref<Value *(unsigned, Value *)>;
struct Loop {
  std::function<void(Value *)> Done;
  void f(IRBuilder<> &B, const std::function<void(Value *)> &Body, void (*Plain)(Value *), Step Next) {
    Value *P = B.CreateAlloca(B.getInt32Ty());
    Body(P), Plain(P), Next(0, P), Done(P);
    B.CreateLoad(P); // is: B.getInt32Ty()
  }
};

// case: a-callback-that-may-take-a-reference
using Place = Value *&;
using Step = std::function<void(Value *)>;
void byReference(IRBuilder<> &B, std::function<void(Value *, Value *&)> Body) {
  Value *P = B.CreateAlloca(B.getInt32Ty());
  Body(nullptr, P);
  B.CreateLoad(P); // open: may be changed
}
void byAlias(IRBuilder<> &B, void (*Body)(Place)) {
  Value *P = B.CreateAlloca(B.getInt32Ty());
  Body(P);
  B.CreateLoad(P); // open: may be changed
}
template <class Step> void generic(IRBuilder<> &B, Step Body) {
  Value *P = B.CreateAlloca(B.getInt32Ty());
  Body(P);
  B.CreateLoad(P); // open: may be changed
}
void ofItsResult(IRBuilder<> &B, void (*(*Body)(Value *&))(Value *)) {
  Value *P = B.CreateAlloca(B.getInt32Ty());
  Body(P);
  B.CreateLoad(P); // open: may be changed
}
template <class Result> struct Factory { Result *operator()(Value *&); };
void ofAnotherTemplate(IRBuilder<> &B, Factory<void(Value *)> Body) {
  Value *P = B.CreateAlloca(B.getInt32Ty());
  Body(P);
  B.CreateLoad(P); // open: may be changed
}
using Maker = std::function<void(Value *)> (*)(Value *&);
void ofAnAliasedResult(IRBuilder<> &B, Maker Body, Step Make(Value *&)) {
  Value *P = B.CreateAlloca(B.getInt32Ty()), *Q = P;
  Body(P), Make(Q);
  B.CreateLoad(P); // open: may be changed
  B.CreateLoad(Q); // open: may be changed
}
template <class... First> void afterAPack(IRBuilder<> &B, std::function<void(First..., Value *)> Body) {
  Value *P = B.CreateAlloca(B.getInt32Ty());
  Body(nullptr, P, nullptr);
  B.CreateLoad(P); // open: may be changed
}
