"""How to read each game's drawing in print, for a reader who has only the book."""

KEYS = {
    "bridges": "A circle is an island. In the solutions, each line is one bridge.",
    "lines": (
        "An arrow is a line's head. Cross out each line as it leaves. In the solutions, the numbers on the "
        "tails give one order that works."
    ),
    "seiche": (
        "A black disc is a ripple, and the diamond round it runs through the tiles of its ring. Dashes only "
        "help to tell the rings apart. White tiles are water and grey ones are bank. The number of fish is "
        "under the pond."
    ),
    "ships": (
        "The fleet is under the grid, with how many there are of each ship. Waves are water. A circle is a "
        "whole ship, a rounded piece an end, a square a middle, and a diamond any piece. In the solutions, "
        "given pieces are black and the others grey."
    ),
    "slidesmith": (
        "Tiles with the same letter are alike. The empty square is the gap, and a heavy line is a wall. The "
        "patterns are under the board, and their blank squares do not matter. Each round starts where the "
        "last one ended. The solutions list the taps as [row, column], counted from [0, 0] at the top "
        "left."
    ),
    "stars": "Heavy lines part the regions.",
    "sudoku": "Heavy lines part the boxes. In the solutions, the given digits are bold.",
    "trail": "A heavy black line is a wall. In the solutions, the path is the broad grey line.",
}
