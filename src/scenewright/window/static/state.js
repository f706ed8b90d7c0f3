// What the server last said, and who wants to know when it changes.

import { api, follow, pause, Refusal, tool } from "./api.js";
import { complain } from "./dom.js";

export const state = {
  connection: "connecting",
  page: "",
  dock: "",
  // Counts the times that everything was read again.
  epoch: 0,
  revisions: {},
  selection: [],
  requests: [],
  settings: {},
};

const watchers = [];

/** Run `react` whenever what `pick` gives has changed, unless that is false. */
export function watch(pick, react) {
  watchers.push({ pick, react });
}

export function update(changes) {
  Object.assign(state, changes);
  for (const watcher of watchers) {
    const value = watcher.pick(state);
    if (value === false || JSON.stringify(value) === watcher.last) continue;
    watcher.last = JSON.stringify(value);
    watcher.react(value);
  }
}

/** For `watch`: the scene's revision while it is in sight. */
export const sceneRevision = () => state.page === "scene" && !!state.revisions.scene && `${state.revisions.scene} ${state.epoch}`;
export const mayChange = () => state.connection === "connected" && state.hasToken;

let selecting = 0;
let selectedAt = 0;
let lastSelect = Promise.resolve();

export function select(ids) {
  selecting += 1;
  update({ selection: ids });
  lastSelect = lastSelect
    .then(() => state.selection === ids && tool("set_selection", { targets: ids }))
    .catch(complain)
    .then(() => {
      selecting -= 1;
      selectedAt = performance.now();
      update({ selectedAt });
    });
}

/** The selection with one more, or one fewer. */
export const toggled = (id) => (state.selection.includes(id) ? state.selection.filter((each) => each !== id) : [id, ...state.selection]);

export async function keepUp() {
  // The person may have saved a prefab or a material in the engine's editor meanwhile.
  addEventListener("focus", () => update({ epoch: state.epoch + 1 }));
  let cursor;
  for (;;) {
    const asked = performance.now();
    try {
      const news = await api("state", { cursor }, AbortSignal.timeout(20000));
      if (state.address && news.address !== state.address) return follow(news.address);
      // An answer that set out before the person's latest click would take that click back.
      if (selecting || asked < selectedAt) delete news.selection;
      const isFresh = cursor === undefined;
      cursor = news.cursor;
      update({ ...news, connection: "connected", isFresh, epoch: state.epoch + isFresh });
      await pause(document.hidden ? 2000 : 80);
    } catch (error) {
      cursor = undefined;
      update({ connection: error instanceof Refusal ? "refused" : "lost", refusal: error.message });
      await pause(1000);
    }
  }
}
