// The console.

import { api, coalesced } from "./api.js";
import { $, clock, fill, h, icon, say } from "./dom.js";
import { keep, recall, update, watch } from "./state.js";

const panel = $("console");
const clearedAt = () => recall(localStorage, "console cleared") ?? 0;

const load = coalesced(async () => {
  const text = $("console-filter").value;
  const { entries, total } = await api("messages", { text, mildest: $("console-level").value, after: clearedAt() });
  const isAtEnd = panel.scrollHeight - panel.scrollTop - panel.clientHeight < 30;
  fill(panel,
    !total && h("div.empty", h("strong", text ? "Nothing matches" : "Nothing to report"), h("span", "Errors, warnings and what tools print appear here.")),
    total > entries.length && h("p.message.faint", `The newest ${entries.length} of ${total}. Use the filter for the rest.`),
    entries.map(({ level, message, source, count, time }) => h(`div.message.${level}`,
      h("span", { role: "img", "aria-label": level }, icon(level)),
      h("time.faint", clock(time)),
      h("code.grow", message),
      count > 1 && h("span.chip", `×${count}`),
      h("span.faint.cut", source))));
  if (isAtEnd) panel.scrollTop = panel.scrollHeight;
}, (error) => fill(panel, h("p.empty", error.message)));

$("console-filter").oninput = $("console-level").onchange = load;
$("clear-console").onclick = () => {
  keep(localStorage, "console cleared", Date.now() / 1000);
  update({});
};
watch(({ dock, revisions, epoch }) => dock === "console" && !!revisions.console && [revisions.console, epoch, clearedAt()], load);
watch(({ lastErrors = [] }) => lastErrors.filter((time) => time > clearedAt()).length, (errors) => say($("error-count"), errors && (errors > 99 ? "99+" : String(errors))));
