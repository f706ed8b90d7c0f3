// What changed on which object, in a line.

import { h } from "./dom.js";

const MOST = 3;

function listed(items, hasMore) {
  const distinct = [...new Set(items)];
  return distinct.slice(0, MOST).join(", ") + (hasMore || distinct.length > MOST ? " and more" : "");
}

/** Of one step or file, or of several together. Null if they name nothing. */
export function headline(parts) {
  const names = listed(parts.flatMap((each) => each.names), parts.some((each) => each.hasMore));
  const deeds = listed(parts.flatMap((each) => each.deeds));
  return parts.some((each) => each.names.length) ? [h("span.what.cut", { title: names }, names), h("span.faint.cut.grow", { title: deeds }, deeds)] : null;
}
