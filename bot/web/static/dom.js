// Builds the page. Strings become text nodes, so what users write is never read as markup.
import { words } from "./words.js";

export const $ = (id) => document.getElementById(id);

/** `h("p.note", { lang: "fr", onclick }, "text", child)`. False and null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `static/icons.svg#${name}`);
  svg.setAttribute("aria-hidden", "true");
  return fill(svg, use);
}

export function iconButton(name, onclick, label = words[name]) {
  return h("button.icon", { type: "button", title: label, "aria-label": label, onclick }, icon(name));
}

export function button(label, onclick, look = "") {
  return h(`button.button${look}`, { type: "button", onclick }, label);
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(selector, { onsubmit }, children);
}

/** Enter submits and Shift+Enter breaks the line. An input method's Enter only picks its word. */
export function submitOnEnter(event) {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
}

/** For browsers that cannot yet size a field by its content in CSS. */
export function fitHeight(field) {
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight}px`;
}

/** Where an arrow key, Home or End leads among `count` things. Undefined for other keys. */
export function stepped(event, at, count) {
  const next = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: count - 1 }[event.key];
  if (next === undefined || event.shiftKey || event.altKey) return undefined;
  event.preventDefault();
  return Math.min(Math.max(next, 0), count - 1);
}

/** One stop for the Tab key, with the arrows moving inside. */
export function toolbar(label, buttons) {
  const choose = (chosen) => buttons.forEach((each) => (each.tabIndex = each === chosen ? 0 : -1));
  const onkeydown = (event) => buttons[stepped(event, buttons.indexOf(event.target), buttons.length)]?.focus();
  const onfocusin = (event) => choose(event.target);
  choose(buttons[0]);
  return h("div.tools", { role: "toolbar", "aria-label": label, onkeydown, onfocusin }, buttons);
}
