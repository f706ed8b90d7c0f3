// The frame of the page: its tabs, status, theme and splitter.

import "./agents.js";
import "./changes.js";
import "./chooser.js";
import "./console.js";
import "./hierarchy.js";
import "./history.js";
import "./inspector.js";
import "./play.js";
import "./problems.js";
import "./requests.js";
import "./settings.js";
import "./setup.js";
import "./tools.js";
import "./viewport.js";
import { $, all, icon, say, tabs } from "./dom.js";
import { keepUp, state, update, watch } from "./state.js";

const root = document.documentElement;

function status({ connection, settings, project, hasToken, refusal, playTime }) {
  if (connection === "connecting") return ["", "Connecting"];
  if (connection === "lost") return ["bad", "Disconnected", "The connection to the server is lost. Trying again…"];
  if (connection === "refused") return ["bad", "Locked", refusal];
  const notice = !hasToken && "To change settings or undo, open the address that the server printed. It holds the token, which is new at every start.";
  if (!settings.endpoints) return ["warn", "Endpoints off", notice];
  const play = ["playing", "paused"].includes(project?.playState) ? ` · ${project.playState}${playTime == null ? "" : ` at ${playTime} s`}` : "";
  return ["good", `${project?.mode === "linked" ? "Linked" : "Running"}${play}`, notice];
}

watch(status, ([kind, label, notice]) => {
  $("status").className = `status ${kind}`;
  $("status").textContent = label;
  $("notice").className = `notice ${kind}`;
  say($("notice"), notice);
});

watch((state) => state.project?.projectName ?? false, (name) => {
  $("project-name").textContent = name;
  document.title = `${name} · Scenewright`;
});

function setDockHeight(percent) {
  const height = Math.round(Math.max(15, Math.min(percent, 80)));
  $("splitter").ariaValueNow = height;
  $("scene").style.setProperty("--dock", `${height}%`);
}

$("splitter").onpointerdown = (event) => $("splitter").setPointerCapture(event.pointerId);
$("splitter").onpointermove = (event) => {
  const { bottom, height } = $("scene").getBoundingClientRect();
  if ($("splitter").hasPointerCapture(event.pointerId)) setDockHeight(((bottom - event.clientY) / height) * 100);
};
$("splitter").onkeydown = ({ key }) => setDockHeight(Number($("splitter").ariaValueNow) + ({ ArrowUp: 5, ArrowDown: -5 }[key] ?? 0));
$("splitter").onpointerup = $("splitter").onkeyup = () => (localStorage.dockHeight = $("splitter").ariaValueNow);
setDockHeight(Number(localStorage.dockHeight) || (innerWidth > 1100 ? 38 : 48));

root.style.colorScheme = localStorage.theme ?? "";
$("theme").onclick = () => {
  const [usual, other] = matchMedia("(prefers-color-scheme: dark)").matches ? ["dark", "light"] : ["light", "dark"];
  root.style.colorScheme = localStorage.theme = (localStorage.theme || usual) === usual ? other : "";
};

for (const element of all("[data-icon]")) element.prepend(icon(element.dataset.icon));

const showDock = tabs($("dock-tabs"), (dock) => {
  for (const controls of all("[data-for]")) controls.hidden = controls.dataset.for !== dock;
  sessionStorage.dock = dock;
  update({ dock, version: dock === state.dock ? state.version : null });
});
showDock(sessionStorage.dock);

const showPage = tabs($("pages"), (page) => {
  history.replaceState(null, "", `#${page}`);
  update({ page });
});
onhashchange = () => showPage(location.hash.slice(1));
onhashchange();

keepUp();
