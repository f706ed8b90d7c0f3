// Undo and redo. Each names the step that the page shows, so that one made meanwhile is never taken instead.

import { api } from "./api.js";
import { $, all, complain, toast } from "./dom.js";
import { mayChange, state, update } from "./state.js";

const KEYS = { undo: "Ctrl+Z", redo: "Ctrl+Shift+Z" };

let offered = {};

/** `undo` and `redo` are the steps that they would take, if there are any. */
export function offer(steps) {
  offered = steps;
  for (const [direction, verb] of [["undo", "Undo"], ["redo", "Redo"]]) {
    const [button, step] = [$(direction), steps[direction]];
    button.disabled = !mayChange() || !step || !!step.obstacle;
    button.lastChild.textContent = step ? `${verb} ${step.step}` : "";
    button.ariaLabel = step ? `${verb} step ${step.step}, ${step.tool}` : verb;
    button.title = !step ? `There is nothing to ${direction}.` : step.obstacle ?? `${button.ariaLabel} (${KEYS[direction]})`;
  }
}

export async function replay(direction, step) {
  if (!mayChange() || !step) return;
  if (step.obstacle) return toast(`Step ${step.step} cannot be ${direction}ne. ${step.obstacle}`, true);
  offer({});
  try {
    await api(direction, { step: step.step });
    toast(`${direction === "undo" ? "Undid" : "Redid"} step ${step.step}, ${step.tool}`);
  } catch (error) {
    complain(error);
  }
  update({ replayedAt: performance.now() });
}

for (const direction of Object.keys(KEYS)) $(direction).onclick = () => replay(direction, offered[direction]);

addEventListener("keydown", (event) => {
  // In a field or on a switch, the person means to take back what they did there.
  const isElsewhere = state.page !== "scene" || event.target.matches("input") || all("dialog[open]").length;
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.repeat || isElsewhere) return;
  // On a layout with no Latin letters, the key's place tells.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  if (letter !== "z" && letter !== "y") return;
  event.preventDefault();
  const direction = letter === "y" || event.shiftKey ? "redo" : "undo";
  replay(direction, offered[direction]);
});
