// What an edit changed: in objects and properties, and in lines.

import { breakable, counted, h } from "./dom.js";

const MOST_LINES = 3000;
const MARKS = { "+": "added", "-": "removed", "@": "hunk" };
const GIT_HEADER = /^diff --git a\/(.+) b\/\1$/;

function lines(text, kindOf) {
  const every = text.trimEnd().split(/\r?\n/);
  return h("pre.diff",
    every.slice(0, MOST_LINES).map((line) => {
      const kind = kindOf(line);
      return kind !== null && h("span", { class: kind }, kind === "file" ? breakable(line.replace(GIT_HEADER, "$1")) : line || " ");
    }),
    every.length > MOST_LINES && h("span.hunk", `… ${counted(every.length - MOST_LINES, "more line")}`));
}

function unified(text) {
  let isHeader;
  return lines(text, (line) => {
    isHeader = line.startsWith("diff ") || (isHeader && !line.startsWith("@@"));
    if (!isHeader) return MARKS[line[0]];
    return line.startsWith("diff ") ? "file" : /^(---|\+\+\+) /.test(line) ? null : "hunk";
  });
}

export const outline = (text) => lines(text, (line) => (line.startsWith(" ") ? MARKS[line.trimStart()[0]] : "file"));

export const changes = ({ summary, diff }) => h("div.changes",
  !!summary && h("div.summary", h("h4", "What changed"), outline(summary)),
  !!diff && h("div.lines", h("h4", "Diff"), unified(diff)));
