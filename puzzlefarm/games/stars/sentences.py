"""The sentences of the steps of Stars. A region is named by one of the squares to look at."""

MESSAGES = {
    "last-in-line": "the only square left in {line} is {square}. Put a star there.",
    "last-in-region": "{square} is the only square left in its region. Put a star there.",
    "whole-region": "{square} is a region by itself. Put a star there.",
    "confined": (
        "the squares left in {unit} all lie in {within}, so the rest of {that} has no star. Cross it out."
    ),
    "group": (
        "the squares left in {units} all lie in {within}. These {start} need all the stars of those {end}, "
        "so cross out the rest of the {end}."
    ),
    "blocking-square": "a star at {square} would leave no room for a star in {unit}. Cross that square out.",
    "suppose": "suppose that {square} has a star.",
    "no-touching": "stars cannot touch, which rules out {squares}.",
    "full-unit": "{unit} is then full, which rules out {squares}.",
    "contradiction": "{unit} still needs a star, and has no square left.",
    "last-squares": "{unit} still needs {stars}, and has only {squares} left. Put stars there.",
    "shared": (
        "the squares left in {units} all lie in {within}, and must hold the {stars} still missing there. "
        "Cross out {squares}."
    ),
    "blocks": (
        "the squares left in {units} need {stars}, and fit in {count} blocks of 2×2, so each block holds "
        "exactly one. {result}"
    ),
    "block-of-one": "One block has only {square}. Put a star there.",
    "block-rules-out": "One block has only {block}, and a star at any of them rules out {squares}.",
    "blocks-unit": "a star at {square} would leave no way to complete {unit}. Cross that square out.",
    "still-needs": "{unit} still needs {stars}. {result}",
    "band-at-most": (
        "with {stars} still missing in {band}, and other regions bound to put {others} there, {region} must "
        "be completed with at most {share} there. {result}"
    ),
    "band-at-least": (
        "with {stars} still missing in {band}, and other regions able to put at most {others} there, "
        "{region} must be completed with at least {share} there. {result}"
    ),
    "every-way-uses": "Every way to do that has a star at {squares}.",
    "every-way-rules-out": "Every way to do that rules out {squares}.",
    "no-way": "There is no way to do that.",
    "what-if": "a star at {square} would lead to a broken rule. Cross that square out.",
    "no-room": "{unit} still needs {stars}, and has too little room left.",
    "would-overfill": "{unit} still needs {stars}, which would overfill a row, a column or a region.",
    "too-few-blocks": "{band} still need {stars}, but their squares fit in fewer blocks of 2×2 than that.",
    "band-overfull": "with only {stars} still missing in {band}, the regions are bound to put {count} there.",
    "band-short": "with {stars} still missing in {band}, the regions can put at most {count} there.",
    "one-star": "1 star",
    "stars": "{count} stars",
    "rows": "rows {numbers}",
    "columns": "columns {numbers}",
    "region": "the region at {square}",
    "regions": "the regions at {squares}",
    "its-region": "its region",
    "that-row": "that row",
    "that-column": "that column",
    "that-region": "that region",
    "count-rows": "{count} rows",
    "count-columns": "{count} columns",
    "count-regions": "{count} regions",
}
