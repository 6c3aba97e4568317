// Messages and rows that could not be read, with enough to find each one again.

import { details, make, passage, title } from "../dom.js";
import { pageOf, paged } from "../paging.js";
import { moment } from "../records.js";
import { source } from "../source.js";

// A place in Kafka is written topic:partition:offset.
const spelledOut = (place) =>
  source.live ? place.replace(/^([\w.-]+):(\d+):(\d+)/, "$1, partition $2, offset $3") : place;

export const rejectionRow = ({ place, id, time, cause }) => [
  passage(cause),
  details(
    make("bdi.source", spelledOut(place)),
    time && moment(time, "rejected ", true),
    id === null ? make("span", "no id could be read") : make("span", "id ", make("bdi", id)),
  ),
];

export async function rejectedView({ id }) {
  const found = await pageOf("rejected", { id });
  return [
    make(
      "section",
      title("Rejected, the latest first"),
      paged(found, rejectionRow, "Nothing was rejected."),
    ),
  ];
}
