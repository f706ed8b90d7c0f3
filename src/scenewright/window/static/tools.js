// Every tool, found as search_tools finds them.

import { coalesced, tool } from "./api.js";
import { $, counted, fill, h, icon } from "./dom.js";
import { state, watch } from "./state.js";

const MOST_MATCHES = 20;
const TITLES = { __proto__: null, entry: "Entry points", ui: "UI" };

const isOwn = (name) => state.ownTools.includes(name);

function typeOf({ type, enum: choices, items, anyOf }) {
  if (choices) return choices.join(" | ");
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  return type === "array" && items ? `list of ${typeOf(items)}` : [type ?? "any"].flat().join(" | ");
}

function described({ name, description, inputSchema: { properties = {}, required = [] }, readOnly }) {
  const [summary, ...rest] = description.split("\n\n");
  return h("details.tool",
    h("summary", icon("chevron"), h("code", name), h("span.grow", summary), isOwn(name) && h("span.chip.own", "this project"), readOnly && h("span.chip", "read-only")),
    rest.map((paragraph) => h("p", paragraph)),
    h("dl", Object.entries(properties).map(([key, schema]) => [
      h("dt", h("code", key), required.includes(key) && h("span.chip", "required")),
      h("dd", h("code.faint", typeOf(schema)), " ", schema.description),
    ])));
}

const load = coalesced(async () => {
  const query = $("tool-search").value.trim();
  const tools = [];
  let page;
  do {
    page = await tool("search_tools", { query, limit: query ? MOST_MATCHES : 100, offset: tools.length });
    tools.push(...page.tools);
  } while (page.hasMore && !query);
  if (!query) tools.sort((a, b) => isOwn(b.name) - isOwn(a.name));
  const groups = Map.groupBy(tools, (each) => (query ? "Best matches" : each.toolset));
  $("tool-count").textContent = query ? counted(page.total, "result") : `${counted(page.total, "tool")} in ${counted(groups.size, "toolset")}`;
  fill($("tool-list"),
    page.projectTools && h("p.problem", "McpTools/ holds this project’s own tools, which are not loaded. If you trust its code, turn on Run project tools in Setup."),
    page.loadErrors?.map((error) => h("p.problem", error)),
    !tools.length && h("p.empty", "Nothing matches. Try other words."),
    [...groups].map(([title, members]) => h("section.card", h("header", h("h3", TITLES[title] ?? title.replaceAll("_", " "))), members.map(described))));
}, (error) => fill($("tool-list"), h("p.empty", error.message)));

$("tool-search").oninput = load;
watch(({ page, revisions, connection }) => page === "tools" && !!revisions.tools && [revisions.tools, connection], load);
