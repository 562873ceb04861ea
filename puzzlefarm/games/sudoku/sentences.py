"""The sentences of Sudoku's steps. Rows, columns and boxes count from 1, and boxes go in reading order."""

MESSAGES = {
    "last-in-unit": "{unit} lacks only {digit}. Write it at {square}.",
    "hidden-single": "in {unit}, {digit} fits only at {square}. Write it there.",
    "hidden-single-after": (
        "with {digit} ruled out at {struck}, its only place in {unit} is {square}. Write it there."
    ),
    "naked-single": "only {digit} fits at {square}. Write it there.",
    "naked-single-after": "with {struck} ruled out, only {digit} fits at {square}. Write it there.",
    "locked-candidates": (
        "in {unit}, {digit} fits only in {crossing}, so the rest of {crossing} cannot have it. "
        "Rule out {struck}."
    ),
    "naked-subset": "{squares} can hold only {digits}, which uses those up in {unit}. Rule out {struck}.",
    "hidden-subset": (
        "in {unit}, {digits} fit only at {squares}, which leaves no room there for another digit. "
        "Rule out {struck}."
    ),
    "fish": (
        "in {lines}, {digit} fits only in {crossings}, so the rest of {crossings} cannot have it. "
        "Rule out {struck}."
    ),
    "xy-wing": (
        "{pivot} is {one} or {other}. If it is {one}, then {one_wing} is {digit}. "
        "If it is {other}, then {other_wing} is {digit}. Either way, rule out {struck}."
    ),
    "xyz-wing": (
        "{pivot} is {one}, {other} or {digit}. If it is {one}, then {one_wing} is {digit}. "
        "If it is {other}, then {other_wing} is {digit}. So one of the three is {digit}. Rule out {struck}."
    ),
    "simple-colouring": (
        "follow {squares}. Each of these and the next are the only two places for {digit} in a row, column "
        "or box, so just one of the two holds it. Either the first or the last is then {digit}. "
        "Rule out {struck}."
    ),
    "forcing-chain": "writing {digit} at {square} would leave {lack}. Rule out {digit} in that square.",
    "suppose": "suppose that {square} is {digit}.",
    "then-hidden-single": "then in {unit}, {digit} fits only at {square}.",
    "then-hidden-single-after": (
        "then, with {digit} ruled out at {struck}, its only place in {unit} is {square}."
    ),
    "then-naked-single": "then only {digit} fits at {square}.",
    "then-naked-single-after": "then, with {struck} ruled out, only {digit} fits at {square}.",
    "contradiction": "that leaves {lack}.",
    "no-digit": "no digit for {square}",
    "no-place": "no place for {digit} in {unit}",
    "struck": "{digits} at {squares}",
    "struck-more": "{before}; {next}",
    "box": "box {number}",
    "rows": "rows {numbers}",
    "columns": "columns {numbers}",
}
