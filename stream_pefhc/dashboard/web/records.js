// How a record is shown in any list.

import { recordAddress, storyAddress } from "./address.js";
import { chip, details, link, make, passage, set } from "./dom.js";
import { minute, second } from "./format.js";

const SHORT_CHARACTERS = 110;
const REVISIONS = {
  corrected: "corrected by hand",
  released: "hidden at first",
  outside: "judged before this report",
  regrouped: "moved to another group",
};

export const shortened = (text) =>
  text.length > SHORT_CHARACTERS ? `${[...text].slice(0, SHORT_CHARACTERS).join("")}…` : text;

export function moment(time, prefix = "", exact = false) {
  const element = make("time", prefix, (exact ? second : minute)(time));
  return set(element, { dateTime: new Date(1000 * time).toISOString(), title: second(time) });
}

// Where and when it came from.
export function provenance(record) {
  return [
    record.source && make("bdi.source", record.source),
    record.time !== null ? moment(record.time) : record.judged && moment(record.judged, "judged "),
    make("span", "id ", make("bdi", shortened(record.id))),
    record.scope && make("span", "scope ", make("bdi", record.scope)),
    record.replaced && chip("a later text has this id"),
    REVISIONS[record.revised] && chip(REVISIONS[record.revised]),
  ].filter(Boolean);
}

export function verdictChip(record) {
  if (record.hidden)
    return chip(
      record.relation === "covered" ? "hidden: adds nothing" : "hidden: repeat",
      "hidden",
    );
  return chip(record.earlier_id === null ? "shown" : "shown: update", "shown");
}

export function storyLink(record) {
  if (!record.story_title) return null;
  const name = make("bdi", shortened(record.story_title));
  return make("span", "story: ", link(storyAddress(record.story, record.scope), name));
}

export const recordRow = (record, ...remarks) => [
  passage(record.text, recordAddress(record)),
  details(remarks, provenance(record)),
];

export const wordingRow = (record) =>
  recordRow(record, record.relation === "covered" && chip("says less"));
