// The OpenAPI document as a page, on which each route can be tried.

import { byId, html } from "./dom.js";

const { paths, components } = await (await fetch("openapi.json")).json();
const nameOf = (schema) => schema?.$ref?.split("/").at(-1);
const schemaOf = (message) => message?.content?.["application/json"].schema;

/** A schema in a few words, with links to the named ones. */
function type(schema) {
  if (schema.$ref) return [html("a", { href: `#${nameOf(schema)}` }, nameOf(schema))];
  if (schema.anyOf) return schema.anyOf.flatMap((each, n) => [n ? " or " : "", ...type(each)]);
  if (schema.type === "array") return ["list of ", ...type(schema.items ?? {})];
  if (schema.properties) return [`table of ${Object.keys(schema.properties).join(", ")}`];
  if (schema.additionalProperties?.constructor === Object)
    return ["table of ", ...type(schema.additionalProperties)];
  const range =
    "maximum" in schema && "minimum" in schema ? `, ${schema.minimum} to ${schema.maximum}` : "";
  return [schema.enum?.map(String).join(" or ") ?? (schema.type ?? "any") + range];
}

function table(rows) {
  const row = ({ name, schema, required, description = schema.description }) =>
    html(
      "tr",
      {},
      html("td", {}, html("code", {}, name), !required && "?"),
      html("td", {}, type(schema)),
      html("td", { class: "aside" }, description),
    );
  return html("table", {}, rows.map(row));
}

function trial(method, path, example) {
  const address = html("input", { value: path, "aria-label": "Path" });
  const body = example && html("textarea", { rows: 8, "aria-label": "Body" }, example);
  const reply = html("pre");
  const send = async () => {
    const headers = { "Content-Type": "application/json" };
    reply.textContent = "Sending…";
    try {
      const response = await fetch(address.value, { method, headers, body: body?.value });
      const answer = await response.json().catch(() => "");
      reply.textContent = `${response.status}\n${JSON.stringify(answer, null, 2)}`;
    } catch (error) {
      reply.textContent = `There is no reply: ${error.message}`;
    }
  };
  const form = html("section", {}, address, body, html("button", { onclick: send }, "Send"), reply);
  return html("details", {}, html("summary", {}, "Try it"), form);
}

function route(path, method, { description, parameters = [], requestBody, responses }) {
  const [asked, given] = [requestBody, responses[200] ?? responses[201]].map(schemaOf);
  const example = asked && (components.schemas[nameOf(asked)]?.examples?.[0] ?? {});
  return html(
    "section",
    { class: "panel" },
    html("strong", {}, html("code", {}, `${method} ${path}`)),
    html("p", {}, description),
    table(parameters),
    asked && html("p", {}, "Body: ", type(asked)),
    given && html("p", {}, "Reply: ", type(given)),
    trial(method, path, example && JSON.stringify(example, null, 2)),
  );
}

function model(id, { description, properties = {}, required = [], examples = [] }) {
  const rows = Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    required: required.includes(name),
  }));
  const about = description && html("p", {}, description);
  return html(
    "section",
    { class: "panel", id },
    html("strong", {}, id),
    about,
    table(rows),
    examples.map((each) => html("pre", {}, JSON.stringify(each, null, 2))),
  );
}

byId("docs").append(
  ...Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, details]) => route(path, method.toUpperCase(), details)),
  ),
  ...Object.entries(components.schemas).map(([name, schema]) => model(name, schema)),
);
