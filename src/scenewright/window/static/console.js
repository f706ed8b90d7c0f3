// What read_console gives an agent.

import { coalesced, tool } from "./api.js";
import { $, fill, h, icon, say } from "./dom.js";
import { watch } from "./state.js";

const panel = $("console");

const load = coalesced(async () => {
  const filter = $("console-filter").value;
  const { entries, total } = await tool("read_console", { limit: 500, filter, minimumLevel: $("console-level").value });
  const isAtEnd = panel.scrollHeight - panel.scrollTop - panel.clientHeight < 30;
  fill(panel,
    !total && h("div.empty", h("strong", filter ? "Nothing matches" : "Nothing to report"), h("span", "Errors, warnings and what tools print appear here.")),
    total > entries.length && h("p.message.faint", `The newest ${entries.length} of ${total}. Use the filter for the rest.`),
    entries.map(({ level, message, source, count }) => h(`div.message.${level}`,
      h("span", { role: "img", "aria-label": level }, icon(level)),
      h("code.grow", message),
      count > 1 && h("span.chip", `×${count}`),
      h("span.faint.cut", source))));
  if (isAtEnd) panel.scrollTop = panel.scrollHeight;
}, (error) => fill(panel, h("p.empty", error.message)));

$("console-filter").oninput = $("console-level").onchange = load;
watch(({ dock, revisions, epoch }) => dock === "console" && [revisions.console, epoch], load);
watch(({ errors }) => errors ?? false, (errors) => say($("error-count"), errors && String(errors)));
