// The steps: what each changed on which object, with its diff. Runs of like steps fold.

import { api, coalesced, tool, unhurried } from "./api.js";
import { changes } from "./diff.js";
import { $, clock, counted, fileName, fill, h, icon, listbox } from "./dom.js";
import { headline } from "./headlines.js";
import { goTo, showVersion } from "./places.js";
import { mayChange, state, update, watch } from "./state.js";
import { offer, replay } from "./undoing.js";

const PAGE = 200;
const SHORTEST_RUN = 3;
const UNREAD = { names: [], deeds: [], hasMore: true };

const [list, detail] = [$("step-list"), $("step-detail")];
// A run goes by its oldest step, which stays the same as it grows.
const unfolded = new Set();
let steps = [];
let total = 0;
let wanted = PAGE;
let chosen = null;
let isPersonsChoice = false;
let shownDiff = {};

const isInSight = () => state.page === "scene" && state.dock === "history";
const when = (time) => (new Date(time * 1000).toDateString() === new Date().toDateString() ? clock(time) : new Date(time * 1000).toLocaleDateString());
const runId = (run) => `run-${run.at(-1).step}`;

function runs() {
  const kind = ({ tool, client, undone, files }) => JSON.stringify([tool, client, undone, files]);
  const found = [];
  steps.forEach((step, at) => (at && kind(step) === kind(steps[at - 1]) ? found.at(-1).push(step) : found.push([step])));
  return found.flatMap((run) => (run.length < SHORTEST_RUN ? run.map((step) => [step]) : [run]));
}

function words(run) {
  const [{ tool: name, files, fileCount, inEditor }] = run;
  const known = headline(run.map((step) => step.headline ?? UNREAD));
  if (known) return [known, h("code.faint.cut.tool-name", name)];
  return [h("code.what.cut", name), h("span.faint.cut.grow", inEditor ? "in the editor" : fileCount === 1 ? fileName(files[0]) : counted(fileCount, "file"))];
}

function entry(id, run, ...lead) {
  const element = h("div.entry", { role: "option", id: `step-${id}`, "data-id": id }, lead, words(run), run[0].undone && h("span.chip", "undone"), h("time.faint", when(run[0].time)));
  element.classList.toggle("undone", run[0].undone);
  return element;
}

function rows(run) {
  const singles = () => run.map((step) => entry(step.step, [step], h("span.faint.figure.number", String(step.step))));
  if (run.length === 1) return singles();
  const id = runId(run);
  // A step that is being read does not vanish into a run that has formed around it.
  if (run.some((step) => String(step.step) === chosen)) unfolded.add(id);
  const fold = entry(id, run, h("span.twist", icon("chevron")), h("span.chip", `${run.length} steps`));
  fold.ariaExpanded = unfolded.has(id);
  const inside = unfolded.has(id) ? singles() : [];
  for (const element of inside) element.classList.add("in-run");
  return [fold, inside];
}

function draw() {
  fill(list, runs().map(rows), steps.length < total && h("button", { onclick: showOlder }, "Show older steps"));
  $("no-steps").hidden = steps.length > 0;
  if (!list.querySelector(`[data-id="${chosen}"]`)) chosen = list.querySelector("[role=option]")?.dataset.id ?? null;
  mark(chosen);
  showDetail();
}

function viewing(run) {
  const { scene, ids } = run.find((step) => step.headline?.scene)?.headline ?? {};
  const before = { kind: "before", number: run.at(-1).step, label: `Before step ${run.at(-1).step}` };
  const after = { kind: "after", number: run[0].step, label: `After step ${run[0].step}` };
  const button = (label, onclick) => h("button", { onclick, "data-key": label }, label);
  return !!scene && h("span.segments", { role: "group", "aria-label": "In the viewport" },
    button("Before", () => showVersion(scene, { ...before, other: after }, ids)),
    button("After", () => showVersion(scene, { ...after, other: before }, ids)),
    button("Now", () => (goTo(scene, ids), update({ version: null }))));
}

async function stepDetail(step) {
  const key = `${step.step} ${step.time}`;
  if (shownDiff.key !== key) {
    const [told] = (await tool("get_history", { step: step.step })).steps;
    shownDiff = { key, element: told.gap ? [h("h4", "Files"), h("pre", told.files.join("\n")), h("p.faint", told.gap)] : changes(told) };
  }
  const undoThis = () => replay("undo", step).then(() => list.focus());
  return [
    !step.undone && !step.obstacle && h("button", { onclick: undoThis, disabled: !mayChange(), "data-key": "undo" }, `Undo step ${step.step}`),
    !step.undone && step.obstacle && h("p.faint.obstacle", `It cannot be undone now. ${step.obstacle}`),
    step.inEditor && h("p.faint", "This edit was made in the open editor, which keeps it unsaved, so it has no diff."),
    shownDiff.element,
  ];
}

const runDetail = (run) => [false, run.map((step) => h("div.entry", h("span.faint.figure.number", String(step.step)), words([step])))];

const showDetail = coalesced(async () => {
  const run = runs().find((each) => each.length > 1 && runId(each) === chosen) ?? steps.filter((step) => String(step.step) === chosen);
  if (!run.length || !isInSight()) return;
  const [[first], isOne, asked] = [run, run.length === 1, chosen];
  const [action, ...rest] = isOne ? await stepDetail(first) : runDetail(run);
  if (asked !== chosen) return;
  const facts = [isOne ? `step ${first.step}` : `steps ${run.at(-1).step} to ${first.step}`, first.client, when(first.time), first.undone && "undone"];
  const focused = detail.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(detail, h("header", h("h3", h("code", first.tool)), h("span.faint.grow", facts.filter(Boolean).join(" · ")), viewing(run), action), rest);
  if (focused) detail.querySelector(`[data-key="${focused}"]`)?.focus();
}, (error) => fill(detail, h("p.empty", error.message)));

const mark = listbox(list, (id) => {
  if (id !== chosen) {
    // The last step's buttons must not stay under the new choice while that is read.
    fill(detail, h("p.empty", "Reading the step…"));
    update({ version: null });
  }
  isPersonsChoice = true;
  mark((chosen = id));
  showDetail();
});

function fold(isOpen = !unfolded.has(chosen)) {
  if (!chosen?.startsWith("run-")) return;
  unfolded[isOpen ? "add" : "delete"](chosen);
  draw();
}

list.addEventListener("click", () => fold());
list.addEventListener("keydown", ({ key }) => ["ArrowRight", "ArrowLeft", "Enter"].includes(key) && fold({ ArrowRight: true, ArrowLeft: false }[key]));

const loadHeadlines = unhurried(async () => {
  const lacking = steps.filter((step) => !step.headline && !step.inEditor);
  if (!lacking.length || !isInSight()) return;
  const found = await api("headlines", { steps: lacking.map((step) => step.step) });
  for (const step of steps) step.headline ??= found[step.step];
  draw();
  loadHeadlines();
}, () => {});

const load = coalesced(async () => {
  const limit = isInSight() ? wanted : 0;
  const answer = await api("steps", { limit });
  offer(answer);
  if (!limit) return;
  ({ steps, total } = answer);
  draw();
  loadHeadlines();
}, (error) => fill(detail, h("p.empty", error.message)));

function showOlder() {
  wanted += PAGE;
  list.focus();
  load();
}

// The tab opens on the newest step, unless the person has chosen one. While it is open, the choice stays.
watch(() => [isInSight()], () => (chosen = isPersonsChoice ? chosen : null));
watch(({ revisions, connection, epoch, replayedAt }) => !!revisions.files && [revisions.files, connection, epoch, replayedAt, mayChange(), isInSight()], () => {
  if (state.connection === "connected") load();
  else offer({});
});
