// The window's own texts, in the browser's language.
import en from "./words/en.js";
import fr from "./words/fr.js";

const catalogues = { en, fr };

export const locale = navigator.languages.map((tag) => tag.split("-")[0]).find((code) => code in catalogues) ?? "en";
export const words = catalogues[locale];

const names = new Intl.DisplayNames(locale, { type: "language" });

export function languageName(code) {
  const name = names.of(code.replace("_", "-"));
  return name[0].toUpperCase() + name.slice(1);
}
