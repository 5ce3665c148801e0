// What appears above the chat, and what only screen readers hear.
import { button, h, iconButton } from "./dom.js";
import { words } from "./words.js";

const TOAST_MILLISECONDS = 5000;
const SLOW_MILLISECONDS = 2500;
let toastTimer;

/** A dialog has its own live regions, since the page behind it is inert. */
const region = (name) => (document.querySelector("dialog[open]") ?? document.body).querySelector(`:scope > .${name}`);

export function toast(text) {
  const place = region("toast");
  place.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (place.textContent = ""), TOAST_MILLISECONDS + 30 * text.length);
}

/** Waits for `work`, and says why if it takes long: a model is compiled at its first use. */
export function patiently(work) {
  const timer = setTimeout(() => toast(words.loadingHelp), SLOW_MILLISECONDS);
  return work.finally(() => clearTimeout(timer));
}

export function speak(text, language = null) {
  region("spoken").replaceChildren(h("p", { lang: language }, text));
}

export function openDialog(title, ...content) {
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onmousedown: (event) => event.target === dialog && dialog.close(),
    },
    h("header", {}, h("h2", {}, title), iconButton("close", () => dialog.close())),
    h("div.content", {}, content),
    h("div.toast", { role: "status" }),
    h("div.spoken.unseen", { "aria-live": "polite" }),
  );
  region("toast").textContent = "";
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmErasing(title, question) {
  const answers = [
    button(words.cancel, () => dialog.close()),
    button(words.erase, () => dialog.close("yes"), ".danger"),
  ];
  const dialog = openDialog(title, h("p", {}, question), h("div.row", {}, answers));
  dialog.classList.add("narrow");
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
