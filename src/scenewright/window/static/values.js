// Showing JSON, and a property's value.

import { fileName, h, icon } from "./dom.js";

const TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;
const ON_ONE_LINE = /\{\n(\s+"\w": [\d.e-]+,?\n){2,4}\s*\}|\[\n(\s+[\d.e-]+,?\n){2,4}\s*\]/g;
const LONGEST_COLORED = 20_000;

export function json(value) {
  if (typeof value === "string") return h("pre", value);
  const text = JSON.stringify(value, null, 2).replace(ON_ONE_LINE, (vector) => vector.replace(/\s+/g, " "));
  return h("pre", colored(text));
}

export function colored(text) {
  if (text.length > LONGEST_COLORED) return text;
  const kind = (token) => (token.endsWith(":") ? "key" : token.startsWith('"') ? "string" : "literal");
  return text.split(TOKEN).map((part, at) => (at % 2 ? h(`span.${kind(part)}`, part) : part));
}

function number(value) {
  if (typeof value !== "number" || Number.isInteger(value)) return String(value);
  return Math.abs(value) < 1e-4 ? (+value.toPrecision(3)).toExponential() : String(+value.toPrecision(6));
}

/** From -180 to 180, as the editors show it. */
const angle = (degrees) => +(180 - ((((180 - degrees.toFixed(3)) % 360) + 360) % 360)).toFixed(3);
const has = (value, keys) => [...keys].every((key) => key in value);

function vector(axes, type) {
  const text = (value) => number(type === "Angles" && Number.isFinite(value) ? angle(value) : value);
  return h("span.vector", axes.map(([axis, value]) => h("span", { title: value }, h("b", axis), text(value))));
}

function color(channels) {
  const [r, g, b, a = 1] = channels.map(Number);
  const swatch = h("span.swatch");
  swatch.style.background = `rgb(${r * 255} ${g * 255} ${b * 255})`;
  return h("span.box", swatch, [r, g, b, a].map((each) => +each.toFixed(2)).join(", "));
}

function reference({ id, name, type, path, gap, missing, external }, onLink) {
  if (gap || missing) return h("span.box.missing", { title: gap ?? path }, icon("warning"), name ?? "Not found");
  const title = name ?? (path && fileName(path));
  const label = [title ?? type, " ", title && h("span.faint", type)];
  const isOwn = id || (path && !external && !path.startsWith("builtin:"));
  return isOwn ? h("button.box.link", { title: path, onclick: () => onLink({ id, path }) }, label) : h("span.box", { title: path }, label);
}

/** A value that fits beside its label. */
export function shown(value, type, onLink) {
  if (value === null) return h("span.box.faint", "None");
  if (typeof value === "boolean") return h("span.flag", { role: "img", "aria-label": value ? "on" : "off" }, value && icon("ok"));
  // s&box spells vectors and colours as comma strings.
  if (typeof value === "string" && type !== "string" && /^[\d.eE+-]+(,[\d.eE+-]+){1,3}$/.test(value)) {
    const parts = value.split(",").map(Number);
    return type === "Color" ? color(parts) : vector(parts.map((each, at) => [(type === "Angles" ? "pyr" : "xyzw")[at], each]), type);
  }
  if (typeof value !== "object") return h("span.box", number(value));
  if (!Object.keys(value).length) return h("span.box.faint", "Empty");
  if (has(value, "rgb")) return color([..."rgba"].map((key) => value[key]));
  if (/^[xyzw]+$/.test(Object.keys(value).join(""))) return vector(Object.entries(value), type);
  if (has(value, ["name", "index"])) return h("span.box", value.name ?? number(value.value));
  return "type" in value ? reference(value, onLink) : h("span.box", JSON.stringify(value));
}
