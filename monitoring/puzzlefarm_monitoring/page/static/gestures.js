// Turns a pointer and keys on the board into taps. It knows only the grid and the game's controls.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
// A drag starts this many cells from the centre of its cell, so that a finger may wobble on an edge.
const DRAG_REACH = 0.65;

const plus = (cell, way) => [cell[0] + way[0], cell[1] + way[1]];
const minus = (point, cell) => [point[0] - cell[0], point[1] - cell[1]];
const wayOf = ([down, right]) => (Math.abs(down) > Math.abs(right) ? [Math.sign(down), 0] : [0, right < 0 ? -1 : 1]);

export class Gestures {
  grid = null;
  controls = null;
  tool = "";
  #cursor = [0, 0];
  #showsCursor = false;
  #press = null;

  // `onTap` gets each tap, and an object that all the taps of one drag share.
  constructor(surface, { isActive, onTap, onTool, onCursor }) {
    Object.assign(this, { surface, isActive, onTap, onTool, onCursor });
    const on = (name, listener) => surface.addEventListener(name, (event) => isActive() && listener.call(this, event));
    on("pointerdown", this.#down);
    on("pointermove", this.#move);
    on("pointerup", this.#up);
    on("pointercancel", () => (this.#press = null));
    on("focus", () => surface.matches(":focus-visible") && this.#moveCursor(this.#cursor, true));
    on("contextmenu", (event) => this.controls.tools.length && event.preventDefault());
  }

  drawCursor() {
    this.surface.querySelector("#cursor")?.remove();
    if (!this.isActive() || !(this.#showsCursor || this.controls.cell_first)) return;
    const svg = this.surface.querySelector("svg");
    const { left, cell } = this.grid;
    const box = document.createElementNS(svg.namespaceURI, "rect");
    const [row, column] = this.#cursor;
    const attributes = { id: "cursor", x: left + column * cell + 1, y: row * cell + 1, width: cell - 2, height: cell - 2 };
    for (const [name, value] of Object.entries(attributes)) box.setAttribute(name, value);
    svg.append(box);
  }

  pickTool(name) {
    this.tool = name;
    if (this.controls.cell_first) this.#tapCursor();
    else this.onTool();
  }

  // Returns whether the key meant something.
  key(event) {
    const name = event.key === "Backspace" ? "delete" : event.key.toLowerCase();
    const tool = this.controls.tools.find((one) => one.key.toLowerCase() === name);
    const way = ARROWS[event.key];
    if (way) {
      const from = this.#cursor;
      const isOnBoard = this.#has(plus(from, way));
      this.#moveCursor(isOnBoard ? plus(from, way) : from, true);
      if (isOnBoard && event.shiftKey && this.controls.drags) {
        this.onTap({ cell: this.#cursor, tool: this.tool, dragged_from: from }, {});
      }
    } else if (tool || (event.target === this.surface && ["enter", " "].includes(name))) {
      if (tool) this.tool = tool.name;
      this.onTool();
      this.#moveCursor(this.#cursor, true);
      if (tool || !this.controls.cell_first) this.#tapCursor();
    } else {
      return false;
    }
    this.surface.focus({ preventScroll: true });
    return true;
  }

  #tapCursor() {
    this.onTap({ cell: this.#cursor, tool: this.tool }, {});
  }

  #moveCursor(cell, isByKey) {
    this.#cursor = cell;
    this.#showsCursor = isByKey;
    this.drawCursor();
    if (isByKey) this.onCursor(cell);
  }

  #has([row, column]) {
    return row >= 0 && row < this.grid.rows && column >= 0 && column < this.grid.columns;
  }

  // A point is [row, column] in cells, with whole numbers at their centres.
  #pointOf(event) {
    const matrix = this.surface.querySelector("svg").getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
    return [y / this.grid.cell - 0.5, (x - this.grid.left) / this.grid.cell - 0.5];
  }

  #down(event) {
    const point = this.#pointOf(event);
    const cell = point.map(Math.round);
    const isRight = event.button === 2 && this.controls.tools.length > 0;
    this.#press = null;
    if (!event.isPrimary || (event.button !== 0 && !isRight) || !this.#has(cell)) return;
    const tool = isRight ? this.controls.tools.at(-1).name : this.tool;
    this.#press = { cell, tool, isRight, side: plus(cell, wayOf(minus(point, cell))), hasMoved: false };
    this.surface.setPointerCapture(event.pointerId);
  }

  #move(event) {
    const press = this.#press;
    if (!press || !this.controls.drags) return;
    const point = this.#pointOf(event);
    // A fast pointer skips cells, so walk to it one neighbour at a time.
    while (Math.max(...minus(point, press.cell).map(Math.abs)) > DRAG_REACH) {
      const cell = plus(press.cell, wayOf(minus(point, press.cell)));
      if (!this.#has(cell)) return;
      this.onTap({ cell, tool: press.tool, dragged_from: press.cell }, press);
      Object.assign(press, { cell, hasMoved: true });
    }
  }

  #up() {
    const press = this.#press;
    this.#press = null;
    if (!press) return;
    this.#moveCursor(press.cell, false);
    if (!press.hasMoved && (press.isRight || !this.controls.cell_first)) {
      this.onTap({ cell: press.cell, tool: press.tool, side: press.side }, press);
    }
  }
}
