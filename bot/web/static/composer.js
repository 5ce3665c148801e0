// The box to write in.
import { $, fitHeight, h, icon, submitOnEnter } from "./dom.js";
import { call, Failure } from "./server.js";
import { settings, settled } from "./switches.js";
import { exchange } from "./thread.js";
import { words } from "./words.js";

const field = $("text");

function write(text) {
  field.value = text;
  fitHeight(field);
}

/** A text that could not be sent goes back into the box. */
export async function submit(text) {
  if (matchMedia("(hover: hover)").matches) field.focus();
  try {
    const length = [...text].length;
    if (length > settings.most_characters) throw new Failure(words.tooLong(length, settings.most_characters));
    await exchange(text, async () => {
      await settled();
      return call("POST", "messages", { text });
    });
  } catch (error) {
    write(field.value ? `${text}\n${field.value}` : text);
    throw error;
  }
}

export function startComposer() {
  field.placeholder = words.placeholder;
  field.setAttribute("aria-label", words.message);
  field.addEventListener("keydown", submitOnEnter);
  field.addEventListener("input", () => fitHeight(field));
  field.after(h("button.icon.send", { title: words.send, "aria-label": words.send }, icon("send")));
  $("composer").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = field.value.trim();
    if (!text) return;
    write("");
    submit(text);
  });
  $("bottom").hidden = false;
  if (matchMedia("(hover: hover)").matches) field.focus(); // A phone's keyboard would cover the chat.
}
