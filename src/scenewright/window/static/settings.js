// The switches and the port.

import { api, moveTo } from "./api.js";
import { $, all, complain, say, toast } from "./dom.js";
import { mayChange, state, watch } from "./state.js";

const switches = all("[data-setting]");

function confirmed() {
  const dialog = $("confirm-commands");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function change(values) {
  const answer = await api("settings", { values });
  if (answer.unsaved) toast(`Changed for this run only. ${answer.unsaved}`, true);
  return answer;
}

for (const input of switches) {
  const key = input.dataset.setting;
  input.onchange = async () => {
    const isOn = input.checked;
    if (key === "allowCommands" && isOn) {
      input.checked = false;
      if (!(await confirmed())) return;
    }
    await change({ [key]: isOn }).catch((error) => {
      input.checked = state.settings[key];
      complain(error);
    });
  };
  watch(({ settings }) => [settings[key]], ([isOn]) => (input.checked = isOn));
}

$("port-form").onsubmit = async (event) => {
  event.preventDefault();
  try {
    const { address } = await change({ port: $("port").valueAsNumber });
    say($("port-problem"), "");
    if (address === state.address) toast("Port saved");
    else moveTo(address, state.server);
  } catch (error) {
    say($("port-problem"), error.message);
  }
};

watch(() => [mayChange()], ([isAllowed]) => {
  for (const control of [...switches, ...$("port-form").elements]) control.disabled = !isAllowed;
});
watch(({ address }) => address ?? false, (address) => ($("port").value = address.split(":").at(-1)));
watch(({ endpointsAtStart }) => [endpointsAtStart], ([isOn]) => say($("at-start"), `At the next start they will be ${isOn ? "on" : "off"}.`));
watch(({ settingsProblem }) => [settingsProblem], ([problem]) => say($("settings-problem"), problem));
