// The battles that the server keeps, on the first screen.

import { ask, askForText, guarded } from "./api.js";
import { byId, html } from "./dom.js";

const AT_FIRST = 5;

/** `resume` and `watch` are each told a battle's id. */
export async function listSaved(actions, shown = AT_FIRST) {
  const battles = [];
  for (let more = true; more && battles.length <= shown;) {
    const page = await ask("GET", "battles", { query: { skip: battles.length } });
    more = battles.push(...page) && page.length > 0 && page.length % 100 === 0;
  }
  const button = (words, work) => html("button", { type: "button", onclick: guarded(work) }, words);
  const row = ({ id, title, scenario, ships, round, result, saved }) => {
    const when = new Date(saved * 1000).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const state =
      result ?? `${ships.red.join(", ")} against ${ships.blue.join(", ")}, in round ${round || 1}`;
    const remove = async () => {
      if (!confirm("Delete this battle for good?")) return;
      await askForText("DELETE", `battles/${id}`);
      await listSaved(actions, shown);
    };
    return html(
      "li",
      { "data-battle": id },
      html(
        "div",
        {},
        html("strong", {}, `${title}: ${scenario} `),
        html("small", {}, when),
        html("p", {}, `${state}.`),
      ),
      result
        ? button("Watch", () => actions.watch(id))
        : button("Resume", () => actions.resume(id)),
      button("Delete", remove),
    );
  };
  const more =
    battles.length > shown &&
    html(
      "li",
      {},
      button("Show more", () => listSaved(actions, 5 * shown)),
    );
  byId("saved").hidden = !battles.length;
  byId("battles").replaceChildren(...battles.slice(0, shown).map(row), ...(more ? [more] : []));
}
