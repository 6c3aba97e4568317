// Every view has an address such as "#story?id=17&page=2", which works in a file as on a server.

export function address(view, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return `#${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export function here() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { view: view || "stories", parameters: Object.fromEntries(new URLSearchParams(query)) };
}

// This view with some parameters changed, at its first page unless they name another.
export function varied(changes) {
  const { view, parameters } = here();
  return address(view, { ...parameters, page: null, ...changes });
}

// An id alone names its latest text, so an earlier text needs its key too.
export const recordAddress = ({ id, scope, key, replaced }) =>
  address("record", { id, scope, key: replaced && key });

export const storyAddress = (id, scope) => address("story", { id, scope });
