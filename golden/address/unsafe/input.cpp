#include "CodeGen.h"
using namespace clang;
using namespace CodeGen;

bool isUnused(Address Given) { return Given.getPointer()->use_empty(); }
