// What the server last said, and who wants to know when it changes.

import { api, moveTo, pause, Refusal, settleToken, tool } from "./api.js";
import { complain } from "./dom.js";

export const state = {
  connection: "connecting",
  page: "",
  dock: "",
  // Counts the times that everything was read again.
  epoch: 0,
  revisions: {},
  // What this page shows: a scene, the ids in it, another asset in the inspector, and a past version in the viewport.
  scene: null,
  selection: [],
  asset: null,
  version: null,
  // The server's selection, as [scene, id] pairs.
  selected: [],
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
export const sceneRevision = () => state.page === "scene" && !!state.scene && !!state.revisions.scene && `${state.revisions.scene} ${state.epoch}`;
/** For `watch`: the files' revision while a tab of the dock is in sight. */
export const filesRevision = (dock) => state.page === "scene" && state.dock === dock && !!state.revisions.files && [state.revisions.files, state.epoch];
export const mayChange = () => state.connection === "connected" && state.hasToken;

let selections = 0;
let selecting = 0;
let selectedAt = 0;
let lastSelect = Promise.resolve();

export function select(ids) {
  const { scene } = state;
  const turn = ++selections;
  selecting += 1;
  update({ selection: ids, selected: ids.map((id) => [scene, id]), asset: null });
  lastSelect = lastSelect
    .then(() => turn === selections && tool("set_selection", { targets: ids, scene }))
    .catch(complain)
    .then(() => {
      selecting -= 1;
      selectedAt = performance.now();
    });
}

/** The selection with one more, or one fewer. */
export const toggled = (id) => (state.selection.includes(id) ? state.selection.filter((each) => each !== id) : [id, ...state.selection]);

/** What outlasts a reload. Projects may take turns on one port, so each has its own. */
export const recall = (storage, key) => JSON.parse(storage[`${state.project?.projectPath} ${key}`] ?? "null");
export const keep = (storage, key, value) => (storage[`${state.project?.projectPath} ${key}`] = JSON.stringify(value));

export async function keepUp() {
  // The person may have saved a prefab or a material in the engine's editor meanwhile.
  addEventListener("focus", () => update({ epoch: state.epoch + 1 }));
  let cursor;
  for (;;) {
    const asked = performance.now();
    try {
      const news = await api("state", { cursor }, AbortSignal.timeout(20000));
      if (settleToken(news.hasToken)) continue;
      if (state.address && news.address !== state.address) return moveTo(news.address, news.server);
      // An answer that set out before the person's latest click would take that click back.
      if (selecting || asked < selectedAt) delete news.selected;
      const isFresh = cursor === undefined;
      cursor = news.cursor;
      update({ ...news, connection: "connected", isFresh, epoch: state.epoch + isFresh });
      await pause(document.hidden ? 2000 : 80);
    } catch (error) {
      if (error.status === 403 && settleToken(false)) continue;
      const moved = JSON.parse(localStorage.moved ?? "{}");
      if (state.server && moved.server === state.server && moved.address !== state.address) return moveTo(moved.address, moved.server);
      cursor = undefined;
      update({ connection: error instanceof Refusal ? "refused" : "lost", refusal: error.message });
      await pause(1000);
    }
  }
}
