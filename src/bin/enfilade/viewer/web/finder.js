// Finds entities, in the whole recording, by outcome, name, kind or id.

import { byId, element, grouped } from "./dom.js";
import { idOf, kindOf, nameOf } from "./keys.js";

/** How many matches are listed at a time. */
const MATCHES_AT_ONCE = 50;

/** An id must be whole, or `1v1` would find `11v1` too. */
function matches({ key, outcome, names }, words) {
  const text = `${kindOf(key.table)} ${outcome ?? ""} ${names}`.toLowerCase();
  return words.every((word) => word === idOf(key) || word === `${key.slot}` || text.includes(word));
}

export class Finder {
  constructor({ recording, selection, playback }) {
    Object.assign(this, { recording, selection, playback });
    byId("query").oninput = () => this.search();
    byId("query").onkeydown = ({ key, target }) => {
      if (key === "Enter") this.searching?.then(() => byId("matches").firstChild?.click());
      if (key === "Enter" || key === "Escape") target.blur();
    };
    byId("more-matches").onclick = () => this.listMore();
  }

  search() {
    const query = byId("query").value;
    const words = query.toLowerCase().match(/\S+/g) ?? [];
    this.show([], words.length > 0 ? "Searching…" : "");
    if (words.length === 0) return;
    const { lives, entityTables } = this.recording;
    this.searching = Promise.all(entityTables.map((name) => lives.of(name))).then((indices) => {
      if (byId("query").value !== query) return;
      const all = indices.flatMap((index) => [...index.values()]);
      const found = all.filter((life) => matches(life, words)).sort((a, b) => a.last - b.last);
      this.show(found, `${grouped(found.length)} found`);
    });
  }

  show(found, status) {
    this.found = found;
    byId("found").textContent = status;
    byId("matches").replaceChildren();
    this.listMore();
  }

  listMore() {
    const list = byId("matches");
    const next = this.found.slice(list.children.length, list.children.length + MATCHES_AT_ONCE);
    list.append(...next.map((life) => this.buttonFor(life)));
    byId("more-matches").hidden = list.children.length === this.found.length;
  }

  buttonFor({ key, outcome, names }) {
    const { selection, playback } = this;
    const onclick = () => {
      selection.select(key);
      selection.jump((life) => (outcome ? life.endTick : Math.max(life.first, playback.tick)));
    };
    const parts = [nameOf(key), outcome ?? "", names].map((text) => element("span", {}, text));
    return element("button", { type: "button", title: names, onclick }, ...parts);
  }
}
