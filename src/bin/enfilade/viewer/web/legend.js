// What the colours mean. An entry that is pressed is shown alone.

import { byId, element } from "./dom.js";
import { cssColour, endingColouring } from "./palette.js";

const swatch = (colour) => element("i", { style: `background: ${cssColour(colour)}` });
const legendRow = (title, items) => element("div", {}, element("h2", {}, title), ...items);

export function showLegend(recording, looks, layers) {
  const endings = ["missiles", "units"]
    .flatMap((name) => endingColouring(recording, name).entries)
    .map(([label, colour]) => element("span", {}, swatch(colour), label));
  const rows = [
    ["units", `units by ${looks.by.units.name}`, legendButtons(looks, "units")],
    ["missiles", `missiles by ${looks.by.missiles.name}`, legendButtons(looks, "missiles")],
    ["impacts", "impacts", endings],
    ["platforms", "platforms", legendButtons(looks, "platforms")],
    ["triggers", "triggers", legendButtons(looks, "triggers")],
  ];
  const shown = rows.filter(([layer, , items]) => layers.has(layer) && items.length > 0);
  byId("legend").replaceChildren(...shown.map(([, title, items]) => legendRow(title, items)));
}

/** They are kept when one is pressed, so that the focus and the scrolling stay as they are. */
function legendButtons(looks, table) {
  const { entries } = looks.by[table];
  const showPressed = () => {
    buttons.forEach((button, index) => {
      button.ariaPressed = entries[index][0] === looks.by[table].only;
    });
  };
  const buttons = entries.map(([label, colour]) => {
    const onclick = () => {
      looks.isolate(table, looks.by[table].only === label ? undefined : label);
      showPressed();
    };
    const properties = { type: "button", title: `Show only ${label}`, onclick };
    return element("button", properties, swatch(colour), label);
  });
  showPressed();
  return buttons;
}
