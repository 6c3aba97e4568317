// A report's data, which is in the file. Each list is chosen and ordered as in lists.py.

import { indexed, searchTerms } from "./words.js";

// A table is stored as the names of its columns and a list of values for each row.
const tableRows = ({ columns, rows }) =>
  rows.map((row) => Object.fromEntries(columns.map((name, place) => [name, row[place]])));

const byTime = (a, b) => (a.time ?? 0) - (b.time ?? 0);

export function reportSource(report) {
  const [records, stories, pairs, rejected, deleted] = "records stories pairs rejected deleted"
    .split(" ")
    .map((name) => tableRows(report[name]));
  const newestFirst = records.toReversed();
  const byKey = new Map(records.map((record) => [record.key, record]));
  const storyName = (id, scope = "") => JSON.stringify([id, scope]);
  const roots = new Map(stories.map((story) => [storyName(story.id, story.scope), story]));
  for (const [id, scope, root] of report.merged) {
    roots.set(storyName(id, scope), roots.get(storyName(root, scope)));
  }
  const storyOf = (id, scope) => roots.get(storyName(id, scope));
  let index;

  function search({ q }) {
    index ??= newestFirst.map((record) => indexed(record.text));
    const terms = searchTerms(q);
    const worded = (place) => terms.length && terms.every((term) => index[place].includes(term));
    return [
      ...newestFirst.filter(({ id }) => id === q),
      ...newestFirst.filter(({ id }, place) => id !== q && worded(place)),
    ];
  }

  const facts = ({ id, scope = "" }) =>
    records.filter((r) => !r.hidden && r.story === id && r.scope === scope).sort(byTime);

  const recordLists = {
    search,
    record: ({ id, scope = "", key }) =>
      newestFirst
        .filter((r) => r.id === id && r.scope === scope && (!key || r.key === key))
        .sort((a, b) => a.replaced - b.replaced),
    facts,
    latest_facts: (story) => facts(story).reverse(),
    repeated_facts: (story) => facts(story).sort((a, b) => b.wordings - a.wordings),
    closest: ({ key }) => [byKey.get(report.closest[key])].filter(Boolean),
    wordings: ({ key }) => records.filter(({ fact }) => fact === key).sort(byTime),
    merges: () =>
      newestFirst.filter((r) => r.hidden).sort((a, b) => (a.score ?? 1) - (b.score ?? 1)),
  };
  const otherLists = {
    stories: () => stories.filter(({ size }) => size > 1),
    growing: () => stories.filter(({ size }) => size > 1).sort((a, b) => b.pace - a.pace),
    story: ({ id, scope }) => [storyOf(id, scope)].filter(Boolean),
    pairs: ({ routes }) => pairs.filter(({ route }) => routes.split(" ").includes(route)),
    pairs_of: ({ key }) => pairs.filter(({ later }) => later === key),
    rejected: ({ id }) => rejected.filter((rejection) => !id || rejection.id === id),
    deleted: ({ id }) =>
      deleted.filter((deletion) => [id, id.replace(/#\d+$/, "")].includes(deletion.id)),
  };

  const withLinks = (record) => ({
    ...record,
    earlier: byKey.get(record.earlier_key),
    story_title: storyOf(record.story, record.scope)?.title,
  });
  const withRecords = (pair) => ({
    ...pair,
    later: byKey.get(pair.later),
    earlier: byKey.get(pair.earlier),
  });

  return {
    live: false,
    overview: async () => report.overview,
    async list(name, { start = 0, count, ...parameters }) {
      const found = (recordLists[name] ?? otherLists[name])(parameters);
      const complete = name in recordLists ? withLinks : name.startsWith("pairs") && withRecords;
      const rows = found.slice(start, start + count);
      return { total: found.length, rows: complete ? rows.map(complete) : rows };
    },
    reasons: async (wanted) => wanted.map((pair) => report.reasons[pair] ?? []),
    async verbs({ verb = "", start, count }) {
      const { tree, senses } = report.verbs;
      const name = verb.trim().toLowerCase();
      const labels = [name, ...(Object.hasOwn(senses, name) ? senses[name] : [])];
      const holds = (node) =>
        [node, ...node.verbs].some((v) => labels.includes(v.label.toLowerCase()));
      const found = tree.clusters.filter((node) => !name || holds(node));
      return { ...tree, matching: found.length, clusters: found.slice(start, start + count) };
    },
  };
}
