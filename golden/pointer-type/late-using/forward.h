#include "llvm/IR/DerivedTypes.h"

/* using namespace llvm; */
#ifdef SHORT_NAMES
using namespace llvm;
#endif
