// Making elements. Text only ever becomes text nodes, and the page's policy forbids parsing HTML.

export const $ = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** `h("p.a.b", {title}, ...children)`. An attribute or child that is null, undefined or false is left out. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** Show an element with this text, or hide it if there is none. */
export function say(element, text) {
  if (element.textContent !== (text || "")) element.textContent = text || "";
  element.hidden = !text;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.classList.add("icon", `is-${name}`);
  svg.ariaHidden = "true";
  use.setAttribute("href", `/static/icons.svg#${name}`);
  return fill(svg, use);
}

/** A path that wraps after its slashes. */
export const breakable = (path) => path.split(/(?<=[/\\])/).map((part) => [part, h("wbr")]);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const fileName = (path) => path.split("/").at(-1);
export const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString([], { hourCycle: "h23" });

let toastTimer;

export function toast(text, isProblem = false) {
  $("toast").textContent = text;
  $("toast").className = isProblem ? "shown is-problem" : "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").classList.remove("shown"), isProblem ? 10000 : 2500);
}

export const complain = (error) => toast(error.message, true);
export const copy = (text) => navigator.clipboard.writeText(text).then(() => toast("Copied"), complain);

/** Where a key moves in a list, or undefined if it does not. */
export function moved(key, at, count, page = 10) {
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + page, PageUp: at - page, Home: 0, End: count }[key];
  return to === undefined || !count ? undefined : Math.max(0, Math.min(to, count - 1));
}

/** Returns what shows a panel, by its id. */
export function tabs(list, onShow) {
  const buttons = all("[role=tab]", list);
  const ids = buttons.map((button) => button.getAttribute("aria-controls"));
  function show(wanted) {
    const shown = ids.includes(wanted) ? wanted : ids[0];
    ids.forEach((id, at) => {
      buttons[at].ariaSelected = id === shown;
      buttons[at].tabIndex = id === shown ? 0 : -1;
      $(id).hidden = id !== shown;
    });
    onShow(shown);
  }
  buttons.forEach((button, at) => {
    button.onclick = () => show(ids[at]);
    button.onkeydown = ({ key }) => {
      const next = buttons.at({ ArrowRight: (at + 1) % ids.length, ArrowLeft: at - 1, Home: 0, End: -1 }[key] ?? at);
      if (next === button) return;
      next.click();
      next.focus();
    };
  });
  return show;
}

/** Choosing one of a list's options by mouse or keys. Returns what marks an option as the chosen one. */
export function listbox(list, onChoose) {
  function choose(option) {
    option.scrollIntoView({ block: "nearest" });
    onChoose(option.dataset.id);
  }
  list.onclick = ({ target }) => target.closest("[role=option]") && choose(target.closest("[role=option]"));
  list.onkeydown = (event) => {
    const options = all("[role=option]:not([hidden])", list);
    const to = moved(event.key, options.findIndex((each) => each.ariaSelected === "true"), options.length);
    if (to === undefined) return;
    event.preventDefault();
    choose(options[to]);
  };
  return (id) => {
    for (const option of all("[aria-selected=true]", list)) option.ariaSelected = false;
    const option = list.querySelector(`[data-id="${id}"]`);
    if (option) option.ariaSelected = true;
    list.setAttribute("aria-activedescendant", option?.id ?? "");
  };
}
