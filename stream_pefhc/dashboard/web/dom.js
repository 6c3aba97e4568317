// Building elements. A user's text only ever becomes a text node.

import { counted } from "./format.js";

const FOLDED_CHARACTERS = 300;

export const byId = (id) => document.getElementById(id);
export const set = (element, properties) => Object.assign(element, properties);

// The selector is a tag with its classes, as in "p.quiet". Children that are false are left out.
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const link = (href, ...children) => set(make("a", ...children), { href });
export const button = (label, onclick) => set(make("button", label), { type: "button", onclick });
export const chip = (label, kind = "plain") => make(`bdi.chip.${kind}`, label);
export const details = (...children) => make("p.details", ...children);
export const note = (...children) => make("p.note", ...children);

// A message of the server, in which a command stands between backticks.
export const withCode = (sentence) =>
  sentence.split(/`([^`]+)`/).map((part, place) => (place % 2 ? make("code", part) : part));

// The page moves the keyboard's focus here when a view opens.
export const title = (...children) => set(make("h2", ...children), { tabIndex: -1 });

export function sized(element, side, share) {
  element.style[side] = `${100 * share}%`;
  return element;
}

export function gauge(label, share) {
  return make("span.count", label, sized(make("span.meter.new"), "width", share));
}

// Links of which one is the present choice. Each is [label, address, whether it is chosen].
export function choices(name, options) {
  const links = options.map(([label, href, chosen]) =>
    set(link(href, label), { ariaCurrent: chosen ? "true" : null }),
  );
  return set(make("nav.choices", links), { ariaLabel: name });
}

// The first characters of a text that is given as parts, each of them [mark, characters].
function beginning(parts) {
  const kept = [];
  let room = FOLDED_CHARACTERS;
  for (const [mark, part] of parts) {
    if (room > 0) kept.push([mark, part.slice(0, room).replace(/[\ud800-\udbff]$/, "")]);
    room -= part.length;
  }
  return [...kept, [null, "…"]];
}

// A text in its own direction, with its marked parts highlighted. A long one is folded.
export function passage(parts, href) {
  if (typeof parts === "string") parts = [[null, parts]];
  const nodes = (some) => some.map(([mark, part]) => (mark ? make(`mark.${mark}`, part) : part));
  const words = href ? link(href) : make("span");
  const paragraph = set(make("p.text", words), { dir: "auto" });
  const whole = parts.map(([, part]) => part).join("");
  if (whole.length < 1.3 * FOLDED_CHARACTERS) {
    words.append(...nodes(parts));
    return paragraph;
  }
  const show = (open) => {
    words.replaceChildren(...nodes(open ? parts : beginning(parts)));
    toggle.textContent = open ? "Fold" : `Show all ${counted([...whole].length, "character")}`;
    toggle.ariaExpanded = open;
  };
  const toggle = button("", () => show(toggle.ariaExpanded !== "true"));
  show(false);
  return make("div.long", paragraph, toggle);
}
