// Reviewing merges, the least certain first, and the marks that came of it.

import { varied } from "../address.js";
import { comparison, differenceLegend } from "../comparison.js";
import { button, make, note, title } from "../dom.js";
import { counted } from "../format.js";
import { commandBox } from "../marking.js";
import { allMarks, downloadMarks, dropMarksOfDeleted, setMark } from "../marks.js";
import { pageOf, pageRange, paged } from "../paging.js";
import { recordRow } from "../records.js";
import { overview } from "../source.js";
import { against } from "./record.js";

export async function mergesView() {
  const row = (record) => [!record.earlier && make("div", recordRow(record)), against(record)];
  const found = await pageOf("merges");
  return [
    make(
      "section",
      make("div.heading", title("Doubtful merges"), differenceLegend()),
      note(
        "Every hidden record, the lowest score first. ",
        make(
          "span.keys",
          "From a Right or Wrong button, the keys R and W mark a merge and go to the next.",
        ),
      ),
      paged(found, row, "No record has been hidden."),
    ),
  ];
}

export async function marksView() {
  await dropMarksOfDeleted();
  const marks = allMarks();
  const { start, count } = pageRange();
  const hide = marks.filter(({ label }) => label).length;
  const clear = () => {
    if (!confirm(`Remove ${counted(marks.length, "mark")} from this browser?`)) return;
    for (const { pair } of allMarks()) setMark(pair, null);
    location.hash = varied({});
    dispatchEvent(new Event("hashchange"));
  };
  const actions = [button("Download the marks", downloadMarks), button("Remove all", clear)];
  const effect = overview.correct ? " A wrong verdict has a command to correct it." : "";
  return [
    make(
      "section",
      make("div.heading", title("Marks"), marks.length > 0 && make("div.actions", actions)),
      marks.length > 0 && [
        note(
          `${counted(marks.length, "pair")}: ${hide} to hide and ${marks.length - hide} to show. `,
          `They are kept in this browser only, and change no verdict.${effect}`,
        ),
        note("With 20 marks or more, download them and teach the recogniser:"),
        commandBox("pefhc train --adapt marks.jsonl -o model.json"),
      ],
      paged(
        { total: marks.length, rows: marks.slice(start, start + count) },
        ({ earlier, later }) => comparison(earlier, later),
        "Nothing is marked yet. Mark merges right or wrong under Doubtful merges.",
      ),
    ),
  ];
}
