// The active object's components, read-only.

import { coalesced, tool } from "./api.js";
import { $, counted, fill, h, icon } from "./dom.js";
import { iconOf } from "./hierarchy.js";
import { sceneRevision, select, state, watch } from "./state.js";
import { shown } from "./values.js";

const MOST_OPEN_FIELDS = 24;

const panel = $("inspected");
// Which sections the person has opened or closed.
const folds = new Map();
let values = new Map();
let earlier = new Map();
let inspected;

function section(key, isOpen, summary, content) {
  const details = h("details", { open: folds.get(key) ?? isOpen }, h("summary", { "data-key": key }, icon("chevron"), summary));
  let isFilled = false;
  details.ontoggle = () => {
    if (details.open && !isFilled) details.append(h("div.fields", content()));
    isFilled ||= details.open;
  };
  details.firstChild.onclick = () => void folds.set(key, !details.open);
  details.ontoggle();
  return details;
}

function field(key, label, value, { type, overridden, tooltip } = {}) {
  const content = shown(value, type, (id) => select([id]));
  const name = h("span.label.cut", { title: tooltip ?? label }, label);
  const element = Array.isArray(content)
    ? section(key, false, [name, h("span.faint", String(value.total ?? content.length))], () => content.map((pair) => field(`${key}/${pair[0]}`, ...pair)))
    : h("div.field", name, content);
  values.set(key, JSON.stringify(value));
  element.classList.toggle("changed", earlier.has(key) && earlier.get(key) !== values.get(key));
  element.classList.toggle("overridden", !!overridden);
  return element;
}

function transform({ localPosition, localAngles, localRotation, localScale }) {
  return section("Transform", true, h("h3", "Transform"), () => [
    field("position", "Position", localPosition),
    field("rotation", "Rotation", localAngles ?? localRotation, { type: "Angles" }),
    field("scale", "Scale", localScale),
  ]);
}

function component({ type, id, enabled, gap, fields = {} }, at, every) {
  // A renderer's many settings would push the scripts out of sight.
  const isOpen = Object.keys(fields).length <= MOST_OPEN_FIELDS || at === every.length - 1;
  return section(`${at} ${type}`, isOpen, [h("h3.cut", { title: id }, type), enabled === false && h("span.chip", "off")], () => [
    gap && h("p.problem", gap),
    Object.values(fields).map((each) => field(`${at} ${type}/${each.name}`, each.displayName, each.value, each)),
  ]);
}

function heading(object) {
  const { name, path, tag, tags, layerName, prefab, activeInHierarchy, isStatic, gap } = object;
  const chips = [
    !activeInHierarchy && "inactive",
    isStatic && "static",
    tag !== "Untagged" && tag,
    ...[tags ?? []].flat(),
    layerName && `layer ${layerName}`,
    prefab?.split("/").at(-1),
    state.selection.length > 1 && `${counted(state.selection.length - 1, "other")} selected`,
  ];
  const kind = { components: object.components.map((each) => each.type), isPrefab: prefab, children: object.childCount };
  return h("div.object",
    h("h3", iconOf(kind), h("span", name)),
    h("p.faint", path),
    h("p.buttons", chips.filter(Boolean).map((chip) => h("span.chip", chip))),
    gap && h("p.problem", gap));
}

const load = coalesced(async () => {
  const [id] = state.selection;
  if (!id) return fill(panel, h("div.empty", h("strong", "Nothing selected"), h("span", "Pick an object in the hierarchy or the viewport. Agents see what you select.")));
  const object = await tool("get_game_object", { id, limit: 1 });
  const read = (each) => tool("get_component", { id, componentType: each.id }).catch((error) => ({ ...each, gap: error.message }));
  const components = await Promise.all(object.components.filter((each) => each.type !== "Transform").map(read));
  if (id !== inspected) panel.scrollTop = 0;
  [earlier, values, inspected] = [id === inspected ? values : new Map(), new Map(), id];
  const hadFocus = panel.contains(document.activeElement);
  const { key } = document.activeElement.dataset;
  fill(panel, heading(object), transform(object.transform), components.map(component));
  if (hadFocus) (panel.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? panel).focus({ preventScroll: true });
}, (error) => fill(panel, h("p.empty", error.message)));

watch(({ selection }) => sceneRevision() && [sceneRevision(), selection[0], selection.length], load);
