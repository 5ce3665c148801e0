// Photos that are dropped, pasted or chosen. Only this page keeps them, until it is closed.
import { $, h, iconButton } from "./dom.js";
import { patiently, toast } from "./overlays.js";
import { call, Failure } from "./server.js";
import { settings, settled } from "./switches.js";
import { exchange } from "./thread.js";
import { words } from "./words.js";

async function describe(file) {
  if (file.size > settings.most_photo_bytes) throw new Failure(words.photoTooBig(settings.most_photo_bytes / 1e6));
  const picture = h("img.photo", { src: URL.createObjectURL(file), alt: words.photo });
  picture.file = file;
  await picture.decode().catch(() => {}); // So that the chat scrolls past it. The server says what is wrong.
  await exchange(picture.naturalWidth ? picture : file.name, async () => {
    await settled();
    return patiently(call("POST", "photos", file));
  });
}

async function describeAll(files) {
  for (const file of [...files]) await describe(file).catch((error) => toast(error.message));
}

export function startPhotos() {
  const chooser = h("input", { type: "file", accept: "image/jpeg,image/png,image/webp", multiple: true, hidden: true });
  chooser.addEventListener("change", () => {
    describeAll(chooser.files);
    chooser.value = "";
  });
  $("text").after(iconButton("describe", () => chooser.click()), chooser);
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer.files));
  addEventListener("paste", (event) => {
    // A word processor puts a picture of the text beside the text.
    const { types, files } = event.clipboardData;
    if (!(types.includes("text/plain") && types.includes("text/html"))) take(event, files);
  });
}

function take(event, files) {
  if (!files.length) return;
  event.preventDefault();
  if (!document.querySelector("dialog[open]")) describeAll(files);
}
