// Finding records by their words or their id.

import { address, recordAddress } from "../address.js";
import { details, link, make, note, title } from "../dom.js";
import { counted } from "../format.js";
import { firstOf, pageOf, paged, rowList } from "../paging.js";
import { moment, recordRow, shortened, storyLink, verdictChip } from "../records.js";
import { overview, source } from "../source.js";
import { rejectionRow } from "./rejected.js";

const REJECTIONS_OF_AN_ID = 5;

// What became of an id that has no record on the page, or has more to its history than one.
export async function fateOf(id) {
  if (!id) return [];
  const [deletion, rejected] = await Promise.all([
    firstOf("deleted", { id }),
    source.list("rejected", { id, count: REJECTIONS_OF_AN_ID }),
  ]);
  const when = deletion?.time && moment(deletion.time, " on ");
  const times = `This id was rejected ${counted(rejected.total, "time")}. `;
  const all = rejected.total > rejected.rows.length && link(address("rejected", { id }), "See all");
  return [
    deletion &&
      make("p.fate", "A record with this id was deleted", when, ", and its text is gone."),
    rejected.total > 0 &&
      make("div.fate", make("p", times, all), rowList(rejected.rows, rejectionRow)),
  ].filter(Boolean);
}

function resultRow(record) {
  const { earlier, hidden } = record;
  const other = earlier && link(recordAddress(earlier), make("bdi", shortened(earlier.text)));
  const relation = other && make("span", hidden ? "hidden by: " : "updates: ", other);
  return [...recordRow(record, verdictChip(record)), details(relation || storyLink(record))];
}

export async function searchView({ q = "" }) {
  q = q.trim();
  const [found, fate] = await Promise.all([pageOf("search", { q }), fateOf(q)]);
  const nothing = `No record has this id, or all of these words. ${overview.extent}`;
  return [
    make(
      "section",
      title(`${counted(found.total, "record")} for `, make("bdi", `“${shortened(q)}”`)),
      fate,
      found.total > 0 && note("The latest come first. Open one for its verdict and the reasons."),
      (found.total > 0 || !fate.length) && paged(found, resultRow, nothing),
    ),
  ];
}
