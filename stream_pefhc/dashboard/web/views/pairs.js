// The paraphrase pairs, whether or not one record hid the other.

import { address } from "../address.js";
import { comparison, differenceLegend, scoreRemark } from "../comparison.js";
import { choices, make, note, title } from "../dom.js";
import { pageOf, paged } from "../paging.js";

const ROUTES = {
  words: "found by rare words",
  cluster: "found by verb cluster",
  regroup: "found by regrouping, after the verdict",
  exact: "an exact repeat",
};
const REWORDED = "words cluster regroup";

export function pairRow({ earlier, later, score, route }) {
  if (!earlier || !later) return note("A record of this pair is deleted, or is not on this page.");
  return comparison(earlier, later, scoreRemark(score), make("span", ROUTES[route]));
}

export async function pairsView({ route }) {
  const names = {
    "": "Reworded",
    words: "By words",
    cluster: "By cluster",
    regroup: "By regrouping",
    exact: "Exact",
  };
  const options = Object.entries(names).map(([each, name]) => [
    name,
    address("pairs", { route: each }),
    each === (route ?? ""),
  ]);
  return [
    make(
      "section",
      make("div.heading", title("Pairs"), choices("Which pairs", options)),
      note(
        "Paraphrases, the latest first. A record can be in several pairs, and can still be shown. ",
        differenceLegend(),
      ),
      paged(
        await pageOf("pairs", { routes: route ?? REWORDED }),
        pairRow,
        "There are no such pairs.",
      ),
    ),
  ];
}
