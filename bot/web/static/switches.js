// The chat's settings: direction, tu or vous, model and languages.
import { $, fill, h, iconButton } from "./dom.js";
import { openDialog, patiently } from "./overlays.js";
import { call } from "./server.js";
import { languageName, words } from "./words.js";

export let settings;
let changing = Promise.resolve();

/** Resolves once the server has every change made so far. */
export const settled = () => changing;

export async function loadSettings() {
  settings = await call("GET", "settings");
  draw();
}

function change(name, value) {
  const changed = changing.then(async () => {
    try {
      settings = await patiently(call("PUT", `settings/${name}`, { value }));
    } finally {
      draw();
    }
  });
  changing = changed.catch(() => {});
  return changed;
}

function draw() {
  const { languages, installed, models } = settings;
  const focused = $("switches").contains(document.activeElement) && document.activeElement.name;
  $("pair").textContent = languages.map(languageName).join(languages.length === 2 ? " ⇄ " : " · ");
  const directions = languages.map((code) => [code, `→ ${code.toUpperCase()}`, words.into(languageName(code))]);
  fill(
    $("switches"),
    installed.length > 2 && iconButton("languages", chooseLanguages),
    radios("target", [["", words.auto, words.autoHelp], ...directions]),
    settings.has_formality && radios("formality", [["informal", "tu", words.informal], ["formal", "vous", words.formal]]),
    radios("model", models.map((name) => [name, name, words.modelHelp(name)])),
  );
  if (focused) $("switches").querySelector(`[name=${focused}]:checked`)?.focus();
}

function radios(name, options) {
  const choices = options.map(([value, text, help]) => {
    const checked = value === (settings[name] ?? "");
    const onchange = () => change(name, value);
    const input = h("input", { type: "radio", name, checked, "aria-label": help, onchange });
    return h("label", { title: help }, input, h("span", { "aria-hidden": "true" }, text));
  });
  return h("div.switch", { role: "radiogroup", "aria-label": words[name] }, choices);
}

function chooseLanguages() {
  const choices = settings.installed.map((code) => {
    const onchange = () => change("language", code).finally(() => (box.checked = settings.languages.includes(code)));
    const box = h("input", { type: "checkbox", checked: settings.languages.includes(code), onchange });
    return h("li", {}, h("label.check", {}, box, languageName(code)));
  });
  openDialog(words.languages, h("p.note", {}, words.languagesHelp), h("ul.list", {}, choices)).classList.add("narrow");
}
