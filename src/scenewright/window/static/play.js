// The last run of play mode: replaying it, scrubbing through it, and its contacts.

import { api, pause, unhurried } from "./api.js";
import { $, all, counted, fileName, fill, h } from "./dom.js";
import { goTo, showVersion } from "./places.js";
import { state, update, watch } from "./state.js";

const slider = $("play-frame");
let run = null;
let replays = 0;

const seconds = (time) => `${time.toFixed(2)} s`;
const frameAt = (time) => Math.max(run.times.findLastIndex((each) => each <= time), 0);

function showTime() {
  const time = run.times[slider.valueAsNumber];
  slider.ariaValueText = $("play-time").textContent = `${seconds(time)} of ${seconds(run.times.at(-1))}`;
  for (const row of all("[data-time]", $("contacts"))) row.classList.toggle("to-come", row.dataset.time > time);
}

function showFrame(number) {
  slider.value = number;
  showTime();
  showVersion(run.scene, { kind: "frame", number, label: `The last run at ${seconds(run.times[number])}` });
}

function stop() {
  replays += 1;
  update({ isReplaying: false });
}

async function replay() {
  const turn = ++replays;
  const isAtEnd = slider.valueAsNumber === run.times.length - 1;
  const start = performance.now() / 1000 - (isAtEnd ? 0 : run.times[slider.valueAsNumber]);
  showFrame(isAtEnd ? 0 : slider.valueAsNumber);
  update({ isReplaying: true });
  while (slider.valueAsNumber < run.times.length - 1) {
    await pause(30);
    if (turn !== replays) return;
    if (state.version?.kind !== "frame") break;
    showFrame(frameAt(performance.now() / 1000 - start));
  }
  stop();
}

function contact({ time, began, isTrigger, objects }) {
  const [first, second] = objects.map(({ id, name }) => (id ? h("button.inline-link", { onclick: () => goTo(run.scene, [id]) }, name) : name));
  const seek = () => (stop(), showFrame(run.times.findIndex((each) => each >= time)));
  const verb = isTrigger ? (began ? " entered a trigger with " : " left a trigger with ") : began ? " touched " : " left ";
  return h("div.message", { "data-time": time }, h("button.inline-link.figure", { onclick: seek }, seconds(time)), h("span.grow", first, verb, second));
}

function draw() {
  $("play-controls").hidden = !run;
  update({ runScene: run?.scene });
  if (!run) return fill($("contacts"), h("div.empty", h("strong", "No run yet"), h("span", "When an agent plays a scene, you can watch it here afterwards.")));
  const { scene, times, contacts, contactCount, wasEdited } = run;
  slider.value = slider.max = times.length - 1;
  $("replay-run").lastChild.textContent = `Replay the last run, ${seconds(times.at(-1))}`;
  const facts = [
    `${fileName(scene)} played for ${seconds(times.at(-1))}, with ${counted(contactCount, "contact event")}.`,
    contactCount > contacts.length && `The first ${contacts.length} are listed.`,
    "Its movements are shown on the scene as that is now.",
    wasEdited && "Edits made while playing are not shown.",
  ];
  fill($("contacts"), h("p.message.faint", facts.filter(Boolean).join(" ")), contacts.map(contact));
  showTime();
}

const load = unhurried(async () => {
  const found = state.run ? await api("run") : null;
  stop();
  if (state.version?.kind === "frame") update({ version: null });
  run = found;
  draw();
}, () => {
  stop();
  run = null;
  draw();
});

slider.oninput = () => (stop(), showFrame(slider.valueAsNumber));
$("play-toggle").onclick = () => (state.isReplaying ? stop() : replay());
$("replay-run").onclick = () => {
  document.querySelector("[aria-controls=play]").click();
  $("play-toggle").focus();
  replay();
};

watch(({ run }) => [run], load);
watch(({ isReplaying }) => [isReplaying], ([isOn]) => ($("play-toggle").textContent = isOn ? "Pause" : "Replay"));
watch(({ runScene, scene, version, dock }) => [!!scene && runScene === scene && !version && dock !== "play"], ([isOffered]) => ($("replay-run").hidden = !isOffered));
