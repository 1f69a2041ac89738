"""Productions of a cache that holds a type beside its pointer type, and can be filled anew."""

from typing import NamedTuple

from .expressions import use
from .shapes import SCALAR, pointer_to


class Home(NamedTuple):
    """Where the cache lives. `{name}` is the cache's, and `{word}` that of its type."""

    declaration: str
    definition: str
    prefix: str  # what precedes a member outside the cache


def members(for_field, for_function):
    fields = f"{for_field}llvm::Type *{{word}}, *{{word}}Ptr;"
    return f"{{{{\n  {fields}\n  {for_function}void refill(llvm::LLVMContext &, bool);\n}}}}"


STORAGE = "llvm::Type *{name}::{word};\nllvm::Type *{name}::{word}Ptr;\n"
HOMES = [
    Home(f"namespace {{name}} {members('extern ', '')}", STORAGE, "{name}::"),
    Home(f"struct {{name}} {members('static ', 'static ')};", STORAGE, "{name}::"),
    Home(
        f"struct {{name}} {members('', '')};\nextern std::unique_ptr<{{name}}> the{{name}};",
        "std::unique_ptr<{name}> the{name} = std::make_unique<{name}>();\n",
        "the{name}->",
    ),
]
REFILL = """void {name}::refill(llvm::LLVMContext &context, bool isWide) {{
  {word} = llvm::IntegerType::get(context, isWide ? 64 : 16);
  {word}Ptr = {word}->getPointerTo();
}}"""


def define_cache(program):
    """Returns how its function and its pointer type are named from outside."""
    home, names = program.pick(HOMES), {"name": program.name("Types"), "word": program.name("Word")}
    program.declarations.append(home.declaration.format(**names))
    program.definitions.append((home.definition + REFILL).format(**names))
    return [(home.prefix + each).format(**names) for each in ("refill", "{word}Ptr")]


def through_type_cache(block):
    program = block.program
    if program.is_c:
        return False
    refill, pointer_type = program.once("type cache", lambda: define_cache(program))
    block.write(f"{refill}({block.reach['Ctx']}, {block.condition()});")
    pointer = block.declare("Value", pointer_to(SCALAR), block.spell("from integer", pointer_type))
    if program.chance(0.4):
        block.write(f"{refill}({block.reach['Ctx']}, {block.condition()});")
    return use(block, pointer)


STATEMENTS = {through_type_cache: 8}
