// One translation, and what can be done with it.
import { showComparison, showHeatmaps, showOverlay } from "./attention.js";
import { consentQuestion } from "./corrections.js";
import { $, button, fill, fitHeight, form, h, iconButton, submitOnEnter, toolbar } from "./dom.js";
import { linkedText } from "./links.js";
import { confirmErasing, speak, toast } from "./overlays.js";
import { call } from "./server.js";
import { languageName, words } from "./words.js";

export const isCaption = (translation) => translation.source_language === "photo";

/** `source` is the element that shows what was translated. */
export function translationBubble(translation, source) {
  const path = `messages/${translation.id}`;
  const [caption, body, panel] = [h("p.caption"), h("div"), h("div.panel")];
  const tools = {
    copy: iconButton("copy", () => copy(body)),
    up: iconButton("up", () => judge("rating", { rating: "up" })),
    down: iconButton("down", () => judge("rating", { rating: "down" })),
    correct: iconButton("correct", edit),
    alternatives: iconButton("alternatives", toggleAlternatives),
    heatmap: iconButton("heatmap", () => showHeatmaps(path)),
    compare: iconButton("compare", () => showComparison(path, translation)),
    remove: iconButton("remove", remove),
  };
  if (isCaption(translation)) {
    delete tools.alternatives;
    delete tools.compare;
    tools.heatmap = iconButton("heatmap", () => showOverlay(translation.id, source.firstChild.file));
  }
  const bubble = h("div.bubble.received", {}, caption, body, toolbar(words.actions, Object.values(tools)), panel);

  function draw() {
    const { source_language: from, language: to, model, corrected, rating } = translation;
    const origin = corrected ? h("span.corrected", {}, words.corrected) : h("span", {}, model);
    fill(caption, h("span", {}, isCaption(translation) ? words.guess(languageName(to)) : `${languageName(from)} → ${languageName(to)}`), origin);
    fill(body, linkedText(translation, source));
    for (const kind of ["up", "down"]) tools[kind].setAttribute("aria-pressed", rating === kind);
    showPanel();
  }

  function showPanel(...content) {
    fill(panel, content);
    tools.alternatives?.setAttribute("aria-expanded", Boolean(panel.querySelector("ul")));
    if (panel.firstChild) panel.scrollIntoView({ block: "nearest" });
  }

  async function judge(kind, judgement) {
    translation = await call("PUT", `${path}/${kind}`, judgement);
    draw();
    tools[judgement.rating ?? "correct"].focus();
    const question = await consentQuestion(() => {
      showPanel();
      tools.correct.focus();
    });
    if (question) showPanel(question);
  }

  async function correct(text) {
    if (text && text !== translation.text) {
      await judge("correction", { text });
      toast(isCaption(translation) ? words.photoFixed : words.fixed);
    } else {
      draw();
      tools.correct.focus();
    }
  }

  function edit() {
    const cancel = () => correct(null);
    const onkeydown = (event) => (event.key === "Escape" ? cancel() : submitOnEnter(event));
    const oninput = () => fitHeight(field);
    const label = { "aria-label": words.betterText, lang: translation.language, dir: "auto" };
    const field = h("textarea", { ...label, rows: 1, onkeydown, oninput });
    const buttons = h("div.row", {}, button(words.cancel, cancel), h("button.button.primary", {}, words.save));
    field.value = translation.text;
    fill(body, form("form.editor", () => correct(field.value.trim()), field, buttons));
    fitHeight(field);
    field.focus();
  }

  async function toggleAlternatives() {
    if (panel.querySelector("ul")) return showPanel();
    const rows = (await call("GET", `${path}/alternatives`)).map(({ text, formality }) => {
      const note = formality && h("small", {}, words[formality]);
      const shown = h("p.text", { lang: translation.language, dir: "auto" }, text);
      return h("li", {}, h("div", {}, shown, note), button(words.use, () => correct(text)));
    });
    showPanel(h("p.caption", {}, words.otherWays), h("ul.list", {}, rows));
  }

  async function remove() {
    if (!(await confirmErasing(words.remove, words.removeHelp))) return;
    await call("DELETE", path);
    const article = bubble.parentElement;
    (article.querySelectorAll(".received").length > 1 ? bubble : article).remove();
    speak(words.erased);
    $("text").focus();
  }

  draw();
  return bubble;
}

async function copy(element) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(element.querySelector("textarea")?.value ?? element.textContent);
  } else {
    // Browsers keep the clipboard from pages on plain HTTP, as on a home network.
    getSelection().selectAllChildren(element);
    document.execCommand("copy");
    getSelection().removeAllRanges();
  }
  toast(words.copied);
}
