// Calls to the server.
import { locale, words } from "./words.js";

const KEY = "tandem-access-key";

/** An error whose message is fit to show. */
export class Failure extends Error {}

export const rememberKey = (key) => localStorage.setItem(KEY, key);

/** `body` is a file, or a value to send as JSON. */
export async function send(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = {
    "Accept-Language": locale,
    "Content-Type": isJson ? "application/json" : "application/octet-stream",
    "X-Access-Key": encodeURIComponent(localStorage.getItem(KEY) ?? ""),
  };
  const response = await fetch(`chat/${path}`, { method, headers, body: isJson ? JSON.stringify(body) : body })
    .catch(() => Promise.reject(new Failure(words.offline)));
  if (response.ok) return response;
  const { error = words.offline, refusal } = await response.json().catch(() => ({}));
  // Some of the bot's explanations name Telegram commands, so the window has its own.
  throw Object.assign(new Failure(words.refusals[refusal] ?? error), { status: response.status, refusal });
}

export const call = async (...request) => (await send(...request)).json();
