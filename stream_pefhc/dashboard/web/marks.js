// The reader's marks. They stay in this browser, apart for each stream or report, until downloaded.

import { byId, link, set } from "./dom.js";
import { overview, source } from "./source.js";

// A browser may refuse storage, or run out of it. Such marks last until the page is closed.
const unsaved = new Map();
const storagePrefix = () => `stream-pefhc ${overview.identity} `;

function storedMarks() {
  try {
    return Object.entries(localStorage)
      .filter(([name]) => name.startsWith(storagePrefix()))
      .map(([, value]) => JSON.parse(value));
  } catch {
    return [];
  }
}

// Each mark has an entry of its own, so that two tabs never overwrite each other's. Newest first.
export const allMarks = () => [...storedMarks(), ...unsaved.values()].sort((a, b) => b.at - a.at);

export const someAreUnsaved = () => unsaved.size > 0;

export function markOn(pair) {
  try {
    return unsaved.get(pair) ?? JSON.parse(localStorage.getItem(storagePrefix() + pair));
  } catch {
    return null;
  }
}

// A mark's label is 1 where the later record ought to be hidden. A null mark takes it away.
export function setMark(pair, mark) {
  unsaved.delete(pair);
  try {
    localStorage.removeItem(storagePrefix() + pair);
    if (mark) localStorage.setItem(storagePrefix() + pair, JSON.stringify(mark));
  } catch {
    if (mark) unsaved.set(pair, mark);
  }
  countMarks();
}

// A mark holds two texts, so it goes when either has been deleted from the stream.
export async function dropMarksOfDeleted() {
  if (!source.live) return;
  const isDeleted = async ({ id, scope, judged }) => {
    const { rows } = await source.list("deleted", { id });
    return rows.some((deletion) => ["", scope].includes(deletion.scope) && deletion.time >= judged);
  };
  const check = async ({ pair, earlier, later }) => {
    if ((await isDeleted(earlier)) || (await isDeleted(later))) setMark(pair, null);
  };
  // Without the server, marks can still be read and downloaded.
  await Promise.allSettled(allMarks().map(check));
}

export function countMarks() {
  byId("marked").textContent = allMarks().length || "";
}

// JSON Lines keeps every text exactly, and no spreadsheet takes a line of it for a formula.
export function downloadMarks() {
  const lines = allMarks()
    .reverse()
    .map(({ label, earlier, later }) => {
      const row = {
        label,
        text_a: earlier.text,
        text_b: later.text,
        id_a: earlier.id,
        id_b: later.id,
      };
      return `${JSON.stringify(row)}\n`;
    });
  const file = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  set(link(file), { download: "marks.jsonl" }).click();
  setTimeout(() => URL.revokeObjectURL(file), 60000);
}
