// Terms to translate the user's way.
import { button, form, h, iconButton } from "./dom.js";
import { openDialog, toast } from "./overlays.js";
import { pagedList } from "./paged.js";
import { call, send } from "./server.js";
import { words } from "./words.js";

function field(label, required) {
  return h("input", { "aria-label": label, placeholder: label, required, dir: "auto", autocapitalize: "none" });
}

async function exportFile() {
  const href = URL.createObjectURL(await (await send("GET", "glossary/csv")).blob());
  h("a", { href, download: "glossary.csv" }).click();
  URL.revokeObjectURL(href);
}

export function openGlossary() {
  const [source, target] = [field(words.term, true), field(words.termTranslation, false)];
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt", hidden: true, onchange: importFile });
  const [list, reload] = pagedList("glossary", row, words.noTerms);

  function row(term) {
    const translation = term.target ? h("span", {}, term.target) : h("span.note", {}, words.untranslated);
    const text = h("p", {}, h("b", {}, term.source), h("span.note", {}, " → "), translation);
    return [text, iconButton("remove", () => remove(term), words.removeTerm(term.source))];
  }

  async function add() {
    await call("POST", "glossary", { source: source.value, target: target.value });
    toast(words.added(source.value));
    source.form.reset();
    source.focus();
    await reload();
  }

  async function remove(term) {
    await call("DELETE", "glossary", { source: term.source });
    await reload();
    source.focus();
  }

  async function importFile() {
    const count = await call("POST", "glossary/csv", file.files[0]).finally(() => (file.value = ""));
    toast(words.imported(count));
    await reload();
  }

  const files = [button(words.import, () => file.click()), button(words.export, exportFile), file];
  openDialog(
    words.glossary,
    h("p.note", {}, words.glossaryHelp),
    form("form.term-form", add, source, target, h("button.button.primary", {}, words.add)),
    h("div.row.heading", {}, h("h3", {}, words.terms), files),
    list,
  );
}
