// Which scene the page shows, and following the agent. None of it changes the scene that agents' calls default to.

import { api } from "./api.js";
import { $, complain, toast } from "./dom.js";
import { keep, recall, select, state, update, watch } from "./state.js";

const selectedIn = (scene) => state.selected.filter(([path]) => path === scene).map(([, id]) => id);

/** Show a scene, and reveal objects without selecting them for agents. */
function show(scene, ids = undefined) {
  if (scene !== state.scene) update({ scene, selection: ids ?? selectedIn(scene), asset: null, version: null });
  else if (ids) update({ selection: ids, asset: null });
}

/** As `show`, by the person's choice: a scene that they have turned to stays until they follow again. */
export function goTo(scene, ids = undefined) {
  if (scene !== state.scene) update({ isFollowing: false });
  show(scene, ids);
}

/** Go to a file of the project, and select what is at a path in it. */
export async function openLink(path, object = null) {
  try {
    const { asset, scene, ids } = await api("locate", { path, object });
    if (asset) return update({ asset });
    goTo(scene);
    if (ids.length) select(ids);
    else if (object) toast(`${object} cannot be found in the hierarchy.`);
  } catch (error) {
    complain(error);
  }
}

/** Draw a past version of a scene. */
export function showVersion(scene, version, ids = undefined) {
  goTo(scene, ids?.length ? ids : undefined);
  update({ version });
}

export function sceneIsGone(scene) {
  if (scene === state.scene && state.isFollowing && state.project.openScene) show(state.project.openScene);
}

function catchUpWithAgent() {
  const { touched, selected, project } = state;
  if (touched) show(touched.scene, touched.ids.length ? touched.ids : undefined);
  else show(selected[0]?.[0] ?? project.openScene);
}

function start() {
  const kept = recall(sessionStorage, "place");
  update({ isFollowing: kept?.isFollowing ?? true });
  if (kept || state.selected.length) show(kept?.scene ?? state.selected[0][0]);
  else catchUpWithAgent();
}

let before = null;

watch(({ project, selected, touched }) => !!project && [project.projectPath, project.openScene, JSON.stringify(selected), touched?.request], (now) => {
  const [was, { touched, selected, selection }] = [before, state];
  const [isOtherProject, isOtherScene, isOtherSelection, isOtherTouch] = now.map((value, at) => value !== was?.[at]);
  before = now;
  if (isOtherProject || !state.scene) return start();
  const mayLeave = state.isFollowing && !state.version;
  if (isOtherScene && mayLeave && now[1]) show(now[1]);
  if (isOtherSelection) {
    const scene = (mayLeave && selected[0]?.[0]) || state.scene;
    show(scene, selectedIn(scene));
  }
  if (!isOtherTouch || !touched) return;
  const isHere = touched.scene === state.scene;
  // An edit does not take the inspector from what the person is reading.
  const reveals = touched.isSelection ? isHere || mayLeave : mayLeave && !(isHere && (selection.length || state.asset));
  if (reveals) show(touched.scene, touched.ids.length ? touched.ids : undefined);
});

$("follow").onclick = () => {
  update({ isFollowing: !state.isFollowing, version: null });
  if (state.isFollowing && state.project) catchUpWithAgent();
};

watch(({ scene, isFollowing }) => !!scene && { scene, isFollowing }, (place) => {
  $("follow").ariaPressed = place.isFollowing;
  keep(sessionStorage, "place", place);
});
