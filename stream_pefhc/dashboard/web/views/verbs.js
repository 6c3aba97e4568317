// The hierarchy of clustering/tree.py: merged verb clusters, divided into groups by their nouns.

import { address } from "../address.js";
import { chip, gauge, link, make, note, passage, set, title } from "../dom.js";
import { counted, figure } from "../format.js";
import { pageRange, paged } from "../paging.js";
import { source } from "../source.js";

const NAMED_VERBS = 7;

// "stock_market.n.01" reads as "stock market".
const plainLabel = (label) =>
  label === "NO_VERB" ? "(no verb)" : label.replace(/\.[nv]\.\d+$/, "").replaceAll("_", " ");

const branch = (summary, ...inside) =>
  make("details", make("summary.line", summary), make("div.inside", ...inside));

function nounGroup(group, largest) {
  const members = group.members.map(({ id, text, membership }) =>
    make(
      "div.line",
      make("span.quiet.count", membership.toFixed(2)),
      passage(text, address("search", { q: id })),
    ),
  );
  const nouns = group.nouns.map(plainLabel);
  const more =
    nouns.length > 0 &&
    link(address("search", { q: nouns[0] }), "Search for ", make("bdi", nouns[0]));
  return branch(
    [
      gauge(figure(group.size), group.size / largest),
      make("bdi", nouns.join(", ") || "(no known noun)"),
    ],
    members,
    group.size > members.length &&
      note(`The ${members.length} strongest members of ${figure(group.size)}. `, more),
  );
}

function verbCluster(node, largest) {
  const others = new Set(node.verbs.map(({ label }) => plainLabel(label)));
  others.delete(plainLabel(node.label));
  const named =
    [...others].slice(0, NAMED_VERBS).join(", ") + (others.size > NAMED_VERBS ? ", …" : "");
  const sense = ({ label, size, membership }) =>
    link(
      address("verbs", { verb: label }),
      chip(`${label} · ${figure(size)} · ${membership.toFixed(2)}`),
    );
  const among = node.divided < node.size ? ` among ${figure(node.divided)} of its records` : "";
  const cut = node.group_count > node.groups.length;
  const rest = cut ? `. The ${node.groups.length} largest; “pefhc clusters” prints more` : "";
  return branch(
    [
      gauge(figure(node.size), node.size / largest),
      make("p", make("b", plainLabel(node.label)), " ", make("span.quiet", named)),
    ],
    note(
      `${counted(node.verb_count, "verb sense")} under ${node.label}, with records and membership:`,
    ),
    make("p.chips", node.verbs.map(sense)),
    note(`${counted(node.group_count, "noun group")}${among}${rest}:`),
    node.groups.map((group) => nounGroup(group, node.groups[0].size)),
  );
}

function verbForm(verb) {
  const input = set(make("input"), {
    type: "search",
    value: verb,
    placeholder: "A verb, such as bought",
    ariaLabel: "Verb",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = address("verbs", { verb: input.value.trim() });
  };
  return set(make("form", input, make("button", "Look up")), { onsubmit });
}

export async function verbsView({ verb = "" }) {
  const heading = make("div.heading", title("Verbs and nouns"), verbForm(verb));
  const tree = await source.verbs({ verb, ...pageRange() }).catch((error) => error);
  if (tree instanceof Error) return [make("section", heading, make("p.failure", tree.message))];
  if (!tree?.sentences)
    return [make("section", heading, make("p.empty", "The window holds no record yet."))];
  const largest = Math.max(...tree.clusters.map(({ size }) => size));
  return [
    make(
      "section",
      heading,
      note(
        `The window's ${counted(tree.sentences, "record")} are in ${counted(tree.cluster_count, "cluster")}. `,
        "A record can be in several.",
      ),
      paged(
        { total: tree.matching, rows: tree.clusters },
        (node) => verbCluster(node, largest),
        "No record in the window has such a verb.",
      ),
    ),
  ];
}
