"""How each operation is written against LLVM 13, in C++ and in C. One spelling is drawn each time.

{B}, {M}, {Ctx}, {N} and {Flags} are the builder, module, context, an i64 value and some bits.
"""

CPP = {
    "Type": ["llvm::Type *"],
    "Value": ["llvm::Value *"],
    "null": ["nullptr"],
    "scalar": [
        *(f"{{B}}.get{name}Ty()" for name in ("Int8", "Int16", "Int32", "Int64", "Double")),
        *(f"llvm::Type::get{name}Ty({{Ctx}})" for name in ("Int32", "Int64", "Float")),
    ],
    "pointer": ["{0}->getPointerTo()", "llvm::PointerType::getUnqual({0})"],
    "pointer in space": ["{0}->getPointerTo({1})", "llvm::PointerType::get({0}, {1})"],
    "byte pointer": ["{B}.getInt8PtrTy({0})", "llvm::Type::getInt8PtrTy({Ctx}, {0})"],
    "array": ["llvm::ArrayType::get({0}, {1})"],
    "record": ["llvm::StructType::get({Ctx}, {0})"],
    "named record": ['llvm::StructType::create({Ctx}, {0}, "node")'],
    "function": ["llvm::FunctionType::get({0}, {1}, false)"],
    "i64": ["{B}.getInt64Ty()"],
    "zero": ["{B}.getInt64(0)"],
    "type of": ["{0}->getType()"],
    "pointee": [
        "{0}->getType()->getPointerElementType()",
        "{0}->getType()->getPointerElementType()",
        "llvm::cast<llvm::PointerType>({0}->getType())->getElementType()",
    ],
    "element": ["{0}->getPointerElementType()", "{0}->getContainedType(0)"],
    "alloca": ["{B}.CreateAlloca({0})", '{B}.CreateAlloca({0}, nullptr, "slot")'],
    "global": [
        "(new llvm::GlobalVariable({M}, {0}, false, llvm::GlobalValue::ExternalLinkage, nullptr))"
    ],
    "declare": [
        "llvm::Function::Create(llvm::cast<llvm::FunctionType>({0}), "
        'llvm::Function::ExternalLinkage, "callee", {M})'
    ],
    "from integer": ["{B}.CreateIntToPtr({N}, {0})"],
    "cast": ["{B}.CreateBitCast({0}, {1})", "{B}.CreatePointerCast({0}, {1})"],
    "cast across spaces": ["{B}.CreatePointerBitCastOrAddrSpaceCast({0}, {1})"],
    "load": [
        "{B}.CreateLoad({0})",
        "{B}.CreateLoad({0})",
        '{B}.CreateLoad({0}, "value")',
        '{B}.CreateLoad({0}, true, "shared")',
        "{B}.CreateAlignedLoad({0}, llvm::MaybeAlign(4))",
        "{B}.CreateLoad({0}->getType()->getPointerElementType(), {0})",
    ],
    "typed load": ["{B}.CreateLoad({0}, {1})"],
    "store": ["{B}.CreateStore({0}, {1})"],
    "default value": ["llvm::Constant::getNullValue({0})"],
    "offset": [
        "{B}.CreateGEP({0}, {N})",
        '{B}.CreateInBoundsGEP({0}, {N}, "next")',
        "{B}.CreateConstGEP1_32({0}, 2)",
        "{B}.CreateGEP({0}->getType()->getPointerElementType(), {0}, {N})",
    ],
    "index": ["{B}.CreateGEP({0}, {1})", '{B}.CreateInBoundsGEP({0}, {1}, "item")'],
    "field": [
        "{B}.CreateStructGEP({0}, {1})",
        '{B}.CreateStructGEP({0}, {1}, "field")',
        "{B}.CreateGEP({0}, {{{B}.getInt32(0), {B}.getInt32({1})}})",
    ],
    "call": [
        "{B}.CreateCall(llvm::cast<llvm::FunctionType>({0}->getType()->getPointerElementType()), "
        "{0}, {{{N}}})"
    ],
    "select": ["{B}.CreateSelect({B}.CreateIsNull({N}), {0}, {1})"],
    "phi": ["{B}.CreatePHI({0}, 2)"],
    "incoming": ["{0}->addIncoming({1}, {B}.GetInsertBlock())"],
}

C = {
    "Type": ["LLVMTypeRef "],
    "Value": ["LLVMValueRef "],
    "null": ["NULL"],
    "scalar": [
        f"LLVM{name}TypeInContext({{Ctx}})"
        for name in ("Int8", "Int16", "Int32", "Int64", "Float", "Double")
    ],
    "pointer": ["LLVMPointerType({0}, 0)"],
    "pointer in space": ["LLVMPointerType({0}, {1})"],
    "byte pointer": ["LLVMPointerType(LLVMInt8TypeInContext({Ctx}), {0})"],
    "array": ["LLVMArrayType({0}, {1})"],
    "record": ["LLVMStructTypeInContext({Ctx}, {0}, 2, 0)"],
    "function": ["LLVMFunctionType({0}, {1}, 1, 0)"],
    "i64": ["LLVMInt64TypeInContext({Ctx})"],
    "zero": ["LLVMConstInt(LLVMInt64TypeInContext({Ctx}), 0, 0)"],
    "type of": ["LLVMTypeOf({0})"],
    "pointee": ["LLVMGetElementType(LLVMTypeOf({0}))"],
    "element": ["LLVMGetElementType({0})"],
    "alloca": ['LLVMBuildAlloca({B}, {0}, "slot")'],
    "global": ['LLVMAddGlobal({M}, {0}, "shared")'],
    "declare": ['LLVMAddFunction({M}, "callee", {0})'],
    "from integer": ['LLVMBuildIntToPtr({B}, {N}, {0}, "address")'],
    "cast": ['LLVMBuildBitCast({B}, {0}, {1}, "view")', 'LLVMBuildPointerCast({B}, {0}, {1}, "")'],
    "cast across spaces": ['LLVMBuildPointerCast({B}, {0}, {1}, "")'],
    "load": ['LLVMBuildLoad({B}, {0}, "value")'],
    "typed load": ['LLVMBuildLoad2({B}, {0}, {1}, "value")'],
    "store": ["LLVMBuildStore({B}, {0}, {1})"],
    "default value": ["LLVMConstNull({0})"],
    "offset": [
        'LLVMBuildGEP({B}, {0}, &{N}, 1, "next")',
        'LLVMBuildInBoundsGEP({B}, {0}, &{N}, 1, "next")',
    ],
    "index": [
        'LLVMBuildGEP({B}, {0}, {1}, 2, "item")',
        'LLVMBuildInBoundsGEP({B}, {0}, {1}, 2, "item")',
    ],
    "field": ['LLVMBuildStructGEP({B}, {0}, {1}, "field")'],
    "call": ['LLVMBuildCall({B}, {0}, &{N}, 1, "result")'],
    "select": ['LLVMBuildSelect({B}, LLVMBuildIsNull({B}, {N}, ""), {0}, {1}, "")'],
    "phi": ['LLVMBuildPhi({B}, {0}, "merged")'],
    "incoming": [
        "LLVMAddIncoming({0}, (LLVMValueRef[]){{{1}}}, "
        "(LLVMBasicBlockRef[]){{LLVMGetInsertBlock({B})}}, 1)"
    ],
}
