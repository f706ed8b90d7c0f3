// The status, and each client's configuration.

import { api, coalesced } from "./api.js";
import { $, all, breakable, copy, fill, h } from "./dom.js";
import { state, watch } from "./state.js";
import { colored } from "./values.js";

const ENGINES = { unity: "Unity", sbox: "s&box" };

const copyable = () => ({ url: `${state.address}/mcp`, command: state.command });
let clients = [];
let transport = "http";

function connectCommand(client) {
  if (transport === "stdio") return `scenewright connect ${client} --write`;
  return `scenewright connect ${client} --transport ${transport} --port ${state.address.split(":").at(-1)} --write`;
}

function showConfiguration() {
  if (!clients.length) return;
  const { id, file, texts } = clients[$("client").selectedIndex];
  if (!texts[transport]) transport = Object.keys(texts)[0];
  for (const button of all("[data-transport]")) {
    button.ariaPressed = button.dataset.transport === transport;
    button.disabled = !texts[button.dataset.transport];
  }
  fill($("configuration"), colored(texts[transport].trimEnd()));
  fill($("configuration-file"), "It goes in ", h("code", file), ". Or run this in the project’s folder:");
  fill($("connect-command"), connectCommand(id));
  $("stdio-note").hidden = transport !== "stdio";
}

const loadClients = coalesced(async () => {
  clients = await api("connections");
  $("copy-configuration").disabled = state.connection !== "connected";
  if (!$("client").length) fill($("client"), clients.map((each) => h("option", { value: each.id }, each.title)));
  showConfiguration();
}, (error) => {
  clients = [];
  $("copy-configuration").disabled = true;
  fill($("configuration"), error.message);
  for (const id of ["configuration-file", "connect-command"]) fill($(id));
});

function showFacts([project, address, isOn]) {
  const endpoint = (route) => [h("code", address + route), !isOn && h("span.chip", "off")];
  const facts = {
    Project: project.projectName,
    Folder: h("code", breakable(project.projectPath)),
    Engine: `${ENGINES[project.engine] ?? project.engine} ${project.engineVersion ?? ""}`,
    "Open scene": project.openScene ? h("code", breakable(project.openScene)) : "None",
    "Working on": project.mode === "linked" ? "The open editor, through the link" : "The project’s files",
    HTTP: endpoint("/mcp"),
    SSE: endpoint("/sse"),
    "JSON-RPC": endpoint("/rpc"),
    Health: h("code", `${address}/health`),
  };
  fill($("facts"), Object.entries(facts).map(([name, value]) => [h("dt", name), h("dd", value)]));
}

$("client").onchange = showConfiguration;
$("copy-configuration").onclick = () => copy($("configuration").textContent);
for (const button of all("[data-copy]")) button.onclick = () => copy(copyable()[button.dataset.copy]);
for (const button of all("[data-transport]")) {
  button.onclick = () => {
    transport = button.dataset.transport;
    showConfiguration();
  };
}

watch(({ project, address, settings }) => !!project && [{ ...project, running: null }, address, settings.endpoints], showFacts);
watch(({ page, address, connection }) => page === "setup" && !!address && connection, () => {
  for (const element of all("[data-show]")) element.textContent = copyable()[element.dataset.show];
  loadClients();
});
