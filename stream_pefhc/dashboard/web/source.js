// Where the views get their data: from the file itself in a report, and otherwise from the server.

import { byId } from "./dom.js";
import { reportSource } from "./report_source.js";
import { serverSource } from "./server_source.js";

const embedded = JSON.parse(byId("report").textContent);

export const source = embedded ? reportSource(embedded) : serverSource();

// The latest answer to `source.overview()`, which the page asks for before it draws any view.
export const overview = {};
