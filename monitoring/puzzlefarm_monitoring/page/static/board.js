// Plays a puzzle, or pages through its steps. It knows no game: the server applies each tap, and draws.
import { Gestures } from "./gestures.js";

const MOST_TAPS = 50;
const PATIENCE_MS = 400;
const FAILURES = { play: "It cannot be played.", hint: "There is no hint.", steps: "It has no steps.", solution: "It cannot be drawn." };

const element = (id) => document.getElementById(id);
const surface = element("surface");
const unplayed = surface.innerHTML;

// The view is "play", "hint", "steps" or "solution". A hint is a view of its own, in which play goes on.
let view = "play";
let canPlay = false;
// Each entry of the history is a position, and the gesture that made it. The start is null.
const history = [{ position: null }];
const pages = { hint: { frame: 0, frames: 1 }, steps: { frame: 0, frames: 1 } };
const isPlaying = () => canPlay && (view === "play" || view === "hint");

// What the visitor does waits here in order, and only one request is under way at a time.
const queue = [];
let isWorking = false;

const gestures = new Gestures(surface, {
  isActive: isPlaying,
  onTap: (tap, gesture) => enqueue({ tap, gesture }),
  onTool: showTool,
  onCursor: ([row, column]) => (element("cursor-place").textContent = `Row ${row + 1}, column ${column + 1}`),
});

async function enqueue(action) {
  queue.push(action);
  if (isWorking) return;
  isWorking = true;
  element("board").setAttribute("aria-busy", true);
  while (queue.length) {
    const timer = setTimeout(() => (element("working").textContent = "Working… The first time can take a minute."), PATIENCE_MS);
    await work();
    clearTimeout(timer);
  }
  element("working").textContent = "";
  element("board").setAttribute("aria-busy", false);
  isWorking = false;
}

// Takes all the waiting actions that one request can answer: a run of taps, or a run of other changes.
async function work() {
  const taps = [];
  while (queue[0]?.tap && taps.length < MOST_TAPS) taps.push(queue.shift());
  if (taps.length) view = "play";
  else while (queue[0]?.change) queue.shift().change();
  const position = view === "play" || view === "hint" ? history.at(-1).position : null;
  try {
    const reply = await ask({ position, taps: taps.map((one) => one.tap), frame: pages[view]?.frame ?? 0 });
    taps.forEach(({ gesture }, index) => reply.positions[index] && remember(reply.positions[index], gesture));
    show(reply);
  } catch (error) {
    // Later taps were meant for a board that never came about.
    queue.splice(0, queue.length, ...queue.filter((action) => !action.tap));
    showFailure(error);
  }
}

async function ask(question) {
  const { address, formKey } = element("views").dataset;
  const body = new URLSearchParams({ form_key: formKey, question: JSON.stringify(question) });
  const response = await fetch(address + view, { method: "POST", body }).catch(() => {
    throw new Error("The server does not answer. Try again.");
  });
  const reply = await response.json().catch(() => {
    const isSignedOut = [401, 403].includes(response.status);
    throw new Error(isSignedOut ? "Your sign-in has ended. Load the page again." : `The server answered ${response.status}.`);
  });
  if (!response.ok) throw new Error(reply.error);
  if (reply.why_not) throw new Error(`${FAILURES[view]} ${reply.why_not}`);
  return reply;
}

function remember(position, gesture) {
  // One undo takes back a whole drag.
  if (history.at(-1).gesture === gesture) history.pop();
  history.push({ position, gesture });
}

function show(reply) {
  surface.innerHTML = reply.svg;
  element("notes").textContent = reply.notes.join("\n");
  if (view === "play") {
    if (!canPlay) offer(reply.controls, reply.rules);
    canPlay = true;
    element("tally").textContent = reply.tally;
  }
  if (view in pages) {
    pages[view] = { frame: reply.frame, frames: reply.frames };
    element("slider").max = reply.frames - 1;
    if (!queue.length) element("slider").value = reply.frame;
    disable("back", reply.frame === 0);
    disable("forward", reply.frame === reply.frames - 1);
  }
  gestures.grid = reply.grid;
  showWords(reply);
}

function showFailure(error) {
  if (!isPlaying()) {
    surface.innerHTML = unplayed;
    element("notes").textContent = "";
  }
  showWords({ words: error.message });
}

function showWords({ title = "", text, words = "", chain = [], frame, frames = 0, solved = false, is_supposed = false }) {
  element("frame-title").textContent = title + (is_supposed ? " · supposing" : "");
  element("words").textContent = text ?? words;
  element("words").classList.toggle("solved", solved);
  const hadFocus = element("chain").contains(document.activeElement);
  element("chain").replaceChildren(...chain.map((link) => linkItem(link, frame)));
  if (hadFocus) (element("chain").querySelector("[aria-current=true]") ?? surface).focus({ preventScroll: true });
  for (const button of element("views").querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button.dataset.view === (view === "hint" ? "play" : view));
  }
  const classes = { playable: isPlaying(), drags: Boolean(gestures.controls?.drags), supposed: is_supposed, solved };
  for (const [name, isOn] of Object.entries(classes)) surface.classList.toggle(name, isOn);
  element("playing").hidden = element("help").hidden = !isPlaying();
  element("pager").hidden = frames < 2;
  element("outlines").hidden = frames < 1;
  disable("undo", history.length === 1);
  disable("restart", history.at(-1).position === null);
  gestures.drawCursor();
}

// A button that is really disabled would lose the keyboard's focus.
function disable(id, isDisabled) {
  element(id).setAttribute("aria-disabled", isDisabled);
}

function buttonOf(text, onClick) {
  const button = Object.assign(document.createElement("button"), { textContent: text });
  button.addEventListener("click", onClick);
  return button;
}

function linkItem(link, current) {
  const item = document.createElement("li");
  item.append(buttonOf(link.text, () => turnTo(() => link.frame)));
  item.firstChild.setAttribute("aria-current", link.frame === current);
  return item;
}

function offer(controls, rules) {
  Object.assign(gestures, { controls, tool: controls.tools[0]?.name ?? "" });
  element("tools").replaceChildren(...controls.tools.map(({ name }) => buttonOf(name, () => gestures.pickTool(name))));
  element("how-to-play").textContent = controls.in_words;
  element("rules").textContent = rules;
  const named = controls.tools.filter(({ name, key }) => name !== key);
  element("keys").textContent = [
    "Arrows move the cursor.",
    controls.drags && "With Shift they drag.",
    !controls.cell_first && "Enter or Space taps.",
    named.length < controls.tools.length && "Type what a cell holds.",
    ...named.map(({ name, key }) => `${name}: ${key.length > 1 ? key : key.toUpperCase()}.`),
    "Undo: U. Hint: H.",
    controls.tools.length && `A right click is ${controls.tools.at(-1).name}.`,
  ].filter(Boolean).join(" ");
  showTool();
}

function showTool() {
  if (gestures.controls.cell_first) return;
  for (const button of element("tools").children) button.setAttribute("aria-pressed", button.textContent === gestures.tool);
}

function open(next, first = () => {}) {
  enqueue({ change: () => (first(), (view = next)) });
}

function turnTo(frameAfter) {
  const change = () => {
    const page = pages[view];
    if (page) page.frame = Math.max(0, Math.min(page.frames - 1, frameAfter(page.frame)));
  };
  enqueue({ change });
}

const undo = () => open("play", () => history.length > 1 && history.pop());
const restart = () => open("play", () => history.at(-1).position && history.push({ position: null }));
// Asking again turns to the hint's next frame.
const hint = () => open("hint", () => {
  const { frame, frames } = pages.hint;
  pages.hint = view === "hint" ? { frame: (frame + 1) % frames, frames } : { frame: 0, frames: 1 };
});
const back = () => turnTo((frame) => frame - 1);
const forward = () => turnTo((frame) => frame + 1);

for (const [id, listener] of Object.entries({ undo, restart, hint, back, forward })) element(id).addEventListener("click", listener);
for (const button of element("views").querySelectorAll("button")) button.addEventListener("click", () => open(button.dataset.view));
element("slider").addEventListener("input", ({ target: { valueAsNumber } }) => turnTo(() => valueAsNumber));

const PAGING_KEYS = { ArrowLeft: back, ArrowRight: forward, Home: () => turnTo(() => 0), End: () => turnTo(() => Infinity) };
element("board").addEventListener("keydown", (event) => {
  const hasCommand = event.ctrlKey || event.metaKey;
  if (event.altKey || event.target === element("slider")) return;
  const isPaging = view === "steps" || (view === "hint" && event.target.closest("#pager, #chain"));
  let action = isPaging && !hasCommand && PAGING_KEYS[event.key];
  if (!action && isPlaying()) {
    if (!hasCommand && gestures.key(event)) return event.preventDefault();
    action = (hasCommand ? { z: undo } : { u: undo, h: hint })[event.key.toLowerCase()];
  }
  if (action) {
    event.preventDefault();
    action();
  }
});

open("play");
