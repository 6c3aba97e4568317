// Words as a search compares them. words.py does the same for the live page, and says why.

const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\p{Cf}]/gu;
const JOINED = "Han Hiragana Katakana Thai Lao Khmer Myanmar Arabic Hebrew"
  .split(" ")
  .map((script) => `\\p{Script=${script}}`)
  .join("");
const LETTER = "[\\p{L}\\p{M}\\p{N}]";
const SEARCHED_WORD = new RegExp(`(?=${LETTER})[${JOINED}]|(?:(?![${JOINED}])${LETTER})+`, "gu");
const SHORTEST_PREFIX = 3;
const MOST_TERMS = 40;

function searchedWords(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return plain.replaceAll("ς", "σ").match(SEARCHED_WORD) ?? [];
}

export const indexed = (text) => ` ${searchedWords(text).join(" ")} `;

// The strings that an indexed text must hold to answer the query.
export function searchTerms(query) {
  const terms = query
    .split(/\s+/)
    .map(searchedWords)
    .filter((words) => words.length);
  return terms
    .slice(0, MOST_TERMS)
    .map((words) => ` ${words.join(" ")}${[...words.at(-1)].length < SHORTEST_PREFIX ? " " : ""}`);
}
