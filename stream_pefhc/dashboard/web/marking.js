// The buttons that mark a pair, and the command that would put a wrong verdict right.

import { button, make, set } from "./dom.js";
import { markOn, setMark, someAreUnsaved } from "./marks.js";
import { overview } from "./source.js";

// One word for a POSIX shell, whatever it holds.
const quoted = (word) =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

// Null where there is no state in Redis to correct, or where the verdict agrees with the mark.
export function correction({ label, earlier, later }) {
  if (!overview.correct || Boolean(label) === Boolean(later.hidden)) return null;
  const options = [
    label ? `--duplicate-of=${quoted(earlier.id)}` : "--new",
    ...Object.entries({ ...overview.correct, scope: later.scope })
      .filter(([, value]) => value)
      .map(([name, value]) => `--${name}=${quoted(value)}`),
  ].join(" ");
  const id = quoted(later.id);
  return id.startsWith("-") || id.startsWith("'-")
    ? `pefhc correct ${options} -- ${id}`
    : `pefhc correct ${id} ${options}`;
}

export function commandBox(command) {
  const code = make("code", command);
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(code);
    // Where the browser offers no clipboard, the command is left selected.
    await navigator.clipboard?.writeText(command).then(
      () => (copy.textContent = "Copied"),
      () => {},
    );
  });
  return make("div.command", code, copy);
}

export function marking(earlier, later) {
  const pair = `${earlier.key}-${later.key}`;
  const merge = later.hidden && later.earlier_key === earlier.key;
  const kept = (record) => ({ ...record, earlier: null });
  const answers = merge
    ? [
        ["Right", 1],
        ["Wrong", 0],
      ]
    : [
        ["It adds news", 0],
        ["It adds nothing", 1],
      ];
  const buttons = answers.map(([name, label]) =>
    button(name, () => {
      const mark = { pair, label, at: Date.now(), earlier: kept(earlier), later: kept(later) };
      setMark(pair, markOn(pair)?.label === label ? null : mark);
      show();
    }),
  );
  const sequel = make("div");

  function show() {
    const label = markOn(pair)?.label;
    answers.forEach((answer, place) => (buttons[place].ariaPressed = answer[1] === label));
    const correctable = label !== undefined && !later.replaced && (merge || !later.hidden);
    const command = correctable && correction({ label, earlier, later });
    const warning = "This browser cannot keep more marks: download them before you leave.";
    sequel.replaceChildren(
      ...(command ? [commandBox(command)] : []),
      ...(label !== undefined && someAreUnsaved() ? [make("p.bad", warning)] : []),
    );
  }

  show();
  const question = merge ? "Was it right to hide it?" : "For a reader of the earlier one:";
  const group = set(make("div.marking", make("span.quiet", question), buttons), {
    role: "group",
    ariaLabel: question,
  });
  if (merge) group.addEventListener("keydown", (event) => markByKey(event, buttons));
  return make("div", group, sequel);
}

// R and W mark a merge and go on to the next, so that a long list takes one key a pair.
function markByKey(event, buttons) {
  const pressed = buttons[["r", "w"].indexOf(event.key)];
  if (!pressed || event.ctrlKey || event.metaKey || event.altKey) return;
  if (pressed.ariaPressed !== "true") pressed.click();
  const stops = [...document.querySelectorAll(".marking > button:first-of-type")];
  const next = stops[stops.indexOf(buttons[0]) + 1] ?? document.querySelector(".pager a[rel=next]");
  next?.focus();
  next?.scrollIntoView({ block: "center" });
}
