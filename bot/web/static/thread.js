// The messages so far: each text that was sent, with its translations under it.
import { isCaption, translationBubble } from "./bubble.js";
import { $, h } from "./dom.js";
import { confirmErasing, speak } from "./overlays.js";
import { call } from "./server.js";
import { words } from "./words.js";

const [thread, scroller] = [$("thread"), $("scroller")];
let oldest;

/** `text` can also be a picture. */
function newExchange(text, lang = null) {
  const sent = h("div.bubble.sent", {}, h("span.unseen", {}, words.youWrote), h("p.text", { lang, dir: "auto" }, text));
  return h("article.exchange", {}, sent);
}

const bubbleIn = (article, translation) => translationBubble(translation, article.querySelector(".sent .text"));

/** Show a text at once, then the translations that `ask` brings, or why there are none. */
export async function exchange(text, ask) {
  const article = newExchange(text);
  const waiting = h("div.bubble.waiting", { "aria-hidden": "true" }, h("i"), h("i"), h("i"));
  article.append(waiting);
  thread.append(article);
  scroller.scrollTop = scroller.scrollHeight;
  try {
    const translations = await ask();
    waiting.replaceWith(...translations.map((translation) => bubbleIn(article, translation)));
    if (!isCaption(translations[0])) article.querySelector(".sent .text").lang = translations[0].source_language;
    speak(translations.map((each) => each.text).join("\n"), translations[0].language);
  } catch (error) {
    if (!error.refusal) {
      article.remove();
      throw error;
    }
    waiting.replaceWith(h("p.bubble.notice", {}, error.message));
    speak(error.message);
  }
  scroller.scrollTop = scroller.scrollHeight;
}

async function loadOlder() {
  $("older").disabled = true;
  const page = await call("GET", oldest ? `messages?before=${oldest}` : "messages").finally(
    () => ($("older").disabled = false),
  );
  const below = scroller.scrollHeight - scroller.scrollTop;
  for (const translation of page.translations) {
    if (thread.firstChild?.dataset.message !== String(translation.message)) {
      thread.prepend(isCaption(translation) ? newExchange(words.photoGone) : newExchange(translation.source, translation.source_language));
      thread.firstChild.dataset.message = translation.message;
    }
    thread.firstChild.firstChild.after(bubbleIn(thread.firstChild, translation));
    oldest = translation.id;
  }
  $("older").hidden = !page.has_older;
  scroller.scrollTop = scroller.scrollHeight - below;
}

export async function drawThread() {
  oldest = undefined;
  thread.replaceChildren();
  $("older").textContent = words.older;
  $("older").onclick = loadOlder;
  await loadOlder();
  requestAnimationFrame(() => (scroller.scrollTop = scroller.scrollHeight));
}

export async function eraseHistory() {
  if (!(await confirmErasing(words.eraseHistory, words.eraseHistoryHelp))) return;
  await call("DELETE", "messages");
  await drawThread();
  speak(words.erased);
}
