// Lights up the source words that a translated word came from. Offsets count code points, as Python does.
import { fill, h, stepped } from "./dom.js";
import { speak } from "./overlays.js";
import { words } from "./words.js";

let putOut = () => {};

document.addEventListener("pointerdown", (event) => event.target.closest(".word") || putOut());

/** `text` with each of the ordered `ranges` passed through `wrap`. */
function wrapped(text, ranges, wrap) {
  const characters = [...text];
  let done = 0;
  const parts = ranges.flatMap((range) => {
    const gap = characters.slice(done, range.start).join("");
    done = range.end;
    return [gap, wrap(characters.slice(range.start, range.end).join(""), range)];
  });
  return [...parts, characters.slice(done).join("")];
}

function light(word, link, source) {
  putOut();
  const text = source.textContent;
  const marks = wrapped(text, link.sources, (part, { strength }) => {
    const mark = h("mark", {}, part);
    mark.style.setProperty("--strength", strength);
    return mark;
  });
  fill(source, marks);
  word.classList.add("lit");
  putOut = () => {
    word.classList.remove("lit");
    source.textContent = text;
    putOut = () => {};
  };
}

/** A paragraph whose words answer to a mouse, a finger and the arrow keys. */
export function linkedText({ text, language, links }, source) {
  const spans = [];
  const parts = wrapped(text, links, (part, link) => {
    const show = () => light(word, link, source);
    const onpointerleave = (event) => event.pointerType === "mouse" && putOut();
    const word = h("span.word", { onpointerenter: show, onclick: show, onpointerleave }, part);
    spans.push(word);
    return word;
  });
  const paragraph = h("p.text", { lang: language, dir: "auto" }, parts);
  if (!links.length) return paragraph;
  const onkeydown = (event) => {
    const at = stepped(event, spans.findIndex((word) => word.classList.contains("lit")), spans.length);
    if (at === undefined) return;
    light(spans[at], links[at], source);
    const origins = [...source.querySelectorAll("mark")].map((mark) => mark.textContent);
    speak(words.comesFrom(spans[at].textContent, origins.join(", ")));
  };
  const label = { role: "group", "aria-label": words.explore };
  return h("div.linked", { ...label, tabindex: 0, onkeydown, onblur: () => putOut() }, paragraph);
}
