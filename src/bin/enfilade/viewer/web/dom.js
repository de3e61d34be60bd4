// The document. Text goes in only as text nodes, so that no name can become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Fills a `dl` with pairs of a term and its text. */
export function fillList(list, pairs) {
  const items = pairs.flatMap(([term, text]) => [element("dt", {}, term), element("dd", {}, text)]);
  list.replaceChildren(...items);
}

/** A screen reader speaks a live region each time that it is set, even to the same text. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** A `select` of values. */
export class Menu {
  constructor(select, values, initial, describe, onChoice = () => {}) {
    Object.assign(this, { select, values, initial });
    select.replaceChildren(...values.map((value) => element("option", {}, describe(value))));
    select.selectedIndex = values.indexOf(initial);
    select.onchange = () => onChoice(this.value);
  }

  get value() {
    return this.values[this.select.selectedIndex] ?? this.initial;
  }

  get isChanged() {
    return this.value !== this.initial;
  }

  /** Does nothing unless it has the value. */
  choose(value) {
    if (!this.values.includes(value)) return;
    this.select.selectedIndex = this.values.indexOf(value);
    this.select.onchange();
  }

  reset() {
    this.choose(this.initial);
  }

  /** Moves its choice along the list. */
  move(places, { wraps }) {
    const index = this.select.selectedIndex + places;
    this.choose(this.values[wraps ? index % this.values.length : index]);
  }
}

export const grouped = (count) => count.toLocaleString("en");

/** Covers the page with a message. */
export function showMessage(text) {
  Object.assign(byId("message"), { textContent: text, hidden: false });
}
