// Brings the figures up to date. The gallery is left alone once it shows puzzles, since someone may be reading it.
const SECONDS = 3;
const stale = document.getElementById("stale");

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(20000) });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(fresh.querySelector("#unavailable p")?.textContent ?? response.statusText);
  if (!document.getElementById("live")) return location.reload();
  const galleryIsIdle = !document.querySelector(".puzzle, #gallery form:focus-within") && !location.search;
  for (const id of galleryIsIdle ? ["live", "gallery"] : ["live"]) {
    const part = document.getElementById(id);
    if (getSelection().isCollapsed || !part.contains(getSelection().anchorNode)) part.replaceWith(fresh.getElementById(id));
  }
}

async function keepFresh() {
  if (!document.hidden) {
    try {
      await refresh();
      stale.hidden = true;
    } catch (error) {
      const cause = error.name === "Error" ? error.message : "The monitor does not answer.";
      stale.textContent = `These figures are out of date. ${cause}`;
      stale.hidden = !document.getElementById("live");
    }
  }
  setTimeout(keepFresh, SECONDS * 1000);
}

setTimeout(keepFresh, SECONDS * 1000);
