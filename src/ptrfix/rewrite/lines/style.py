"""The few options of a `.clang-format` that decide where a statement breaks."""

from typing import NamedTuple


class Style(NamedTuple):
    column_limit: int = 0  # 0 for none
    continuation: int = 4
    comment_gap: int = 1  # before a comment at the end of a line
    tab_width: int = 8
    fills_with_tabs: bool = False
    aligns: bool = True  # with the first argument
    always_hangs: bool = False  # arguments that do not fit on one line start on a new one
    packs: bool = True  # as many arguments as fit share a line
    operator_leads: bool = False  # a break comes before a binary operator
    assignment_leads: bool = False
    ternary_leads: bool = True
