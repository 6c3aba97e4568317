// Marking where two texts differ. Letter case and most punctuation make no difference.

const UNSPACED = "Han Hiragana Thai Lao Khmer Myanmar"
  .split(" ")
  .map((script) => `\\p{Script=${script}}`)
  .join("");
const COMPARED_WORD = new RegExp(
  [
    "https?://\\S+",
    "(?:(?<![\\p{L}\\p{N}])[-+])?\\d+(?:[.,]\\d+)*(?![\\d\\p{Script=Latin}])",
    `[${UNSPACED}]\\p{M}*`,
    `[@#]?(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`,
    "\\p{RI}{2}|[\\p{S}?%](?:[\\p{M}\\p{Emoji_Modifier}]|\\u200d\\p{S})*",
  ].join("|"),
  "gu",
);
// Comparing the order of words takes quadratic time, so it stops after this many.
const ORDERED_WORDS = 400;

// The places in each list of the longest run of words that both have in the same order.
function inOrder(a, b) {
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i][j] =
        a[i] === b[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const places = [new Set(), new Set()];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) {
      places[0].add(i++);
      places[1].add(j++);
    } else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return places;
}

// The space between two words that are marked alike is marked with them.
function markedParts(text, words, marks) {
  const parts = [];
  let at = 0;
  words.forEach((word, place) => {
    if (!marks[place]) return;
    const gap = text.slice(at, word.index);
    if (marks[place] === marks[place - 1]) parts.at(-1)[1] += gap + word[0];
    else parts.push([null, gap], [marks[place], word[0]]);
    at = word.index + word[0].length;
  });
  return [...parts, [null, text.slice(at)]].filter(([, part]) => part);
}

// Each text in parts: words that only it has are "own", and those out of order are "moved".
export function markDifferences(...texts) {
  const words = texts.map((text) => [...text.matchAll(COMPARED_WORD)]);
  const keys = words.map((side) => side.map(([word]) => word.toLowerCase().replace(/^[@#]/, "")));
  const ordered = inOrder(...keys.map((side) => side.slice(0, ORDERED_WORDS)));
  const long = keys.some((side) => side.length > ORDERED_WORDS);
  return texts.map((text, side) => {
    const others = new Set(keys[1 - side]);
    const marks = keys[side].map((key, place) => {
      if (!others.has(key)) return "own";
      return long || ordered[side].has(place) ? null : "moved";
    });
    return markedParts(text, words[side], marks);
  });
}
