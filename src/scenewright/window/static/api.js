// Talking to the server.

// Kept out of the address, where a screenshot or a bookmark would pass it on.
let given = new URLSearchParams(location.search).get("token");
if (given) history.replaceState(null, "", `/${location.hash}`);

const token = () => encodeURIComponent(given ?? localStorage.token);

/** Tabs share the stored token, so one from an old address must not replace it. Says whether to ask again. */
export function settleToken(isGood) {
  const wasOnTrial = given !== null;
  if (wasOnTrial && isGood) localStorage.token = given;
  given = null;
  return wasOnTrial && !isGood;
}

export class Refusal extends Error {}

export async function api(name, body = {}, signal = undefined) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token()}` };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const answer = await response.json().catch(() => ({ error: `The server failed with status ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Refusal(answer.error), { status: response.status });
  return answer;
}

export const tool = (name, args = {}) => api("call", { name, arguments: args });

/** Go to the server's new address, and leave word for the tabs that are asleep. */
export function moveTo(address, server) {
  localStorage.moved = JSON.stringify({ address, server });
  location.replace(`${address}/?token=${token()}${location.hash}`);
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

/** `coalesced`, for work on the thread that agents' calls need. It never takes more than half of that thread's time. */
export function unhurried(work, onError) {
  let restUntil = 0;
  return coalesced(async () => {
    await pause(restUntil - performance.now());
    const started = performance.now();
    await work().finally(() => (restUntil = 2 * performance.now() - started));
  }, onError);
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
