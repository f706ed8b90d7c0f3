// Who works on the project, what each may do, and why.

import { $, all, clock, counted, fill, h, say } from "./dom.js";
import { watch } from "./state.js";

const PERMISSIONS = { allowEdits: "Edits", allowCommands: "Commands", projectTools: "Project tools" };
const WAYS = { http: "HTTP", stdio: "stdio" };

const onOrOff = ({ isOn }) => (isOn ? "on" : "off");

export const agentName = ({ client, transport }) => [client || "unnamed", WAYS[transport]].filter(Boolean).join(" · ");

function permission(given) {
  const why = { flag: h("code", given.flag), setting: "your setting", edits: "as edits are" }[given.by];
  return h("td", h("span", given.isOn ? "Allowed" : "Off"), h("small", why));
}

function row(agent) {
  const { transport, isThisServer, process, permissions, requests, lastTime } = agent;
  const place = transport === "call" ? "from a shell" : isThisServer ? "on this server" : `on its own server, process ${process}`;
  return h("tr",
    h("th", { scope: "row" }, transport === "server" ? "No client yet" : agentName(agent), h("small", place)),
    Object.keys(PERMISSIONS).map((key) => permission(permissions[key])),
    h("td", String(requests), lastTime && h("small", `last at ${clock(lastTime)}`)));
}

watch(({ agents }) => agents ?? false, (agents) => {
  say($("agent-count"), agents.length && String(agents.length));
  fill($("agents"), !agents.length
    ? h("div.empty", h("strong", "No agents yet"), h("span", "Each client of this project appears here, with what it may do."))
    : h("table", h("thead", h("tr", ["Agent", ...Object.values(PERMISSIONS), "Requests"].map((title) => h("th", title)))), h("tbody", agents.map(row))));
});

/** Where a switch does not tell all: in a few words, and in full. */
function exception(key, { permissions, storedPermissions, agents }) {
  const [here, stored] = [permissions[key], storedPermissions[key]];
  if (here.isOn !== stored.isOn) {
    const cause = here.flag ?? permissions.allowEdits.flag;
    return ["This server only", `It is ${onOrOff(here)} for this server, which was started with ${cause}. For other agents it is ${onOrOff(stored)}, unless they have a flag.`];
  }
  const others = agents.filter((each) => each.transport !== "call" && each.permissions[key].isOn !== here.isOn);
  const who = `for ${counted(others.length, "agent")}`;
  return others.length ? [`${here.isOn ? "Off" : "On"} ${who}`, `It is ${onOrOff(others[0].permissions[key])} ${who} whose own flag overrules this switch.`] : [];
}

for (const element of all("[data-flag]")) {
  watch((state) => !!state.permissions && exception(element.dataset.flag, state), ([, full]) => say(element, full));
}
watch((state) => !!state.permissions && exception("allowEdits", state), ([brief, full = ""]) => {
  say($("edits-note"), brief);
  $("edits-note").title = full;
});
$("edits-note").onclick = () => {
  for (const tab of ["scene", "agents"]) document.querySelector(`[aria-controls=${tab}]`).click();
};
