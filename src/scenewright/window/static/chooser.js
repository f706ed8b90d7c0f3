// Choosing a scene or prefab to look at.

import { api } from "./api.js";
import { $, counted, fileName, fill, h, icon, listbox } from "./dom.js";
import { goTo } from "./places.js";
import { state, watch } from "./state.js";

const MOST_SHOWN = 200;

const [dialog, list, filter] = ["chooser", "place-list", "place-filter"].map($);
let places = null;
let matches = [];
let chosen = 0;

function row({ path, buildIndex, isPrefab }, at) {
  return h("div.entry", { role: "option", id: `place-${at}`, "data-id": at, title: path },
    icon(isPrefab ? "prefab" : "group"),
    h("span.what.cut", fileName(path)),
    h("span.faint.cut.grow", path.slice(0, path.lastIndexOf("/"))),
    path === state.project.openScene && h("span.chip", { title: "The scene that the calls of this server’s agents default to" }, "open"),
    buildIndex != null && h("span.chip", `build ${buildIndex}`));
}

function choose(at) {
  mark((chosen = at));
  filter.setAttribute("aria-activedescendant", `place-${at}`);
}

const mark = listbox(list, choose);

function refresh() {
  if (!places) return;
  const words = filter.value.toLowerCase().split(/\s+/);
  matches = places.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
  fill(list,
    matches.slice(0, MOST_SHOWN).map(row),
    !matches.length && h("p.empty", "No scene or prefab has that in its path."),
    matches.length > MOST_SHOWN && h("p.faint", `Type to find the other ${counted(matches.length - MOST_SHOWN, "file")}.`));
  list.scrollTop = 0;
  choose(0);
}

function accept() {
  if (!matches[chosen]) return;
  dialog.close();
  goTo(matches[chosen].path);
}

$("choose-scene").onclick = async () => {
  [places, matches, filter.value] = [null, [], ""];
  fill(list, h("p.empty", "Listing…"));
  dialog.showModal();
  places = await api("scenes").catch((error) => void fill(list, h("p.empty", error.message)));
  refresh();
};
filter.oninput = refresh;
filter.onkeydown = (event) => {
  if (/^(Arrow|Page)(Up|Down)/.test(event.key)) list.onkeydown(event);
  if (event.key !== "Enter") return;
  // Or the key would go on to press the button that gets the focus back.
  event.preventDefault();
  accept();
};
list.addEventListener("click", ({ target }) => target.closest("[role=option]") && accept());
dialog.onclick = ({ target }) => target === dialog && dialog.close();

watch(({ scene }) => scene ?? false, (path) => {
  $("scene-name").textContent = fileName(path);
  $("choose-scene").title = `${path}\nChoose another scene or a prefab`;
});
