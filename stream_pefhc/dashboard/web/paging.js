// Lists are shown a page at a time. One that is cut says so, and leads to the rest.

import { here, varied } from "./address.js";
import { link, make, set } from "./dom.js";
import { figure } from "./format.js";
import { source } from "./source.js";

const PAGE_ROWS = 30;

// The rows that the address asks for.
export function pageRange() {
  const page = Math.min(Math.max(1, parseInt(here().parameters.page) || 1), 1e7);
  return { start: (page - 1) * PAGE_ROWS, count: PAGE_ROWS };
}

export const pageOf = (name, parameters) => source.list(name, { ...parameters, ...pageRange() });

export async function firstOf(name, parameters) {
  return (await source.list(name, { ...parameters, count: 1 })).rows[0];
}

function pager(total, shown) {
  const page = pageRange().start / PAGE_ROWS + 1;
  const last = Math.max(1, Math.ceil(total / PAGE_ROWS));
  if (page === 1 && last === 1) return null;
  const to = (label, other) => link(varied({ page: other > 1 && other }), label);
  const first = (page - 1) * PAGE_ROWS + 1;
  const place = shown ? `${figure(first)}–${figure(first + shown - 1)} of` : "Past the end of";
  const links = [
    page > 2 && to("First", 1),
    page > 1 && to("Previous", Math.min(page - 1, last)),
    page < last && set(to("Next", page + 1), { rel: "next" }),
    page < last - 1 && to("Last", last),
  ];
  return set(make("nav.pager", make("span", `${place} ${figure(total)}`), links), {
    ariaLabel: "Pages",
  });
}

export const rowList = (rows, draw) =>
  make(
    "ol.rows",
    rows.map((row) => make("li", draw(row))),
  );

// One page of rows with its links to the others, or `whenEmpty`.
export function paged({ total, rows }, draw, whenEmpty) {
  if (!total) return [make("p.empty", whenEmpty)];
  return [rowList(rows, draw), pager(total, rows.length)];
}
