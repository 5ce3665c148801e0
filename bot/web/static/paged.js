// A list that comes from the server a page at a time.
import { button, fill, h } from "./dom.js";
import { call } from "./server.js";
import { words } from "./words.js";

/** `row` gives the contents of one item. Returns the element, and a function that loads it afresh. */
export function pagedList(path, row, whenEmpty) {
  const [list, foot] = [h("ul.list"), h("div")];

  async function load(query = "") {
    const { rows, next } = await call("GET", `${path}?${query}`);
    const items = rows.map((each) => h("li", {}, row(each)));
    fill(list, query && [...list.children], items);
    const more = next && button(words.showMore, () => fill(foot) && load(next));
    fill(foot, more, !list.firstChild && h("p.note", {}, whenEmpty));
  }

  load();
  return [h("div", {}, list, foot), load];
}
