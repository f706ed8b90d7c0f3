// The steps with their diffs, and undo and redo.

import { api, coalesced, tool } from "./api.js";
import { changes } from "./diff.js";
import { $, clock, complain, counted, fill, h, listbox, toast } from "./dom.js";
import { mayChange, state, watch } from "./state.js";

const PAGE = 100;

const list = $("step-list");
let steps = [];
let wanted = PAGE;
let chosen = null;

function when(time) {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString() ? clock(date) : date.toLocaleDateString();
}

function row({ step, tool: name, time, files, fileCount = files.length, undone, inEditor }) {
  return h(undone ? "div.entry.undone" : "div.entry", { role: "option", id: `step-${step}`, "data-id": step },
    h("span.faint.figure.number", String(step)),
    h("code.what.cut", name),
    undone && h("span.chip", "undone"),
    h("span.faint.cut.grow.files", inEditor ? "in the editor" : fileCount === 1 ? files[0].split("/").at(-1) : counted(fileCount, "file")),
    h("time.faint", when(time)));
}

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
    step.inEditor && h("p.faint", "This edit was made in the open editor, which keeps it unsaved, so it has no diff."),
    changes(step));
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
