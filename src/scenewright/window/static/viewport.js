// The scene as the server draws it: small and quick while the camera moves, then sharp.

import { api, coalesced, pause } from "./api.js";
import { $, all, complain, counted, say } from "./dom.js";
import { Orbit } from "./orbit.js";
import { sceneRevision, select, state, toggled, watch } from "./state.js";

const SHARPEST = 2000;
const ROUGH = 640;
const SETTLING = 180;

const stage = $("stage");
// The server frames the picture by `framing` until the person moves the camera.
let framing = {};
let orbit = null;
let drawsAll = false;
let last = null;
let isMoving = false;
let settling;
let restUntil = 0;
let drag = null;

function shot() {
  const { clientWidth, clientHeight } = stage;
  const scale = Math.min(devicePixelRatio, (isMoving ? ROUGH : SHARPEST) / Math.max(clientWidth, clientHeight));
  const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * scale), 16));
  const look = { antialias: !isMoving, labels: $("labels").checked && !isMoving, colliders: $("colliders").checked };
  const camera = orbit ? { target: framing.target, ...orbit.camera } : framing;
  return { ...camera, ...(drawsAll && { maxObjects: null }), width, height, ...look };
}

const draw = coalesced(async () => {
  const request = { shot: shot(), revision: sceneRevision() };
  if (!request.revision) return;
  const started = performance.now();
  stage.ariaBusy = true;
  const answer = await api("picture", request).finally(() => (stage.ariaBusy = false));
  restUntil = 2 * performance.now() - started;
  last = { request, ...answer };
  for (const [id, png] of [["picture", answer.image], ["outline", answer.outline]]) {
    $(id).hidden = !png;
    if (png) $(id).src = `data:image/png;base64,${png}`;
  }
  const { notDrawn = {}, causes = [], note, objectsInView, drawnOnly } = answer.caption;
  const gaps = Object.values(notDrawn).reduce((total, count) => total + count, 0);
  $("stage-part").hidden = !drawnOnly;
  $("stage-part").firstChild.textContent = drawnOnly && `A very large scene: drawing ${counted(drawnOnly, "object")}. Frame a selection to see what is near it.`;
  say($("stage-note"), !objectsInView && note);
  say($("stage-gaps"), gaps && `${counted(gaps, "object")} not drawn as the engine would`);
  $("stage-gaps").title = [...Object.entries(notDrawn).map(([kind, count]) => `${kind}: ${count}`), ...causes].join("\n");
}, (error) => {
  // What was framed may have been deleted.
  if (framing.target) return frame({});
  if (state.connection === "connected") say($("stage-note"), error.message);
});

// Drawing takes the thread that agents' calls need, so following them never takes more than half of its time.
const follow = coalesced(() => pause(restUntil - performance.now()).then(draw));

function frame(wanted) {
  [framing, orbit] = [wanted, null];
  markView();
  draw();
}

function markView() {
  for (const button of all("[data-view]")) button.ariaPressed = !orbit && !framing.target && button.dataset.view === (framing.view ?? "");
}

function move(change) {
  if (!last) return;
  orbit ??= new Orbit(last.caption.camera, last.orbit);
  change(orbit);
  markView();
  isMoving = true;
  clearTimeout(settling);
  settling = setTimeout(() => {
    isMoving = false;
    draw();
  }, SETTLING);
  draw();
}

/** At a share of the picture's width and height. */
async function pick(across, down, isAdded) {
  if (!last) return;
  const { width, height } = last.request.shot;
  const [x, y] = [Math.min(Math.floor(across * width), width - 1), Math.min(Math.floor(down * height), height - 1)];
  const { id } = await api("pick", { ...last.request, x, y });
  if (id || !isAdded) select(!id ? [] : isAdded ? toggled(id) : [id]);
}

function frameSelection() {
  const rotation = orbit?.camera.rotation ?? last?.caption.camera.rotation;
  const isFlat = last?.caption.camera.orthographicHeight;
  frame(state.selection.length ? { target: state.selection[0], ...(isFlat ? { view: framing.view } : { rotation }) } : {});
}

stage.onpointerdown = (event) => {
  stage.setPointerCapture(event.pointerId);
  drag = { x: event.clientX, y: event.clientY, hasMoved: false };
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
    pick((event.clientX - left) / width, (event.clientY - top) / height, event.ctrlKey || event.metaKey).catch(complain);
  }
  drag = null;
};
stage.onpointercancel = () => (drag = null);
stage.oncontextmenu = (event) => event.preventDefault();
stage.onwheel = (event) => {
  event.preventDefault();
  move((camera) => camera.zoom(Math.exp(event.deltaY / 600)));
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

watch(({ project }) => project?.openScene ?? false, () => {
  drawsAll = false;
  frame({});
});
watch(({ selection, selectedAt }) => sceneRevision() && [selection, selectedAt], draw);
watch(sceneRevision, follow);
