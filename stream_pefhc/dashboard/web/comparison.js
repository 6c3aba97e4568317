// Two records side by side: which came first, how they differ, why, and the reader's mark.

import { recordAddress } from "./address.js";
import { markDifferences } from "./differences.js";
import { details, make, note, passage } from "./dom.js";
import { marking } from "./marking.js";
import { provenance } from "./records.js";
import { source } from "./source.js";

export const differenceLegend = () =>
  make("span.legend", make("mark.own", "only here"), " ", make("mark.moved", "moved"));

// What the verdict on the later record was, in so far as it concerns the earlier one.
export function outcome(earlier, later) {
  const concerned = later.earlier_key === earlier.key;
  if (!later.hidden) {
    return concerned
      ? "The later one was shown: it updates the earlier."
      : "The later one was shown: it was judged to tell readers something new.";
  }
  if (!concerned) return "The later one was hidden, but as a repeat of another record.";
  if (later.revised === "corrected")
    return "The later one was hidden by hand, as a repeat of the earlier.";
  return later.relation === "covered"
    ? "The later one was hidden: it was judged to tell nothing new."
    : "The later one was hidden: it was judged to say the same.";
}

// The reasons of all comparisons in a view are asked for at once, and filled in when they come.
let unexplained = [];

async function explainAll() {
  const asked = unexplained;
  unexplained = [];
  const answers = await source.reasons(asked.map(([pair]) => pair)).catch((error) => error);
  asked.forEach(([, element], place) => {
    const reasons = answers instanceof Error ? [answers.message] : answers[place];
    element.replaceChildren(...reasons.map((reason) => make("li", make("bdi", reason))));
  });
}

function reasonList(earlier, later) {
  const element = make("ul.reasons", make("li", "Working out the reasons…"));
  if (unexplained.push([`${earlier.key}-${later.key}`, element]) === 1) queueMicrotask(explainAll);
  return element;
}

export function comparison(earlier, later, ...remarks) {
  const parts = markDifferences(earlier.text, later.text);
  const overtaken = later.time !== null && earlier.time - later.time >= 60;
  const side = (name, record, marked) =>
    make(
      "div.side",
      make("span.turn", name, make("small", record.hidden ? "hidden" : "shown")),
      make("div", passage(marked, recordAddress(record)), details(provenance(record))),
    );
  return make(
    "div.comparison",
    side("Earlier", earlier, parts[0]),
    side("Later", later, parts[1]),
    make(
      "div.judgement",
      make("p.outcome", make("span", outcome(earlier, later)), make("span.details", remarks)),
      overtaken && note("The later one has the older time, but it arrived after the other."),
      reasonList(earlier, later),
      marking(earlier, later),
    ),
  );
}

export const scoreRemark = (score) => score !== null && make("span", `score ${score.toFixed(2)}`);
