// Finds a player's mistakes and next hint offline, from a record of `puzzlefarm pack --steps`.
//
// A deduction stays true whatever else the player has found. So the first step that places something new is
// a fair hint in any order of play: all that it rests on is on the board, or is ruled out by earlier steps.

const marks = (kind, value, cells = []) => cells.map((cell) => ({ kind, cell, value }));

const links = (kind, pairs = [], fallback) =>
  pairs.map(([one, other, value = fallback]) => {
    const [cell, to] = [one, other].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    return { kind, cell, to, value };
  });

const cellsWith = (symbol, grid = []) =>
  grid.flatMap((row, r) => [...row].flatMap((one, c) => (one === symbol ? [[r, c]] : [])));

// Each game's position, or its solution, as a list of moves.
const MOVES_OF = {
  seiche: ({ fish, empty }) => [...marks("place", "fish", fish), ...marks("rule-out", "fish", empty)],
  stars: ({ stars, empty }) => [...marks("place", "star", stars), ...marks("rule-out", "star", empty)],
  ships: ({ grid }) => [
    ...marks("place", "ship", cellsWith("#", grid)),
    ...marks("rule-out", "ship", cellsWith("~", grid)),
  ],
  sudoku: ({ grid, ruled_out = [] }) => [
    ...[..."123456789"].flatMap((digit) => marks("place", Number(digit), cellsWith(digit, grid))),
    ...ruled_out.map(({ cell, digit }) => ({ kind: "rule-out", cell, value: digit })),
  ],
  bridges: ({ bridges, limits }) => [...links("link", bridges), ...links("limit", limits)],
  trail: ({ path = [], links: laid = [], ruled_out }) => [
    ...links("link", [...path.slice(1).map((cell, index) => [path[index], cell]), ...laid], 1),
    ...links("limit", ruled_out, 0),
  ],
};

const adds = ({ kind }) => kind === "place" || kind === "link";
const samePlace = (a, b) => `${a.cell} ${a.to}` === `${b.cell} ${b.to}`;

function isWrong(move, solution) {
  const right = solution.find((one) => samePlace(one, move))?.value ?? 0;
  const { kind, value } = move;
  if (kind === "place") return value !== right;
  if (kind === "rule-out") return value === right;
  return kind === "link" ? value > right : value < right;
}

/** Whether `move` says nothing new to a player who has rightly made the move `made`. */
function isCovered(move, made) {
  if (!samePlace(move, made)) return false;
  if (made.kind !== move.kind) return made.kind === "place";
  if (move.kind === "link") return made.value >= move.value;
  return move.kind === "limit" ? made.value <= move.value : made.value === move.value;
}

/** Whether a written digit strikes this Sudoku candidate anyway, from the same row, column or box. */
function isStruck({ kind, cell: [r, c], value }, { kind: other, cell: [row, column], value: digit }, side) {
  const high = Math.floor(Math.sqrt(side));
  const box = (y, x) => `${Math.floor(y / high)} ${Math.floor((x * high) / side)}`;
  const sees = r === row || c === column || box(r, c) === box(row, column);
  return kind === "rule-out" && other === "place" && value === digit && sees;
}

/**
 * Assess a position, which has the keys that `puzzlefarm hint` takes. The result has:
 *
 * - `mistakes`: the player's wrong moves. While there are any, there are no steps.
 * - `solved`: whether the position finishes the puzzle.
 * - `steps`: the hint. Its last step places something, and any others rule out what it needs.
 * - `earlier`: steps that ruled things out before those, and that the player has not marked.
 *
 * Each step has only the moves that are new to the player.
 */
export function hint({ game, puzzle, solution, steps: all, withdrawn }, position = {}) {
  if (!Object.hasOwn(MOVES_OF, game)) throw new Error(`There are no offline hints for ${game}.`);
  if (withdrawn) throw new Error("The puzzle is withdrawn, and must not be played.");
  if (!all) throw new Error("The record has no steps. Write the pack with --steps.");
  const played = MOVES_OF[game](position);
  const right = MOVES_OF[game](solution).filter(adds);
  const mistakes = played.filter((move) => isWrong(move, right));
  const result = { mistakes, solved: false, steps: [], earlier: [] };
  if (mistakes.length) return result;

  const isKnown = (move) =>
    played.some((made) => isCovered(move, made)) ||
    (game === "sudoku" && played.some((made) => isStruck(move, made, puzzle.grid.length)));
  for (const step of all) {
    const moves = step.moves.filter((move) => !isKnown(move));
    if (moves.length) result.steps.push({ ...step, moves });
    if (moves.some(adds)) return result;
    if (step.moves.some(adds)) result.earlier.push(...result.steps.splice(0));
  }
  return { mistakes, solved: true, steps: [], earlier: [] };
}
