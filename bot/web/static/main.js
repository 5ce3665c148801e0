// Starts the page.
import { startComposer, submit } from "./composer.js";
import { openCorrections } from "./corrections.js";
import { $, button, fill, form, h, iconButton } from "./dom.js";
import { openGlossary } from "./glossary.js";
import { toast } from "./overlays.js";
import { startPhotos } from "./photos.js";
import { Failure, rememberKey } from "./server.js";
import { loadSettings, settings } from "./switches.js";
import { drawThread, eraseHistory } from "./thread.js";
import { locale, words } from "./words.js";

const EXAMPLES = [
  ["en", "Can you call me tomorrow morning?"],
  ["fr", "On se retrouve devant la gare à midi."],
  ["en", "I bought a small red car."],
];

function welcome(title, text, ...more) {
  const logo = h("img", { src: "static/logo.svg", alt: "", width: 64, height: 64 });
  fill($("welcome"), logo, h("h2", {}, title), h("p", {}, text), more);
}

function askForKey() {
  const key = h("input", { type: "password", "aria-label": words.key, autocomplete: "current-password", required: true });
  const enter = async () => {
    rememberKey(key.value.trim());
    if (!(await start())) toast(words.wrongKey);
  };
  welcome(words.key, words.keyHelp, form("form.row", enter, key, h("button.button.primary", {}, words.open)));
  key.focus();
}

async function start() {
  welcome(words.loading, words.loadingHelp);
  try {
    await loadSettings();
    await drawThread();
  } catch (error) {
    if (error.status === 401) askForKey();
    else welcome(words.cannotStart, error.message, button(words.retry, start));
    return false;
  }
  const examples = EXAMPLES.filter(([language]) => settings.languages.includes(language)).map(([lang, text]) =>
    h("button.example", { lang, onclick: () => submit(text) }, text),
  );
  welcome(words.welcome, words.welcomeHelp, h("div.examples", {}, examples));
  fill(
    $("menu"),
    iconButton("glossary", openGlossary),
    iconButton("corrections", () => openCorrections(drawThread)),
    iconButton("remove", eraseHistory, words.eraseHistory),
  );
  startComposer();
  startPhotos();
  return true;
}

document.documentElement.lang = locale;
addEventListener("unhandledrejection", (event) => {
  toast(event.reason.message);
  if (event.reason instanceof Failure) event.preventDefault();
});
start();
