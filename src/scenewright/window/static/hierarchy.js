// The tree. Only the rows in sight exist, here and in the server's answer.

import { api, coalesced } from "./api.js";
import { $, fill, h, icon, moved, say } from "./dom.js";
import { sceneIsGone } from "./places.js";
import { sceneRevision, select, state, toggled, watch } from "./state.js";

const ROW = 24;
const SPARE = 40;
// Browsers cannot make an element much taller. Past this, the scroll bar moves faster than the rows.
const TALLEST = 8_000_000;

const tree = $("tree");
let expanded = new Set();
let page = { total: 0, offset: 0, rows: [] };
let cursor = 0;
let reveal = null;
let isNewScene = false;
let keys = Promise.resolve();

const inSight = () => Math.ceil(tree.clientHeight / ROW) + 1;
const stretch = () => (page.total * ROW > TALLEST ? (page.total * ROW - tree.clientHeight) / (TALLEST - tree.clientHeight) : 1);
const top = () => tree.scrollTop * stretch();
const rowAt = (index) => page.rows[index - page.offset];

export function iconOf({ components, isPrefab, children }) {
  if (isPrefab) return icon("prefab");
  if (components.some((type) => /^Camera(Component)?$/.test(type))) return icon("camera");
  if (components.some((type) => /Light(2D)?$/.test(type))) return icon("light");
  return icon(components.some((type) => !type.endsWith("Transform")) ? "cube" : children ? "group" : "empty");
}

const load = coalesced(async () => {
  const { scene } = state;
  if (!scene) return;
  const filter = $("tree-filter").value.trim();
  const offset = Math.max(Math.floor(top() / ROW) - SPARE, 0);
  const wanted = { expanded: [...expanded], filter, offset, limit: Math.min(inSight() + 2 * SPARE, 500), reveal };
  reveal = null;
  const answer = await api("rows", { scene, revision: sceneRevision() || "", wanted }).catch((error) => {
    if (error.status === 404) sceneIsGone(scene);
    throw error;
  });
  if (scene !== state.scene) return;
  page = answer;
  if (filter && wanted.reveal && page.revealed === null) {
    // The search would hide what has just been selected.
    $("tree-filter").value = "";
    reveal = wanted.reveal;
    return void load();
  }
  for (const id of page.above) expanded.add(id);
  if (isNewScene && page.total < 10) {
    for (const row of page.rows) if (row?.children && row.children < 30) expanded.add(row.id);
    reveal = wanted.reveal;
    load();
  }
  isNewScene = false;
  $("tree-rows").style.height = `${Math.min(page.total * ROW, TALLEST)}px`;
  say($("tree-note"), !page.total && (page.isSearching ? "Searching…" : filter ? "No object has that in its name." : "The scene is empty."));
  tree.ariaBusy = page.isSearching;
  if (page.isSearching) load();
  const active = page.rows.findIndex((row) => row && row.id === state.selection[0]);
  cursor = active < 0 ? Math.max(Math.min(cursor, page.total - 1), 0) : page.offset + active;
  if (page.revealed !== null) bringIntoSight(page.revealed);
  draw();
}, (error) => {
  if (state.connection !== "connected") return;
  page = { total: 0, offset: 0, rows: [] };
  draw();
  say($("tree-note"), error.message);
});

function draw() {
  const first = Math.floor(top() / ROW);
  const last = Math.min(first + inSight(), page.total) - 1;
  const selected = new Set(state.selection);
  const shown = [];
  for (let index = first; index <= last; index++) if (rowAt(index)) shown.push(element(rowAt(index), index, selected));
  fill($("tree-rows"), shown);
  tree.setAttribute("aria-activedescendant", `row-${cursor}`);
  if (first <= last && [first, last].some((index) => rowAt(index) === undefined)) load();
}

function element(row, index, selected) {
  const attributes = {
    role: "treeitem",
    id: `row-${index}`,
    "data-index": index,
    "aria-level": row.depth + 1,
    "aria-selected": String(selected.has(row.id)),
    "aria-expanded": row.children ? String(expanded.has(row.id)) : null,
    title: row.gap ?? row.name,
  };
  const item = h("div.row", attributes,
    h("span.twist", row.children > 0 && icon("chevron")),
    iconOf(row),
    h("span.cut.name", row.name || h("i.faint", "no name")),
    row.gap && icon("warning"),
    row.place && h("span.cut.faint.place", row.place));
  item.classList.toggle("inactive", !row.active);
  item.classList.toggle("from-prefab", row.inPrefab || row.isPrefab);
  item.classList.toggle("cursor", index === cursor);
  item.style.top = `${index * ROW - top() + tree.scrollTop}px`;
  item.style.paddingLeft = `min(${4 + row.depth * 14}px, 60%)`;
  return item;
}

function bringIntoSight(index) {
  const wanted = Math.max(Math.min(top(), index * ROW), (index + 1) * ROW - tree.clientHeight);
  tree.scrollTop = wanted / stretch();
}

function fold(row, isOpen) {
  if (isOpen) expanded.add(row.id);
  else expanded.delete(row.id);
  return load();
}

async function goTo(index) {
  bringIntoSight(index);
  if (!rowAt(index)) await load();
  cursor = index;
  if (rowAt(index)) select([rowAt(index).id]);
}

async function press(key, withControl) {
  const to = moved(key, state.selection.length ? cursor : cursor - 1, page.total, inSight() - 2);
  if (to !== undefined) return goTo(to);
  const row = rowAt(cursor);
  if (!row) return;
  const isOpen = row.children > 0 && expanded.has(row.id);
  if (key === "ArrowRight" && row.children) return isOpen ? goTo(cursor + 1) : fold(row, true);
  if (key === "ArrowLeft" && isOpen) return fold(row, false);
  if (key === "ArrowLeft" && row.parent) select([row.parent]);
  if (key === "Enter" || key === " ") select(withControl ? toggled(row.id) : [row.id]);
  if (key === "Escape") select([]);
}

tree.onkeydown = (event) => {
  if (event.altKey || !/^(Arrow|Page|Home|End|Enter|Escape| )/.test(event.key)) return;
  event.preventDefault();
  // In turn, since a key may need the rows that the one before it is fetching.
  keys = keys.then(() => press(event.key, event.ctrlKey || event.metaKey));
};

// Not on click: a redraw between press and release would swallow that.
tree.onmousedown = (event) => {
  const index = Number(event.target.closest(".row")?.dataset.index);
  const row = rowAt(index);
  if (!row || event.button) return;
  event.preventDefault();
  tree.focus({ preventScroll: true, focusVisible: false });
  if (row.children && (event.target.closest(".twist") || event.detail === 2)) return void fold(row, !expanded.has(row.id));
  cursor = index;
  select(event.ctrlKey || event.metaKey ? toggled(row.id) : [row.id]);
};

tree.onscroll = draw;
new ResizeObserver(draw).observe(tree);

$("tree-filter").oninput = ({ target }) => {
  tree.scrollTop = cursor = 0;
  reveal = target.value ? null : state.selection[0];
  load();
};
$("tree-filter").onkeydown = ({ key }) => {
  if (key !== "ArrowDown" && key !== "Enter") return;
  tree.focus();
  keys = keys.then(load).then(() => goTo(0));
};

watch(({ scene }) => scene ?? false, () => {
  $("tree-filter").value = "";
  page = { total: 0, offset: 0, rows: [] };
  tree.scrollTop = cursor = 0;
  expanded = new Set();
  isNewScene = true;
  draw();
  say($("tree-note"), "Reading the scene…");
});
watch(({ project, scene }) => !!project && !scene, () => say($("tree-note"), "The project has no scene."));

watch(({ scene, selection, page }) => page === "scene" && [scene, selection], ([, [active]]) => {
  const at = page.rows.findIndex((row) => row && row.id === active);
  if (at >= 0) bringIntoSight((cursor = page.offset + at));
  draw();
  if (!active || at >= 0) return;
  reveal = active;
  load();
});

watch(({ scene }) => sceneRevision() && [scene, sceneRevision()], load);
