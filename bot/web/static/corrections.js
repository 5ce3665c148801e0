// Past corrections, and the question whether the model may learn from them.
import { button, h } from "./dom.js";
import { openDialog, toast } from "./overlays.js";
import { pagedList } from "./paged.js";
import { call } from "./server.js";
import { words } from "./words.js";

const consent = (given) => call("PUT", "consent", { given });

/** The question, the first time that it is wanted; then null. No answer counts as a no. */
export async function consentQuestion(done) {
  if ((await call("GET", "consent")).asked) return null;
  await consent(false);
  const answers = [button(words.no, done), button(words.yes, () => consent(true).then(done), ".primary")];
  return h("div.question", { role: "status" }, h("p.note", {}, words.consentQuestion), h("div.row", {}, answers));
}

export async function openCorrections(redrawThread) {
  const { given } = await call("GET", "consent");
  const box = h("input", { type: "checkbox", checked: given, onchange: () => consent(box.checked) });
  const [list, reload] = pagedList("corrections", row, words.noCorrections);

  function row({ id, source, text }) {
    const texts = h("div", {}, h("small", { dir: "auto" }, source), h("p.text", { dir: "auto" }, text));
    return [texts, button(words.undo, () => undo(id))];
  }

  async function undo(id) {
    await call("DELETE", `corrections/${id}`);
    await Promise.all([reload(), redrawThread()]);
    toast(words.undone);
    dialog.querySelector("button").focus();
  }

  const dialog = openDialog(words.corrections, h("label.check", {}, box, words.consent), list);
}
