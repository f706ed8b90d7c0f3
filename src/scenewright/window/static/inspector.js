// The active object's components, or an asset's values, read-only.

import { api, coalesced } from "./api.js";
import { $, counted, fileName, fill, h, icon } from "./dom.js";
import { iconOf } from "./hierarchy.js";
import { goTo, openLink } from "./places.js";
import { sceneRevision, select, state, update, watch } from "./state.js";
import { shown } from "./values.js";

const MOST_OPEN_FIELDS = 24;

const panel = $("inspected");
// Which sections the person has opened or closed, and the lists and structs whose members are wanted.
const folds = new Map();
const opened = new Set();
let values = new Map();
let earlier = new Map();
let inspected;
let thumbnail = {};

const follow = ({ id, path }) => (id ? select([id]) : openLink(path));

function folding(key, isOpen, summary, content, onToggle) {
  const details = h("details", { open: isOpen }, h("summary", { "data-key": key }, icon("chevron"), summary), h("div.fields", content));
  details.firstChild.onclick = () => void onToggle(!details.open);
  return details;
}

function group({ key, count, isList, members }, label) {
  const rest = isList && members?.length < count && h("p.faint", `And ${counted(count - members.length, "more item")}.`);
  return folding(key, opened.has(key), [label, isList && h("span.faint", String(count))], [members?.map(field), rest], (isOpen) => {
    opened[isOpen ? "add" : "delete"](key);
    if (isOpen) load();
  });
}

function field(row) {
  const { key, value, type, overridden, tooltip, gap } = row;
  const label = h("span.label", { title: [tooltip, gap, overridden && "Overrides the prefab"].filter(Boolean).join("\n") || null }, row.label);
  const content = gap && value === null ? h("span.box.faint", { title: gap }, "Not known") : !row.count && shown(value, type, follow);
  const element = row.count ? group(row, label) : h("div.field", label, content);
  values.set(key, JSON.stringify(value ?? row.count));
  element.classList.toggle("changed", earlier.has(key) && earlier.get(key) !== values.get(key));
  element.classList.toggle("overridden", !!overridden);
  return element;
}

function section({ key, title, enabled, isAdded, gap, note, rows }, at, every) {
  const overrides = rows.filter((each) => each.overridden).length;
  // A renderer's many settings would push the scripts out of sight.
  const isOpen = folds.get(key) ?? (rows.length <= MOST_OPEN_FIELDS || at === every.length - 1);
  const summary = [
    h("h3.cut", title),
    enabled === false && h("span.chip", "off"),
    isAdded && h("span.chip.override", "added"),
    overrides > 0 && h("span.chip.override", counted(overrides, "override")),
  ];
  return folding(key, isOpen, summary, [gap && h("p.problem", gap), note && h("p.faint", note), rows.map(field)], (now) => folds.set(key, now));
}

function objectHeading(object) {
  const { name, path, tag, tags, layerName, prefab, isActive, isStatic, isAdded, removed, gap } = object;
  const chips = [
    !isActive && "inactive",
    isStatic && "static",
    tag !== "Untagged" && tag,
    ...[tags ?? []].flat(),
    layerName && `layer ${layerName}`,
    state.selection.length > 1 && `${counted(state.selection.length - 1, "other")} selected`,
  ];
  const overrides = [isAdded && "added to the instance", ...removed.map((each) => `removed ${each}`)];
  return h("div.object",
    h("h3", iconOf({ ...object, isPrefab: prefab }), h("span", name)),
    h("p.faint", path),
    h("p.buttons",
      chips.filter(Boolean).map((chip) => h("span.chip", chip)),
      prefab && h("button.chip.link", { title: prefab, onclick: () => openLink(prefab) }, fileName(prefab)),
      overrides.filter(Boolean).map((chip) => h("span.chip.override", chip))),
    gap && h("p.problem", gap));
}

function assetHeading({ name, path }) {
  const key = `${path} ${sceneRevision()}`;
  // Most kinds of asset have no picture.
  if (thumbnail.key !== key) thumbnail = { key, png: api("thumbnail", { path }).catch(() => null) };
  const image = h("img", { alt: "", hidden: true });
  thumbnail.png.then((png) => png && Object.assign(image, { src: `data:image/png;base64,${png}`, hidden: false }));
  return h("div.object",
    h("h3", icon("picture"), h("span", name)),
    h("p.faint", path),
    image,
    h("p.buttons", h("button", { onclick: () => update({ asset: null }) }, "Back to the selection")));
}

function nothing() {
  const [elsewhere] = state.selected.find(([scene]) => scene !== state.scene) ?? [];
  return h("div.empty",
    h("strong", elsewhere ? "Nothing selected here" : "Nothing selected"),
    h("span", "Pick an object in the hierarchy or the viewport."),
    elsewhere && h("span.buttons", h("button", { onclick: () => goTo(elsewhere) }, h("span.cut", `Show the selection in ${fileName(elsewhere)}`))));
}

const load = coalesced(async () => {
  const { scene, asset, selection: [id] } = state;
  const found = asset ? await api("asset", { path: asset, opened: [...opened] }) : id && (await api("inspect", { scene, id, opened: [...opened] }));
  if (!found) return fill(panel, nothing());
  const subject = asset ?? `${scene} ${id}`;
  if (subject !== inspected) panel.scrollTop = 0;
  [earlier, values, inspected] = [subject === inspected ? values : new Map(), new Map(), subject];
  const hadFocus = panel.contains(document.activeElement);
  const { key } = document.activeElement.dataset;
  fill(panel, asset ? assetHeading(found) : objectHeading(found), found.sections.map(section));
  if (hadFocus) (panel.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? panel).focus({ preventScroll: true });
}, (error) => fill(panel, h("p.empty", error.message)));

watch(({ scene, asset, selection, selected }) => sceneRevision() && [sceneRevision(), scene, asset, selection[0], selection.length, selected[0]?.[0]], load);
