// The server's API, and telling the player when it refuses.

import { byId } from "./dom.js";

const TROUBLE_MILLISECONDS = 9000;
const LONGEST_WAIT = 120_000; // milliseconds, for a battle that is under way
let fading;

/** The request may or may not have been carried out. */
export class Unanswered extends Error {}

function unanswered() {
  throw new Unanswered("The server does not answer. Is `starfray serve` still running?");
}

/** The reply's text. `body` is an object, or JSON text already. */
export async function askForText(method, path, { query = {}, body } = {}) {
  const response = await fetch(`v1/${path}?${new URLSearchParams(query)}`, {
    method,
    headers: { "Content-Type": "application/json" },
    body: typeof body === "object" ? JSON.stringify(body) : body,
    signal: path.startsWith("battles/") ? AbortSignal.timeout(LONGEST_WAIT) : undefined,
  }).catch(unanswered);
  if (response.ok) return response.text().catch(unanswered);
  const problem = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(problem.error);
}

export const ask = async (...request) => JSON.parse(await askForText(...request));

export function complain(error) {
  Object.assign(byId("trouble"), { textContent: error.message, hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => (byId("trouble").hidden = true), TROUBLE_MILLISECONDS);
}

/** As a listener: `work`, with any failure shown. */
export const guarded =
  (work) =>
  async (...given) => {
    try {
      await work(...given);
    } catch (error) {
      complain(error);
    }
  };
