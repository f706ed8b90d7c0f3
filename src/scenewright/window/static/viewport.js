// The scene as the server draws it: small and quick while the camera moves, then sharp.

import { api, coalesced, unhurried } from "./api.js";
import { $, all, complain, counted, fill, h, icon, say } from "./dom.js";
import { Orbit } from "./orbit.js";
import { keep, recall, sceneRevision, select, state, toggled, update, watch } from "./state.js";

const SHARPEST = 2000;
const ROUGH = 640;
const SETTLING = 180;

const stage = $("stage");
// The server frames one picture by `framing`. From then on the camera is `orbit`, which only the person moves.
let framing = {};
let orbit = null;
let drawsAll = false;
let last = null;
let isMoving = false;
let settling;
let drag = null;

function shot() {
  const { clientWidth, clientHeight } = stage;
  const isRough = isMoving || state.isReplaying;
  const scale = Math.min(devicePixelRatio, (isRough ? ROUGH : SHARPEST) / Math.max(clientWidth, clientHeight));
  const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * scale), 16));
  const look = { antialias: !isRough, labels: $("labels").checked && !isRough, colliders: $("colliders").checked };
  const camera = orbit ? { target: framing.target, ...orbit.camera } : framing;
  const version = state.version && { kind: state.version.kind, number: state.version.number };
  return { scene: state.scene, version, ...camera, drawsAll, width, height, ...look };
}

const draw = coalesced(async () => {
  const request = { shot: shot(), revision: sceneRevision() };
  if (!request.revision) return;
  const asked = framing;
  stage.ariaBusy = true;
  const answer = await api("picture", { ...request, selection: state.selection }).finally(() => (stage.ariaBusy = false));
  if (request.shot.scene !== state.scene) return;
  last = { request, ...answer };
  if (!orbit && asked === framing && !answer.showsUi && answer.caption.objectsInView) {
    orbit = Orbit.of(answer.caption.camera, answer.orbit);
    keepCamera();
  }
  show(answer);
}, (error) => {
  if (state.connection !== "connected") return;
  show(null);
  say($("stage-note"), error.message);
});

function show(answer) {
  const { image, outline, lights = [], hasUi, showsUi, caption = {} } = answer ?? {};
  for (const [id, png] of [["picture", image], ["outline", outline]]) {
    $(id).hidden = !png;
    if (png) $(id).src = `data:image/png;base64,${png}`;
  }
  fill($("lights"), lights.map(marker));
  const { notDrawn = {}, causes = [], note, objectsInView, drawnOnly } = caption;
  const gaps = Object.values(notDrawn).reduce((total, count) => total + count, 0);
  $("stage-part").hidden = !drawnOnly;
  $("stage-part").firstChild.textContent = drawnOnly && `A very large scene: drawing ${counted(drawnOnly, "object")}. Frame a selection to see what is near it.`;
  say($("stage-note"), !objectsInView && !hasUi && note);
  say($("stage-gaps"), gaps && `${counted(gaps, "object")} not drawn as the engine would`);
  $("stage-gaps").title = [...Object.entries(notDrawn).map(([kind, count]) => `${kind}: ${count}`), ...causes].join("\n");
  say($("stage-ui"), hasUi && (showsUi ? "Screen-space UI, as the game shows it" : "Screen-space UI is left out: see UI above"));
  $("show-ui").hidden = !hasUi;
  stage.dataset.moves = showsUi ? "not" : orbit?.isFlat ? "flat" : "around";
}

function marker({ id, name, x, y }) {
  const element = h("span.marker", { title: name, "data-id": id }, icon("light"));
  element.classList.toggle("chosen", state.selection.includes(id));
  Object.assign(element.style, { left: `${x * 100}%`, top: `${y * 100}%` });
  return element;
}

const follow = unhurried(draw);
const keepCamera = () => keep(localStorage, `camera ${state.scene}`, { framing, orbit });

function frame(wanted) {
  [framing, orbit] = [wanted, null];
  keepCamera();
  markView();
  draw();
}

function markView() {
  for (const button of all("[data-view]")) button.ariaPressed = !framing.isMoved && !framing.target && button.dataset.view === (framing.view ?? "");
}

function move(change) {
  if (!orbit || last?.showsUi) return;
  change(orbit);
  framing.isMoved = isMoving = true;
  keepCamera();
  markView();
  clearTimeout(settling);
  settling = setTimeout(() => {
    isMoving = false;
    draw();
  }, SETTLING);
  draw();
}

const choose = (id, isAdded) => (id || !isAdded) && select(!id ? [] : isAdded ? toggled(id) : [id]);

/** At a share of the picture's width and height. */
async function pick(across, down, isAdded) {
  if (!last) return;
  const { width, height } = last.request.shot;
  const [x, y] = [Math.min(Math.floor(across * width), width - 1), Math.min(Math.floor(down * height), height - 1)];
  choose((await api("pick", { ...last.request, x, y })).id, isAdded);
}

function frameSelection() {
  const direction = !orbit ? {} : orbit.orthographicHeight ? { view: framing.view } : { rotation: orbit.camera.rotation };
  frame(state.selection.length ? { target: state.selection[0], ...direction } : {});
}

stage.onpointerdown = (event) => {
  stage.setPointerCapture(event.pointerId);
  drag = { x: event.clientX, y: event.clientY, hasMoved: false, light: event.target.closest(".marker")?.dataset.id };
};
stage.onpointermove = (event) => {
  if (!drag) return;
  const [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
  if (!drag.hasMoved && Math.hypot(across, down) < 4) return;
  drag = { x: event.clientX, y: event.clientY, hasMoved: true };
  const how = event.shiftKey || event.buttons > 1 ? "pan" : "turn";
  move((camera) => camera[how](across / stage.clientHeight, down / stage.clientHeight));
};
stage.onpointerup = (event) => {
  const { left, top, width, height } = stage.getBoundingClientRect();
  if (drag && !drag.hasMoved && !event.button) {
    const isAdded = event.ctrlKey || event.metaKey;
    if (drag.light) choose(drag.light, isAdded);
    else pick((event.clientX - left) / width, (event.clientY - top) / height, isAdded).catch(complain);
  }
  drag = null;
};
stage.onpointercancel = () => (drag = null);
stage.oncontextmenu = (event) => event.preventDefault();
stage.onwheel = (event) => {
  event.preventDefault();
  const { left, top, width, height } = stage.getBoundingClientRect();
  move((camera) => camera.zoom(Math.exp(event.deltaY / 600), (event.clientX - left - width / 2) / height, (event.clientY - top) / height - 0.5));
};
stage.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: [0.06, 0], ArrowRight: [-0.06, 0], ArrowUp: [0, 0.06], ArrowDown: [0, -0.06] }[event.key];
  const factor = { "+": 0.8, "=": 0.8, "-": 1.25 }[event.key];
  if (step) move((camera) => camera[event.shiftKey ? "pan" : "turn"](...step));
  else if (factor) move((camera) => camera.zoom(factor));
  else if (event.key === "Enter") pick(0.5, 0.5).catch(complain);
  else if (event.key === "Escape") select([]);
  else if (event.key === "Home") frame({});
  else return;
  event.preventDefault();
};
for (const element of [stage, $("tree")]) {
  element.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key.toLowerCase() === "f" && !ctrlKey && !metaKey && frameSelection());
}

for (const button of all("[data-view]")) button.onclick = () => frame({ view: button.dataset.view || undefined });
$("draw-all").onclick = () => {
  drawsAll = true;
  stage.focus();
  draw();
};
$("frame").onclick = frameSelection;
$("labels").onchange = $("colliders").onchange = draw;
new ResizeObserver(follow).observe(stage);

$("leave-version").onclick = () => update({ version: null });
$("other-version").onclick = () => update({ version: { ...state.version.other, other: { ...state.version, other: null } } });

watch(({ scene }) => scene ?? false, (scene) => {
  const kept = recall(localStorage, `camera ${scene}`);
  [framing, orbit, last, drawsAll] = [kept?.framing ?? {}, kept?.orbit ? new Orbit(kept.orbit) : null, null, false];
  markView();
  show(null);
  say($("stage-note"), "Drawing…");
});
watch(({ project, scene }) => !!project && !scene, () => say($("stage-note"), "The project has no scene."));
watch(({ version }) => [version], ([version]) => {
  $("stage-version").hidden = !version;
  $("inspector-note").textContent = version ? "Present values" : "Read-only";
  $("version-label").textContent = version?.label;
  say($("other-version"), version?.other?.label);
});
watch(({ scene, selection, version, isReplaying }) => sceneRevision() && [scene, selection, version, isReplaying], draw);
watch(sceneRevision, follow);
