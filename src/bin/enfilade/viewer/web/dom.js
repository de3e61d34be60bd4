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

/** Fills a `select`, and gives a function that moves its choice along the list. */
export function fillSelect(select, values, chosen, describe, onChoice) {
  select.replaceChildren(...values.map((value) => element("option", {}, describe(value))));
  select.selectedIndex = values.indexOf(chosen);
  select.onchange = () => onChoice(values[select.selectedIndex]);
  return (places, { wraps }) => {
    const index = wraps
      ? (select.selectedIndex + places) % values.length
      : select.selectedIndex + places;
    if (index in values) {
      select.selectedIndex = index;
      select.onchange();
    }
  };
}

export const grouped = (count) => count.toLocaleString("en");

/** Covers the page with a message. */
export function showMessage(text) {
  Object.assign(byId("message"), { textContent: text, hidden: false });
}
