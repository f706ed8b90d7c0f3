// What `scenewright check` finds.

import { tool, unhurried } from "./api.js";
import { $, breakable, counted, fill, h, icon } from "./dom.js";
import { openLink } from "./places.js";
import { filesRevision, state, watch } from "./state.js";

const MOST_FETCHED = 5000;
const MOST_SHOWN = 300;

const panel = $("problems");
let report = null;

function finding({ kind, severity, path, line, object, message, fix }) {
  return h(`div.message.finding.${severity}`,
    h("span", { role: "img", "aria-label": severity }, icon(severity)),
    h("div.grow",
      h("p", message),
      h("p", h("button.inline-link", { onclick: () => openLink(path, object) }, breakable(path), object ? ` › ${object}` : `:${line}`)),
      h("p.faint", fix)),
    h("span.chip", kind));
}

function draw() {
  if (!report) return;
  const { problems, total, errorCount, warningCount, unverified, warnings = [] } = report;
  const words = $("problem-filter").value.toLowerCase().split(/\s+/);
  const text = ({ kind, severity, path, object, message }) => [kind, severity, path, object, message].join(" ").toLowerCase();
  const found = problems.filter((each) => words.every((word) => text(each).includes(word)));
  const facts = [
    total ? `${counted(errorCount, "error")} and ${counted(warningCount, "warning")}.` : "No problems found.",
    unverified.references > 0 && `${counted(unverified.references, "reference")} could not be verified, and may lead into a package or the engine.`,
    total > problems.length && `The first ${problems.length} are listed.`,
    found.length > MOST_SHOWN && `${MOST_SHOWN} are shown; use the filter for the rest.`,
    ...warnings,
  ];
  fill(panel, h("p.message", { role: "status" }, facts.filter(Boolean).join(" ")), found.slice(0, MOST_SHOWN).map(finding));
}

const load = unhurried(async () => {
  if (state.dock !== "problems") return;
  $("check-again").disabled = true;
  report = await tool("validate_project", { limit: MOST_FETCHED }).finally(() => ($("check-again").disabled = false));
  draw();
}, (error) => fill(panel, h("p.empty", error.message)));

$("problem-filter").oninput = draw;
$("check-again").onclick = load;
watch(() => filesRevision("problems"), load);
