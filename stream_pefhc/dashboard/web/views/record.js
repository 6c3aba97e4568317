// What happened to one record, and why.

import { address } from "../address.js";
import { comparison, differenceLegend, scoreRemark } from "../comparison.js";
import { details, link, make, note, passage, title } from "../dom.js";
import { counted } from "../format.js";
import { firstOf, pageOf, paged, rowList } from "../paging.js";
import { provenance, storyLink, wordingRow } from "../records.js";
import { overview, source } from "../source.js";
import { pairRow } from "./pairs.js";
import { fateOf } from "./search.js";

// A record reports no more pairs on arrival than --max-matches allows, and regrouping adds few.
const PAIRS_OF_A_RECORD = 60;

function verdictSentence(record) {
  if (record.revised === "corrected") return record.hidden ? "Hidden by hand" : "Shown by hand";
  if (record.revised === "outside") return "Shown before this report begins";
  if (record.revised === "released") return "Shown late: the record that hid it no longer does";
  if (record.hidden) {
    return record.relation === "covered" ? "Hidden: it adds nothing new" : "Hidden: it is a repeat";
  }
  return record.earlier_id === null ? "Shown: it is new" : "Shown: it updates an earlier fact";
}

// The comparison with the record that hid this one, or with the one that it updates.
export function against(record) {
  if (record.earlier) {
    return comparison(record.earlier, record, record.hidden && scoreRemark(record.score));
  }
  const other = link(address("search", { q: record.earlier_id }), make("bdi", record.earlier_id));
  const verb = record.hidden ? "It was hidden as a repeat of id " : "It updates id ";
  return note(verb, other, ", which this page does not hold.");
}

const part = (name, ...content) => make("section", make("div.heading", name), ...content);

export async function recordView({ id, scope, key }) {
  const record = await firstOf("record", { id, scope, key });
  if (!record) {
    const fate = await fateOf(id);
    const missing = make("p.empty", `This page holds no such record. ${overview.extent}`);
    return [make("section", title("Record ", make("bdi", id)), fate.length ? fate : missing)];
  }
  const [closest, pairs, wordings] = await Promise.all([
    firstOf("closest", { key: record.key }),
    source.list("pairs_of", { key: record.key, count: PAIRS_OF_A_RECORD }),
    pageOf("wordings", { key: record.key }),
  ]);
  const others = pairs.rows.filter(({ earlier }) => earlier && earlier.key !== record.earlier?.key);
  const alone = record.earlier_id === null && !record.revised;
  const compared = [record.earlier, ...others.map(({ earlier }) => earlier)];
  const cause = record.hidden ? "The record that hid it" : "The fact that it updates";
  return [
    make(
      "section",
      title(verdictSentence(record)),
      make("div.lead", passage(record.text)),
      details(provenance(record), storyLink(record)),
      alone &&
        note(
          "No record that readers had been shown, within the window, told all that this one tells.",
        ),
    ),
    record.earlier_id !== null && part([make("h3", cause), differenceLegend()], against(record)),
    closest &&
      !compared.some((other) => other?.key === closest.key) &&
      part(
        [make("h3", "The earlier fact of its story that reads most like it"), differenceLegend()],
        comparison(closest, record),
      ),
    others.length > 0 && part(make("h3", "Earlier paraphrases of it"), rowList(others, pairRow)),
    wordings.total > 0 &&
      part(
        make("h3", `It hid ${counted(wordings.total, "later wording")}`),
        paged(wordings, wordingRow),
      ),
  ];
}
