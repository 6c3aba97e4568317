// Draws the view that the address names, and keeps the live page up to date.

import { address, here } from "./address.js";
import { byId, make, title, withCode } from "./dom.js";
import { countMarks } from "./marks.js";
import { overview, source } from "./source.js";
import { marksView, mergesView } from "./views/merges.js";
import { pairsView } from "./views/pairs.js";
import { recordView } from "./views/record.js";
import { rejectedView } from "./views/rejected.js";
import { searchView } from "./views/search.js";
import { statusView } from "./views/status.js";
import { storiesView, storyView } from "./views/stories.js";
import { verbsView } from "./views/verbs.js";

const POLL_MS = 2000;
const SLOW_MS = 300;
const VIEWS = new Map([
  ["stories", storiesView],
  ["story", storyView],
  ["search", searchView],
  ["record", recordView],
  ["merges", mergesView],
  ["marks", marksView],
  ["pairs", pairsView],
  ["rejected", rejectedView],
  ["verbs", verbsView],
  ["status", statusView],
]);
// The other views hold still once they have something to show, so that a click hits what was read.
const FOLLOWING = ["stories", "story", "rejected", "status"];

let paused = false;
let visits = 0;
let drawing = 0;

async function build() {
  const { view, parameters } = here();
  drawing++;
  try {
    if (!VIEWS.has(view)) throw new Error("This address names no view.");
    return make("div", await VIEWS.get(view)(parameters));
  } catch (error) {
    return make("div", make("section", title("Nothing to show"), make("p.failure", error.message)));
  } finally {
    drawing--;
  }
}

async function visit(moveFocus) {
  const { view, parameters } = here();
  const mine = ++visits;
  for (const tab of byId("views").children) {
    tab.ariaCurrent = tab.hash === address(view === "story" ? "stories" : view) ? "page" : null;
  }
  if (view === "search") byId("query").value = parameters.q ?? "";
  const waiting = view === "verbs" ? "Copying the window from Redis…" : "Loading…";
  const slow = setTimeout(
    () => mine === visits && byId("view").replaceChildren(make("p.loading", waiting)),
    SLOW_MS,
  );
  const content = await build();
  clearTimeout(slow);
  if (mine !== visits) return;
  byId("view").replaceChildren(content);
  const heading = content.querySelector("h2");
  document.title = `${heading.textContent} · stream-pefhc`;
  if (moveFocus) heading.focus({ preventScroll: true });
  scrollTo(0, history.state?.scrolled ?? 0);
}

// Whether drawing the view again would take something from under the reader's hands.
function inUse() {
  const focused =
    byId("view").contains(document.activeElement) && !document.activeElement.matches("h2");
  const opened = byId("view").querySelector("details[open], [aria-expanded=true], a:hover");
  return focused || opened || !getSelection().isCollapsed;
}

async function refresh() {
  const stale = FOLLOWING.includes(here().view) || byId("view").querySelector(".empty, .failure");
  if (!stale || drawing || inUse()) return;
  const mine = visits;
  const content = await build();
  if (mine !== visits || inUse() || content.isEqualNode(byId("view").firstChild)) return;
  const focused = byId("view").contains(document.activeElement);
  byId("view").replaceChildren(content);
  if (focused) content.querySelector("h2").focus({ preventScroll: true });
}

function drawState({ status, tone, alerts }) {
  byId("status").textContent = status;
  byId("status").className = tone;
  const drawn = make(
    "div",
    alerts.map(([level, sentence]) => make(`p.alert.${level}`, withCode(sentence))),
  );
  // A screen reader announces each change here, so there must be none for nothing.
  if (!drawn.isEqualNode(byId("alerts").firstChild)) byId("alerts").replaceChildren(drawn);
}

async function update() {
  try {
    const latest = await source.overview();
    if (paused) return false;
    Object.assign(overview, latest);
    byId("name").textContent = overview.name;
    drawState(overview);
    countMarks();
    return true;
  } catch (error) {
    const alerts = [["warning", `${error.message} What you see here may be out of date.`]];
    drawState({ status: "no answer", tone: "bad", alerts });
    return false;
  }
}

async function poll() {
  if (!paused && !document.hidden && (await update())) refresh();
  setTimeout(poll, POLL_MS);
}

byId("find").addEventListener("submit", (event) => {
  event.preventDefault();
  const q = byId("query").value.trim();
  if (q && location.hash === address("search", { q })) visit(true);
  else if (q) location.hash = address("search", { q });
});
byId("views").addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) visit(true);
});
byId("pause").hidden = !source.live;
byId("pause").addEventListener("click", () => {
  paused = !paused;
  byId("pause").textContent = paused ? "Resume" : "Pause";
  if (paused) drawState({ status: "paused", tone: "", alerts: [] });
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  byId("query").focus();
  byId("query").select();
});
// Going back returns to the place in a list from which a link was followed.
history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ scrolled: scrollY }, ""), true);
addEventListener("hashchange", () => visit(true));

await update();
if (source.live) setTimeout(poll, POLL_MS);
await visit(false);
