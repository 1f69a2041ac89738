"""A program while it is being written: its names, its declarations and its files."""

import random
import re
from collections import Counter

from .extracting import with_macros
from .spellings import CPP, C

TAG = re.compile(r"(?<![a-z0-9])p\d{6}")
SUPPORT = '#include "../support.h"\n'
C_INCLUDES = "#include <llvm-c/Core.h>\n"
CPP_INCLUDES = '#include "llvm/IR/IRBuilder.h"\n#include "llvm/IR/Module.h"\n#include <map>\n'


class Program:
    def __init__(self, number, grammar):
        self.tag = f"p{number:06}"
        self.random = random.Random(number)
        self.grammar = grammar
        self.is_c = self.chance(0.4)
        self.spellings = C if self.is_c else CPP
        self.is_split = grammar.spans_project and self.chance(0.5)
        self.depth = 0
        self.counts = Counter()
        self.known = {}
        self.macros = []
        self.members = []
        self.declarations = []
        self.definitions = []
        self.shims = {}  # the body for each signature
        # What has been initialised so far, and so may be used by any function written from now on.
        self.globals = []
        self.fields = []

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, options):
        return self.random.choice(options) if options else None

    def draw(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def local_name(self, stem):
        self.counts[stem] += 1
        name = f"{stem}{self.counts[stem]}"
        return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower() if self.is_c else name

    def name(self, stem):
        """A name that no other program has, since many are migrated as one project."""
        return f"{self.local_name(stem)}_{self.tag}"

    def once(self, key, define):
        if key not in self.known:
            self.known[key] = define()
        return self.known[key]

    def files(self):
        if self.grammar.spans_project and self.chance(0.15):
            self.definitions = [with_macros(self, each) for each in self.definitions]
        suffix = ".c" if self.is_c else ".cpp"
        head = (C_INCLUDES if self.is_c else CPP_INCLUDES) + SUPPORT
        is_qualified = self.is_c or self.chance(0.5)
        head += "" if is_qualified else "using namespace llvm;\n"
        files = {}
        if self.shims:
            files = shim_files(self.tag, self.shims)
            head += f'#include "shim_{self.tag}.h"\n'
        head = "\n".join([head, *self.macros, *self.declarations, ""])
        if self.is_split:
            files[f"emit_{self.tag}.h"] = f"#pragma once\n{head}"
            head = f'#include "emit_{self.tag}.h"\n'
        for definition in self.definitions:
            name = (self.pick(["main", "emit", "lower"]) if self.is_split else "main") + suffix
            files[name] = f"{files.get(name, head)}\n{definition}\n"
        if is_qualified:
            return files
        return {name: text.replace("llvm::", "") for name, text in files.items()}


def shim_files(tag, shims):
    prototypes = "".join(f"{signature};\n" for signature in shims)
    bodies = "".join(f"\n{signature} {{\n  {body}\n}}\n" for signature, body in shims.items())
    return {
        f"shim_{tag}.h": f'{C_INCLUDES}#ifdef __cplusplus\nextern "C" {{\n#endif\n'
        f"{prototypes}#ifdef __cplusplus\n}}\n#endif\n",
        "shim.cpp": f'{CPP_INCLUDES}#include "shim_{tag}.h"\nusing namespace llvm;\n{bodies}',
    }
