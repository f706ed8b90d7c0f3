// The steps with their diffs, and undo and redo.

import { api, coalesced, tool } from "./api.js";
import { $, clock, complain, counted, fill, h, listbox, toast } from "./dom.js";
import { mayChange, state, watch } from "./state.js";

const PAGE = 100;
const MOST_LINES = 3000;
const MARKS = { "+": "added", "-": "removed", "@": "hunk" };

const list = $("step-list");
let steps = [];
let wanted = PAGE;
let chosen = null;

function when(time) {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString() ? clock(date) : date.toLocaleDateString();
}

function row({ step, tool: name, time, files, fileCount = files.length, undone }) {
  return h(undone ? "div.entry.undone" : "div.entry", { role: "option", id: `step-${step}`, "data-id": step },
    h("span.faint.figure.number", String(step)),
    h("code.what", name),
    undone && h("span.chip", "undone"),
    h("span.faint.cut.grow", fileCount === 1 ? files[0].split("/").at(-1) : counted(fileCount, "file")),
    h("time.faint", when(time)));
}

function lines(text, kindOf) {
  const every = text.trimEnd().split(/\r?\n/);
  return h("pre.diff",
    every.slice(0, MOST_LINES).map((line) => {
      const kind = kindOf(line);
      return kind !== null && h("span", { class: kind }, line || " ");
    }),
    every.length > MOST_LINES && h("span.hunk", `… ${counted(every.length - MOST_LINES, "more line")}`));
}

function diff(text) {
  let isHeader;
  return lines(text, (line) => {
    isHeader = line.startsWith("diff ") || (isHeader && !line.startsWith("@@"));
    if (!isHeader) return MARKS[line[0]];
    return line.startsWith("diff ") ? "file" : /^(---|\+\+\+) /.test(line) ? null : "hunk";
  });
}

const summary = (text) => lines(text, (line) => (line.startsWith(" ") ? MARKS[line.trimStart()[0]] : "file"));

async function replay(direction, body) {
  if (!mayChange()) return;
  try {
    const { undone, redone } = await api(direction, body);
    const [{ step, tool: name }] = undone ?? redone;
    toast(`${undone ? "Undid" : "Redid"} step ${step}, ${name}`);
  } catch (error) {
    complain(error);
  }
}

const showDetail = coalesced(async () => {
  if (chosen === null || state.dock !== "history") return;
  const [step] = (await tool("get_history", { step: chosen })).steps;
  const undoThis = () => replay("undo", { step: step.step }).then(() => list.focus());
  fill($("step-detail"),
    h("header",
      h("h3", h("code", step.tool)),
      h("span.faint.grow", [`step ${step.step}`, step.client, when(step.time), step.undone && "undone"].filter(Boolean).join(" · ")),
      !step.undone && step.undoable !== false && h("button", { onclick: undoThis, disabled: !mayChange() }, "Undo this step")),
    step.gap && [h("h4", "Files"), h("pre", step.files.join("\n")), h("p.faint", step.gap)],
    step.summary && [h("h4", "What changed"), summary(step.summary)],
    step.diff && [h("h4", "Diff"), diff(step.diff)]);
}, (error) => fill($("step-detail"), h("p.empty", error.message)));

const mark = listbox(list, choose);

function choose(step) {
  if (step !== chosen) $("step-detail").scrollTop = 0;
  mark((chosen = step));
  showDetail();
}

const load = coalesced(async () => {
  const found = [];
  let page;
  do {
    page = await tool("get_history", { limit: PAGE, offset: found.length });
    found.push(...page.steps);
  } while (page.steps.length && found.length < Math.min(wanted, page.total));
  const keepsChoice = chosen !== steps[0]?.step && found.some((each) => each.step === chosen);
  steps = found;
  fill(list, steps.map(row), steps.length < page.total && h("button", { onclick: showOlder }, "Show older steps"));
  $("no-steps").hidden = steps.length > 0;
  choose(keepsChoice ? chosen : (steps[0]?.step ?? null));
  $("undo").disabled = !mayChange() || steps.filter((each) => each.undone).length === page.total;
  $("redo").disabled = !mayChange() || !steps.some((each) => each.undone);
}, (error) => fill($("step-detail"), h("p.empty", error.message)));

function showOlder() {
  wanted += PAGE;
  list.focus();
  load();
}

$("undo").onclick = () => replay("undo");
$("redo").onclick = () => replay("redo");

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox])");
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.repeat || isTyping || $("confirm-commands").open) return;
  // On a layout with no Latin letters, the key's place tells.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  if (letter !== "z" && letter !== "y") return;
  event.preventDefault();
  replay(letter === "y" || event.shiftKey ? "redo" : "undo");
});

watch(({ revisions, connection }) => !!revisions.history && [revisions.history, connection, mayChange()], () => {
  if (state.connection === "connected") load();
  else $("undo").disabled = $("redo").disabled = true;
});
watch(({ dock }) => dock, showDetail);
