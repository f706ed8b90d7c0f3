// The request log.

import { api, coalesced } from "./api.js";
import { agentName } from "./agents.js";
import { changes } from "./diff.js";
import { $, clock, fill, h, icon, listbox, say } from "./dom.js";
import { keep, recall, state, watch } from "./state.js";
import { json } from "./values.js";

const MOST_ROWS = 500;

const list = $("request-list");
const rows = new Map();
let chosen = null;
let isFollowing = true;

const duration = (ms) => (ms === null ? "" : ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`);

// A tool answers to set_transform and to setTransform.
const folded = (text) => text.toLowerCase().replaceAll("_", "");

function row(call) {
  const words = folded([call.tool, agentName(call), call.via, call.status, call.dryRun ? "dry run dryRun" : "", call.preview].join(" "));
  return h(`div.entry.${call.status}`, { role: "option", id: `request-${call.id}`, "data-id": call.id, "data-words": words, "data-time": call.time },
    h("span", { title: call.status, "aria-label": call.status, role: "img" }, icon(call.status)),
    h("time.faint", clock(call.time)),
    h("code.what.cut", call.tool),
    call.dryRun && h("span.chip", "dry run"),
    call.pictureCount > 0 && icon("picture"),
    h("code.faint.cut.grow", call.preview),
    call.client && h("span.faint.cut.client", { title: agentName(call) }, call.client),
    h("span.faint.figure", duration(call.milliseconds)));
}

const showDetail = coalesced(async () => {
  if (chosen === null) return fill($("request-detail"), h("p.empty", "No request matches the filter."));
  const call = await api("request", { id: chosen });
  const facts = [agentName(call), call.via && `through ${call.via}`, clock(call.time), duration(call.milliseconds)];
  const isError = call.status === "error";
  const dryRun = call.dryRun && typeof call.result[0]?.diff === "string" && call.result[0];
  fill($("request-detail"),
    h("header", h("h3", h("code", call.tool)), call.status !== "ok" && h("span.chip", call.status), h("span.faint", facts.filter(Boolean).join(" · "))),
    dryRun && changes(dryRun),
    h("div.sides",
      h("div", h("h4", "Arguments"), json(call.arguments ?? {})),
      h(isError ? "div.failure" : "div", h("h4", isError ? "Error" : "Result"),
        call.pictures.map((src) => h("img", { src, alt: `The picture from ${call.tool}` })),
        call.pictureCount > call.pictures.length && h("p.faint", "The picture is no longer kept."),
        (dryRun ? [dryRun.result] : call.result).map(json))));
}, (error) => fill($("request-detail"), h("p.empty", error.message)));

const mark = listbox(list, (id) => {
  // The details follow the newest request again once the person goes back to it.
  isFollowing = id === newest();
  choose(id);
});

function choose(id) {
  if (id !== chosen) $("request-detail").scrollTop = 0;
  mark((chosen = id));
  showDetail();
}

function newest() {
  return [...rows].findLast(([, element]) => !element.hidden)?.[0] ?? null;
}

function refresh() {
  const words = folded($("request-filter").value).split(/\s+/);
  for (const element of rows.values()) element.hidden = !words.every((word) => element.dataset.words.includes(word));
  $("no-requests").hidden = rows.size > 0;
  const isScrolling = $("auto-scroll").checked && isFollowing;
  if (isScrolling || rows.get(chosen)?.hidden !== false) choose(newest());
  else mark(chosen);
  if (isScrolling) list.scrollTop = list.scrollHeight;
}

function clear() {
  rows.clear();
  fill(list);
  isFollowing = true;
}

watch(({ cursor, isFresh, epoch }) => cursor !== undefined && [cursor, isFresh && epoch], () => {
  if (state.isFresh) clear();
  else if (!state.requests.length) return;
  const clearedAt = recall(localStorage, "requests cleared");
  for (const call of state.requests.filter((each) => each.time > clearedAt)) {
    const element = row(call);
    if (rows.has(call.id)) rows.get(call.id).replaceWith(element);
    else list.append(element);
    rows.set(call.id, element);
    if (call.id === chosen) showDetail();
  }
  for (const id of [...rows.keys()].slice(0, -MOST_ROWS)) {
    rows.get(id).remove();
    rows.delete(id);
  }
  refresh();
});

watch(({ recordingProblem }) => [recordingProblem], ([problem]) => say($("recording-problem"), problem));
watch(({ page, dock }) => [page, dock], refresh);
$("request-filter").oninput = refresh;
$("auto-scroll").onchange = () => {
  isFollowing = true;
  refresh();
};
$("clear-requests").onclick = () => {
  if (rows.size) keep(localStorage, "requests cleared", Math.max(...[...rows.values()].map((each) => each.dataset.time)));
  clear();
  refresh();
};
