// A closer look at a translation: its heatmaps, and the models side by side.
import { fill, h } from "./dom.js";
import { linkedText } from "./links.js";
import { openDialog, patiently, toast } from "./overlays.js";
import { call } from "./server.js";
import { words } from "./words.js";

function figures(pictures) {
  return pictures.map(({ url, sentence, sentences }) => {
    const caption = sentences > 1 && h("figcaption", {}, words.sentenceOf(sentence, sentences));
    return h("figure", {}, h("img.heatmap", { src: url, alt: words.heatmapAlt }), caption);
  });
}

/** Opens at once, since a model may have to load first. */
async function openWith(title, answer, draw) {
  const place = h("div", {}, h("p.note", {}, words.working));
  const dialog = openDialog(title, place);
  try {
    fill(place, draw(await answer, dialog));
  } catch (error) {
    fill(place, h("p", { role: "alert" }, error.message));
  }
}

export function showHeatmaps(path) {
  const draw = (pictures) => [h("p.note", {}, words.heatmapHelp), figures(pictures)];
  openWith(words.heatmap, call("GET", `${path}/heatmaps`), draw);
}

/** The server has not kept the photo, so it is sent again. */
export function showOverlay(id, file) {
  if (!file) return toast(words.overlayGone);
  const draw = ({ url }) => [h("p.note", {}, words.overlayHelp), h("img.overlay", { src: url, alt: words.overlayAlt })];
  openWith(words.heatmap, call("POST", `photos/${id}/overlay`, file), draw);
}

export function showComparison(path, translation) {
  const source = h("p.text", { lang: translation.source_language, dir: "auto" }, translation.source);
  const column = (each) =>
    h("section", {}, h("h3", {}, each.model), linkedText(each, source), figures(each.pictures));
  openWith(words.compare, patiently(call("GET", `${path}/comparison`)), (translations, dialog) => {
    dialog.classList.add("wide");
    return [h("div.bubble.sent", {}, source), h("div.columns", {}, translations.map(column))];
  });
}
