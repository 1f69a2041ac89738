"""Move some calls of a finished function into macros. Calls of one shape share a macro."""

import re

CALL = re.compile(
    r"(?<![\w.>:)\]])(?:\w+(?:\.|->))*"
    r"(?:Create\w*(?:Load|GEP|Call|Cast)|LLVMBuild\w*(?:Load|GEP|Call|Cast)|emit\w+)\("
)
# A string is matched only to be passed over.
VARIABLE = re.compile(r'"[^"]*"|(?<![\w.>:])[A-Za-z]\w*\b(?!\s*(?:\(|::|<|\*))')


def with_macros(program, definition):
    head, brace, rest = definition.partition("{")
    done = head + brace
    while call := CALL.search(rest):
        end = closing_parenthesis(rest, call.end())
        text = rest[call.start() : end]
        if "\n" in text or not program.chance(0.4):
            done, rest = done + rest[: call.end()], rest[call.end() :]
        else:
            done, rest = done + rest[: call.start()] + use_for(program, text), rest[end:]
    return done + rest


def closing_parenthesis(text, start):
    depth = 1
    for at in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[at], 0)
        if depth == 0:
            return at + 1
    return len(text)


def use_for(program, call):
    names = dict.fromkeys(each for each in VARIABLE.findall(call) if each[0] != '"')
    passed = [each for each in names if program.chance(0.8)]
    parameters = {name: f"x{index}" for index, name in enumerate(passed)}
    body = VARIABLE.sub(lambda word: parameters.get(word[0], word[0]), call)

    def define():
        name = f"DO_{program.name('m')}"
        program.macros.append(f"#define {name}({', '.join(parameters.values())}) {body}")
        return name

    return f"{program.once(('extracted', body), define)}({', '.join(passed)})"
