// All that has changed since the last commit, whoever changed it.

import { api, unhurried } from "./api.js";
import { outline } from "./diff.js";
import { $, counted, fileName, fill, h, listbox, say } from "./dom.js";
import { headline } from "./headlines.js";
import { goTo, showVersion } from "./places.js";
import { filesRevision, state, update, watch } from "./state.js";

const ALL = "all";
const COMMITTED = { kind: "committed", number: 0, label: "At the last commit" };

let files = [];
let notes = [];
let chosen = ALL;

function described({ summary, headline: { scene, ids } }) {
  return h("div.changed-file",
    scene && h("span.segments", { role: "group", "aria-label": `${fileName(scene)} in the viewport` },
      h("button", { onclick: () => showVersion(scene, COMMITTED, ids) }, "Last commit"),
      h("button", { onclick: () => (goTo(scene, ids), update({ version: null })) }, "Now")),
    h("div.summary", outline(summary)));
}

function choose(id) {
  chosen = id === ALL ? ALL : files[id].path;
  mark(id);
  fill($("change-detail"), notes.map((note) => h("p.faint", note)), (id === ALL ? files : [files[id]]).map(described));
}

const mark = listbox($("change-list"), choose);
const entry = (id, ...content) => h("div.entry", { role: "option", id: `change-${id}`, "data-id": id }, content);

const load = unhurried(async () => {
  if (state.dock !== "changes") return;
  ({ files, notes } = await api("uncommitted"));
  const count = files.reduce((sum, file) => sum + file.count, 0);
  say($("no-changes"), !files.length && ["No scene, prefab or asset has changed since the last commit.", ...notes].join(" "));
  fill($("change-list"),
    entry(ALL, h("strong.cut", `${counted(count, "change")} in ${counted(files.length, "file")} since the last commit`)),
    files.map((file, at) => entry(at, h("span.what.cut", { title: file.path }, fileName(file.path)), headline([file.headline])?.[1], h("span.faint.figure", String(file.count)))));
  const at = files.findIndex((file) => file.path === chosen);
  choose(at < 0 ? ALL : at);
}, (error) => say($("no-changes"), error.message));

// A commit changes no file, so the tab also looks again whenever it is opened.
watch(() => [filesRevision("changes")], ([revision]) => revision && load());
