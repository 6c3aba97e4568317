// Draws the View of view.py and the tree of clustering/tree.py. Texts only ever become text nodes.

const POLL_MS = 2000;
const PATIENCE_MS = 10000;
const SHOWN_PAIRS = 20;
const NAMED_VERBS = 7;

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const number = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

const set = (element, properties) => Object.assign(element, properties);
const text = (...children) => set(make("p.text", ...children), { dir: "auto" });
const chips = (words) => make("div.chips", ...words.map((word) => make("bdi.chip", word)));

function sized(element, side, share) {
  element.style[side] = `${100 * share}%`;
  return element;
}

function count(label, share, kind) {
  return make("span.count", label, sized(make(`span.meter.${kind}`), "width", share));
}

function fold(summary, inside) {
  return make("details", make("summary.line", ...summary), make("div.inside", ...inside));
}

const drawn = new Map();

// What has not changed is left alone, so that a reader's selection outlives a poll.
function draw(id, data, build) {
  const state = JSON.stringify(data);
  if (drawn.get(id) !== state) byId(id).replaceChildren(...build(data));
  drawn.set(id, state);
}

function drawRows(id, items, whenEmpty, row) {
  draw(id, items, () =>
    items.length ? items.map((item) => make("li", ...row(item))) : [make("li.empty", whenEmpty)],
  );
}

function tile([label, value, note, alarming]) {
  const figure = make(alarming ? "dd.value.bad" : "dd.value", value);
  return make("div", make("dt.quiet", label), figure, make("dd.quiet", note));
}

function chart({ axis, step, bars }) {
  const top = Math.max(0, ...bars.map(([, fresh, duplicates]) => fresh + duplicates));
  if (!top) return [make("p.empty", "No records.")];
  const timed = axis === "time";
  const place = (start) =>
    timed ? new Date(1000 * start).toLocaleTimeString() : `record ${number(start + 1)}`;
  const columns = bars.map(([start, fresh, duplicates]) => {
    const upper = sized(make("div.duplicate"), "height", duplicates / top);
    const lower = sized(make("div.new"), "height", fresh / top);
    const title = `From ${place(start)}: ${number(fresh)} new, ${number(duplicates)} duplicate`;
    return set(make("div", upper, lower), { title });
  });
  const scale = timed ? `Peak ${number(top)} a second` : `${counted(top, "record")} a bar`;
  const [start, fresh, duplicates] = bars.at(-1);
  const ends = [bars[0][0], timed ? start + step : start + fresh + duplicates - 1];
  return [
    make("p.quiet", scale),
    set(make("div.bars", ...columns), { role: "img", ariaLabel: scale }),
    make("div.axis.quiet", ...ends.map((end) => make("span", place(end)))),
  ];
}

function groupRow(group, largest) {
  const size = count(`${report ? "" : "+"}${number(group.count)}`, group.count / largest, "duplicate");
  const name = make("p.quiet", "group ", make("bdi", group.id));
  if (!report) return make("div.line", size, make("div", text(group.text), name));
  const wordings = group.wordings.map((wording) => make("div.wording", text(wording)));
  return fold([size, text(group.text)], [...wordings, chips([...new Set(group.words)]), name]);
}

function pairRow(pair) {
  const side = (name) => {
    const parts = pair[name].parts.map(([mark, part]) =>
      mark === "same" ? part : make(`mark.${mark}`, part),
    );
    return make("div.line", make("span.quiet", name), text(...parts));
  };
  const facts = make(
    "div.facts.quiet",
    make("b", pair.score.toFixed(2)),
    make("span.chip", pair.route),
    make("span", make("bdi", pair.later.id), " repeats ", make("bdi", pair.earlier.id)),
    make("bdi", pair.reasons.join("; ")),
  );
  // The reasons call the later text "the first".
  return [side("later"), side("earlier"), make("div.line", make("span"), facts)];
}

let view = report?.view;

function drawPairs() {
  const routes = byId("route").value.split(" ");
  const pairs = (view?.pairs ?? []).filter((pair) => routes.includes(pair.route));
  drawRows("pairs", pairs.slice(0, SHOWN_PAIRS), "No such pairs.", pairRow);
}

function drawStatus(status, className) {
  if (byId("status").textContent !== status) byId("status").textContent = status;
  byId("status").className = className;
}

function drawView() {
  byId("source").textContent = view.source;
  drawStatus(view.status, report ? "" : view.healthy ? "good" : "bad");
  draw("tiles", view.tiles, (tiles) => tiles.map(tile));
  draw("chart", view.chart, chart);
  drawRows("groups", view.groups, report ? "No groups." : "No group is growing.", (group) => [
    groupRow(group, view.groups[0].count),
  ]);
  drawPairs();
  draw("workers", view.workers, (workers) =>
    workers.map((row) => make(row[1] === "ok" ? "tr" : "tr.bad", ...row.map((c) => make("td", c)))),
  );
  draw("rejected", view.rejected, (rejected) =>
    rejected.map(([place, cause]) => make("li", make("p.quiet", place), text(cause))),
  );
  for (const id of ["workers", "rejected"]) byId(id).closest("section").hidden = !view[id].length;
}

// "stock_market.n.01" reads as "stock market".
const plain = (label) =>
  label === "NO_VERB" ? "(no verb)" : label.replace(/\.[nv]\.\d+$/, "").replaceAll("_", " ");

function nounGroup(group, largest) {
  const members = group.members.map(({ id, text: words, membership }) =>
    set(make("div.line", make("span.quiet.count", membership.toFixed(2)), text(words)), {
      title: `${id}, with membership ${membership}`,
    }),
  );
  const nouns = set(text(group.nouns.map(plain).join(", ") || "(no known noun)"), {
    title: group.nouns.join(", "),
  });
  return fold([count(number(group.size), group.size / largest, "new"), nouns], members);
}

function cluster(node, largest) {
  const others = node.verbs.map((verb) => plain(verb.label)).filter((v) => v !== plain(node.label));
  const name = make("p", make("b", plain(node.label)), " ");
  name.append(make("span.quiet", [...new Set(others)].slice(0, NAMED_VERBS).join(", ")));
  const verbs = node.verbs.map((v) => `${v.label} · ${number(v.size)} · ${v.membership.toFixed(2)}`);
  const senses = `${counted(node.verb_count, "verb sense")} under ${node.label}`;
  const among = node.divided < node.size ? `, among the latest ${number(node.divided)}` : "";
  return fold(
    [count(number(node.size), node.size / largest, "new"), name],
    [
      make("p.quiet", `${senses}, with sentences and membership:`),
      chips(verbs),
      make("p.quiet", `${counted(node.group_count, "noun group")}${among}. The largest:`),
      ...node.groups.map((group) => nounGroup(group, node.groups[0].size)),
    ],
  );
}

function drawNote(note, failed = false) {
  set(byId("tree-note"), { textContent: note, className: failed ? "quiet bad" : "quiet" });
}

function drawTree(tree, clusters) {
  drawNote(
    `${counted(tree.sentences, "sentence")} in ${counted(tree.cluster_count, "cluster")} of ` +
      `${counted(tree.verb_count, "verb sense")}; ${clusters.length} shown. ` +
      "Open one for its verbs and noun groups.",
  );
  const largest = Math.max(...clusters.map((node) => node.size));
  drawRows("tree", clusters, "No such cluster here.", (node) => [cluster(node, largest)]);
}

function filterTree() {
  const wanted = byId("verb").value.trim().toLowerCase();
  const named = ({ label }) => [label.toLowerCase(), plain(label)].some((n) => n.startsWith(wanted));
  drawTree(report.tree, report.tree.clusters.filter((node) => [node, ...node.verbs].some(named)));
}

async function loadTree() {
  drawNote("Loading the window from Redis…");
  try {
    const response = await fetch(`tree?${new URLSearchParams({ verb: byId("verb").value })}`);
    const tree = await response.json();
    if (tree.error) drawNote(tree.error, true);
    else drawTree(tree, tree.clusters);
  } catch {
    drawNote("The dashboard's server does not answer.", true);
  }
}

let paused = false;

async function poll() {
  try {
    const response = await fetch("view", { signal: AbortSignal.timeout(PATIENCE_MS) });
    const latest = await response.json();
    if (!paused) {
      view = latest;
      drawView();
    }
  } catch {
    drawStatus("the dashboard's server does not answer; these figures are old", "bad");
  }
  setTimeout(poll, POLL_MS);
}

for (const element of document.querySelectorAll(`[data-only="${report ? "live" : "report"}"]`)) {
  element.remove();
}
byId("route").addEventListener("change", drawPairs);
byId("find").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!report) loadTree();
});
if (report) {
  byId("verb").addEventListener("input", filterTree);
  drawView();
  filterTree();
} else {
  byId("pause").addEventListener("click", () => {
    paused = !paused;
    byId("pause").textContent = paused ? "Resume" : "Pause";
    if (paused) drawStatus("paused", "");
  });
  poll();
  loadTree();
}
