// Talking to the server.

// Kept out of the address, where a screenshot or a bookmark would pass it on.
const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.token = given;
  history.replaceState(null, "", `/${location.hash}`);
}

export class Refusal extends Error {}

export async function api(name, body = {}, signal = undefined) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${encodeURIComponent(localStorage.token)}` };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const answer = await response.json().catch(() => ({ error: `The server failed with status ${response.status}.` }));
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

export const tool = (name, args = {}) => api("call", { name, arguments: args });

export function follow(address) {
  location.replace(`${address}/?token=${encodeURIComponent(localStorage.token)}${location.hash}`);
}

/** One run at a time. However often it is asked for meanwhile, it runs once more afterwards. */
export function coalesced(work, onError) {
  let running, again;
  async function run() {
    while (again) {
      again = false;
      await work().catch(onError);
    }
    running = null;
  }
  return () => {
    again = true;
    return (running ??= run());
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
