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
