// The live page's data, which its server gives. report_source.js answers the same questions.

const PATIENCE_MS = 30000;

async function askServer(path, parameters = {}, patient = false) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  let response, answer;
  try {
    const signal = patient ? null : AbortSignal.timeout(PATIENCE_MS);
    response = await fetch(`${path}?${query}`, { signal });
    answer = await response.json();
  } catch {
    throw new Error("The dashboard's server does not answer.");
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const serverSource = () => ({
  live: true,
  overview: () => askServer("overview"),
  list: (name, parameters) => askServer(`list/${name}`, parameters),
  reasons: (pairs) => askServer("reasons", { pairs: pairs.join(" ") }, true),
  verbs: (parameters) => askServer("verbs", parameters, true),
});
