// The list of stories, and one story with its facts in order.

import { address, recordAddress, storyAddress, varied } from "../address.js";
import { chip, choices, details, gauge, link, make, note, passage, title } from "../dom.js";
import { counted, figure, period } from "../format.js";
import { firstOf, pageOf, paged, rowList } from "../paging.js";
import { recordRow, shortened, wordingRow } from "../records.js";
import { overview, source } from "../source.js";
import { tileList } from "./status.js";

const UNFOLDED_WORDINGS = 20;
// Each order of a story's facts: its name in the address, its label and its list.
const FACT_ORDERS = [
  ["", "Oldest first", "facts"],
  ["latest", "Latest first", "latest_facts"],
  ["repeats", "Most repeated", "repeated_facts"],
];

function storyDetails(story) {
  return details(
    make("span", counted(story.facts, "fact")),
    story.sources > 0 && make("span", counted(story.sources, "source")),
    story.growth > 0 &&
      story.growth < story.size &&
      make("span", `${figure(story.growth)} in its latest hour`),
    story.first_time !== null && make("span", period(story.first_time, story.last_time)),
    story.scope && make("span", "scope ", make("bdi", story.scope)),
    story.closed && chip("closed"),
  );
}

export async function storiesView({ by }) {
  const growing = by === "growth";
  const order = growing ? "growing" : "stories";
  const [found, top] = await Promise.all([pageOf(order), firstOf(order)]);
  const row = (story) =>
    make(
      "div.line",
      gauge(figure(story.size), growing ? 2 ** (story.pace - top.pace) : story.size / top.size),
      make("div", passage(story.title, storyAddress(story.id, story.scope)), storyDetails(story)),
    );
  const orders = choices("Order", [
    ["Largest", address("stories"), !growing],
    ["Growing", address("stories", { by: "growth" }), growing],
  ]);
  const waiting = source.live ? "Waiting for the first story." : "There are no stories.";
  return [
    tileList(overview.summary),
    make(
      "section",
      make("div.heading", title("Stories"), orders),
      note(
        "Each story has two records or more. The number beside it counts them, repeats included.",
        growing &&
          " The bar is its pace: its records in its latest hour, halved for each silent hour since.",
      ),
      paged(found, row, waiting),
    ),
  ];
}

function otherWordings(fact) {
  const inside = make("div.inside");
  const fold = make("details", make("summary", counted(fact.wordings, "more wording")), inside);
  fold.addEventListener("toggle", async () => {
    if (!fold.open) return;
    try {
      const { total, rows } = await source.list("wordings", {
        key: fact.key,
        count: UNFOLDED_WORDINGS,
      });
      inside.replaceChildren(rowList(rows, wordingRow));
      const rest = link(recordAddress(fact), `See all ${figure(total)}`);
      if (total > rows.length) inside.append(note(`These are the first ${rows.length}. `, rest));
    } catch (error) {
      inside.replaceChildren(make("p.bad", error.message));
    }
  });
  return fold;
}

function factRow(fact) {
  const { earlier } = fact;
  const updated = earlier && link(recordAddress(earlier), make("bdi", shortened(earlier.text)));
  const marks = [
    fact.earlier_id !== null && chip("update", "update"),
    fact.updated && chip("updated later"),
  ];
  return [
    ...recordRow(fact, ...marks),
    updated && make("p.details", make("span", "updates: ", updated)),
    fact.wordings > 0 && otherWordings(fact),
  ];
}

export async function storyView({ id, scope, by }) {
  const [order, , list] = FACT_ORDERS.find(([name]) => name === by) ?? FACT_ORDERS[0];
  const story = await firstOf("story", { id, scope });
  const facts = await pageOf(list, { id: story?.id ?? id, scope });
  const missing = `This page holds no story with the id ${id ?? ""}. ${overview.extent}`;
  if (!story) return [make("section", title("Story"), paged(facts, factRow, missing))];
  const orders = FACT_ORDERS.map(([name, label]) => [label, varied({ by: name }), name === order]);
  const heading = title(passage(shortened(story.title)));
  const summary = storyDetails(story);
  summary.prepend(make("span", counted(story.size, "record")));
  const held =
    facts.total === story.facts ? "" : ` This page holds ${figure(facts.total)} of them.`;
  return [
    make(
      "section",
      heading,
      summary,
      make(
        "p.chips",
        JSON.parse(story.keywords).map((word) => chip(word)),
      ),
      make(
        "div.heading",
        note(`Its facts, each in the wording that readers were shown.${held}`),
        facts.total > 2 && choices("Order", orders),
      ),
      paged(facts, factRow, overview.extent),
    ),
  ];
}
