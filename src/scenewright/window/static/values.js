// Showing JSON, and a property's value.

import { counted, h, icon } from "./dom.js";

const TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;
const ON_ONE_LINE = /\{\n(\s+"\w": [\d.e-]+,?\n){2,4}\s*\}|\[\n(\s+[\d.e-]+,?\n){2,4}\s*\]/g;
const REFERENCE_KEYS = /^(id|instanceID|name|type|path|guid|fileID|referenceType|gap|missing|external)$/;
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

const number = (value) => (typeof value === "number" && !Number.isInteger(value) ? String(+value.toPrecision(6)) : String(value));
const has = (value, keys) => [...keys].every((key) => key in value);

function vector(axes) {
  return h("span.vector", axes.map(([axis, value]) => h("span", { title: value }, h("b", axis), number(value))));
}

function color(channels) {
  const [r, g, b, a = 1] = channels.map(Number);
  const swatch = h("span.swatch");
  swatch.style.background = `rgb(${r * 255} ${g * 255} ${b * 255})`;
  return h("span.box", swatch, [r, g, b, a].map((each) => +each.toFixed(2)).join(", "));
}

// A user's struct may have a type and an id too, but it has other keys as well.
const isReference = (value) => typeof value.type === "string" && ["id", "path", "fileID"].some((key) => key in value) && Object.keys(value).every((key) => REFERENCE_KEYS.test(key));

function reference({ id, name, type, path, gap, missing }, onObject) {
  if (gap || missing) return h("span.box.missing", { title: gap ?? path }, icon("warning"), name ?? "Not found");
  const label = [name ?? type, " ", name && h("span.faint", type)];
  return id ? h("button.box.link", { title: path, onclick: () => onObject(id) }, label) : h("span.box", { title: path }, label);
}

/** An element if the value fits beside its label, else the [label, value] pairs that it opens to. */
export function shown(value, type, onObject) {
  if (value === null) return h("span.box.faint", "None");
  if (typeof value === "boolean") return h("span.flag", { role: "img", "aria-label": value ? "on" : "off" }, value && icon("ok"));
  // s&box spells vectors and colours as comma strings.
  if (typeof value === "string" && type !== "string" && /^[\d.eE+-]+(,[\d.eE+-]+){1,3}$/.test(value)) {
    const parts = value.split(",").map(Number);
    return type === "Color" ? color(parts) : vector(parts.map((each, at) => [(type === "Angles" ? "pyr" : "xyzw")[at], each]));
  }
  if (typeof value !== "object") return h("span.box", number(value));
  if (Array.isArray(value)) return value.length ? value.map((each, at) => [String(at), each]) : h("span.box.faint", "Empty");
  if (has(value, ["items", "total", "offset"])) {
    if (typeof value.items === "string") return h("span.box", `${value.items}…`);
    return [...Object.entries(value.items), ["…", `${counted(value.total, "item")} in all`]];
  }
  if (has(value, "rgb") && "hex" in value) return color([..."rgba"].map((key) => value[key]));
  if (value.euler) return shown(value.euler);
  if (/^xy(z|zw)?$/.test(Object.keys(value).join(""))) return vector(Object.entries(value));
  if (has(value, ["name", "options"])) return h("span.box", value.name ?? number(value.value));
  if (isReference(value)) return reference(value, onObject);
  return Object.keys(value).length ? Object.entries(value) : h("span.box.faint", "Empty");
}
