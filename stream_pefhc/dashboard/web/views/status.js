// The figures of overview.py: tiles, a chart of the records, and tables.

import { make, set, sized, title } from "../dom.js";
import { counted, figure } from "../format.js";
import { overview } from "../source.js";

export function tileList(tiles) {
  const tile = ([label, value, remark, alarming]) =>
    make(
      "div",
      make("dt.quiet", label),
      make(alarming ? "dd.value.bad" : "dd.value", value),
      make("dd.quiet", remark),
    );
  return make("dl.tiles", tiles.map(tile));
}

function barChart({ axis, step, bars }) {
  const top = Math.max(0, ...bars.map(([, shown, hidden]) => shown + hidden));
  if (!top) return [make("p.empty", "No records.")];
  const timed = axis === "time";
  const place = (start) =>
    timed ? new Date(1000 * start).toLocaleTimeString() : `record ${figure(start + 1)}`;
  const columns = bars.map(([start, shown, hidden]) => {
    const upper = sized(make("div.duplicate"), "height", hidden / top);
    const lower = sized(make("div.new"), "height", shown / top);
    const hint = `From ${place(start)}: ${figure(shown)} shown, ${figure(hidden)} hidden`;
    return set(make("div", upper, lower), { title: hint });
  });
  const scale = timed ? `Peak ${figure(top)} a second` : `${counted(top, "record")} a bar`;
  const [start, shown, hidden] = bars.at(-1);
  const ends = [bars[0][0], timed ? start + step : start + shown + hidden - 1];
  return [
    make("p.quiet", scale),
    set(make("div.bars", columns), { role: "img", ariaLabel: scale }),
    make(
      "div.axis.quiet",
      ends.map((end) => make("span", place(end))),
    ),
  ];
}

function tableSection({ name, columns, rows }) {
  const head = make(
    "tr",
    columns.map((column) => make("th", column)),
  );
  const body = rows.map(([cells, alarming]) =>
    make(
      alarming ? "tr.bad" : "tr",
      cells.map((cell) => make("td", make("bdi", cell))),
    ),
  );
  const table = make("div.scrolls", make("table", make("thead", head), make("tbody", body)));
  return make(
    "section",
    make("h3", name),
    set(table, { tabIndex: 0, role: "region", ariaLabel: name }),
  );
}

export async function statusView() {
  const { chart, tiles, tables } = overview;
  const name =
    chart.axis === "time"
      ? "Records a second, last 10 minutes"
      : "Records, in the order in which they were judged";
  const legend = make("p.quiet", make("i.key.new"), "shown", make("i.key.duplicate"), "hidden");
  return [
    set(title("Status"), { className: "unseen" }),
    tileList(tiles),
    ...tables.filter(({ rows }) => rows.length).map(tableSection),
    make("section", make("div.heading", make("h3", name), legend), barChart(chart)),
  ];
}
