// Brings the figures and the gallery up to date. The gallery's form is left alone once someone has touched it.
const SECONDS = 3;
const FOCUSABLE = "a[href], button, input, select, summary, [tabindex]";
const [stale, ended, paused] = ["stale", "ended", "paused"].map(id => document.getElementById(id));

let waiting = null; // The newest page that has been fetched but not shown.
let results = 0; // How many runs have sent their result.
let isAwaitingResult = false;
let isChoosing = false; // Whether the gallery's form has been changed.
let hasEnded = false; // Whether the newest page is the result of a run.

async function pageIn(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.querySelector("#unavailable p, #sign-in p")?.textContent ?? response.statusText);
  return page;
}

// Replacing an element drops its focus, so the focus is given to the element that takes its place.
function replaceKeepingFocus(part, fresh) {
  const focused = document.activeElement;
  const nameOf = one => [one.tagName, one.id, one.getAttribute("href"), one.name].join();
  const alike = root => [...root.querySelectorAll(FOCUSABLE)].filter(one => nameOf(one) === nameOf(focused));
  const place = focused ? alike(part).indexOf(focused) : -1;
  part.replaceWith(fresh);
  if (place >= 0) alike(fresh)[place]?.focus({ preventScroll: true });
}

// Replacing selected text would drop the selection, so the new page waits until there is none.
function showWaiting() {
  if (!waiting) return;
  if (!document.getElementById("live")) return location.reload();
  const hasGallery = document.getElementById("boards") && waiting.getElementById("boards");
  const form = isChoosing || document.querySelector("#choices:focus-within") ? [] : ["choices"];
  const parts = ["live", ...(hasGallery ? ["boards", ...form] : ["gallery"])]
    .map(id => document.getElementById(id))
    .filter(part => !part.isEqualNode(waiting.getElementById(part.id)));
  const selection = getSelection();
  paused.hidden = selection.isCollapsed || !parts.some(part => selection.containsNode(part, true));
  if (!paused.hidden) return;
  for (const part of parts) replaceKeepingFocus(part, waiting.getElementById(part.id));
  waiting = null;
  ended.hidden = !hasEnded;
}

function show(page, isResult) {
  waiting = page;
  stale.hidden = true;
  hasEnded = isResult;
  showWaiting();
}

// The server of `run` answers this when the run ends, just before it stops. A monitor answers with no content.
async function awaitResult() {
  if (isAwaitingResult) return;
  isAwaitingResult = true;
  try {
    const response = await fetch(`result${location.search}`, { cache: "no-store" });
    if (response.status !== 204) {
      show(await pageIn(response), true);
      results += 1;
    }
  } catch {
    // The next refresh reports what is wrong, or asks again.
  }
  isAwaitingResult = false;
}

async function keepFresh() {
  const resultsBefore = results;
  try {
    if (!document.hidden) {
      const page = await pageIn(await fetch(location.href, { signal: AbortSignal.timeout(20000) }));
      // A result that came meanwhile is newer than this page.
      if (results === resultsBefore) show(page, false);
      awaitResult();
    }
  } catch (error) {
    const hasAnswered = error.name === "Error";
    if (hasAnswered || !hasEnded) {
      stale.textContent = `These figures are out of date. ${hasAnswered ? error.message : "The monitor does not answer."}`;
      stale.hidden = !document.getElementById("live");
    }
  }
  setTimeout(keepFresh, SECONDS * 1000);
}

document.addEventListener("input", () => (isChoosing = true));
document.addEventListener("selectionchange", showWaiting);
awaitResult();
setTimeout(keepFresh, SECONDS * 1000);
