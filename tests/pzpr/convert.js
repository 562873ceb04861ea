// Passes puzzles through pzpr, the code of puzz.link. Each line of input is JSON with an address or a pzpr file,
// and each line of output has both, as pzpr writes them.
const pzpr = require("pzpr");

for (const line of require("fs").readFileSync(0, "utf8").trim().split("\n")) {
  const puzzle = new pzpr.Puzzle().open(JSON.parse(line));
  console.log(JSON.stringify({ address: puzzle.getURL(), file: puzzle.getFileData() }));
}
