// The switches of layers, the choices of colours and trails, and the legend.

import { byId, element, fillSelect } from "./dom.js";
import { cssColour, endingColouring } from "./palette.js";

/** Each layer, and the table without which it has nothing to show. */
const LAYERS = {
  ground: null,
  solids: "solids",
  units: "units",
  missiles: "missiles",
  trails: "missiles",
  impacts: "missiles",
  platforms: "platforms",
  paths: "platforms",
  vines: "vines",
  triggers: "triggers",
  observers: "observers",
  strikes: "strikes",
};
const TRAIL_SECONDS = [0.125, 0.25, 0.5, 1, 2, 4, 8];
/** Trails begin as long as they can be with about this many pieces in all. */
const TRAIL_PIECES = 150_000;
const MOST_LEGEND_ENTRIES = 12;

export class Panel {
  constructor(recording, looks) {
    Object.assign(this, { recording, looks });
    const { tables, tickRate } = recording;
    const names = Object.keys(LAYERS).filter((name) => tables[LAYERS[name]]?.isUsed ?? true);
    /** Those that are switched on. */
    this.layers = new Set(names);
    this.switches = names.map((name, index) => this.addSwitch(name, index));
    this.nextColours = { units: this.addColours("units"), missiles: this.addColours("missiles") };

    const setTrail = (seconds) => {
      this.trailTicks = Math.ceil(seconds * tickRate);
    };
    const longest = TRAIL_PIECES / recording.mostShown("missiles") / tickRate;
    const fits = (seconds) =>
      seconds <= Math.min(longest, recording.mostShown("missiles") > 500 ? 1 : 4);
    const trail = TRAIL_SECONDS.findLast(fits) ?? TRAIL_SECONDS[0];
    setTrail(trail);
    fillSelect(byId("trail"), TRAIL_SECONDS, trail, (seconds) => `${seconds} s`, setTrail);
    byId("trail").parentElement.hidden = !tables.missiles.isUsed;

    const { fog } = recording;
    const nameOf = (team) => (team < 0 ? "none" : `team ${team}`);
    fillSelect(byId("fog"), [-1, ...fog.teams], -1, nameOf, (team) => {
      fog.team = team;
    });
    byId("fog").parentElement.hidden = fog.teams.length === 0;

    // It is shut at first where it would cover the view.
    this.setOpen(!matchMedia("(max-width: 720px)").matches);
    this.showLegend();
  }

  setOpen(isOpen) {
    byId("panel").hidden = !isOpen;
    byId("toggle-panel").ariaPressed = isOpen;
  }

  showFog(team) {
    const { fog } = this.recording;
    fog.team = team;
    byId("fog").selectedIndex = fog.teams.indexOf(team) + 1;
  }

  toggle() {
    this.setOpen(byId("panel").hidden);
  }

  addSwitch(name, index) {
    const box = element("input", { type: "checkbox", name, checked: true });
    box.onchange = () => {
      this.layers[box.checked ? "add" : "delete"](name);
      this.showLegend();
    };
    byId("layers").append(
      element("label", { title: index < 10 ? `Key ${(index + 1) % 10}` : "" }, box, name),
    );
    return box;
  }

  addColours(table) {
    const select = byId(`${table}-by`);
    select.parentElement.hidden = this.looks.choices[table].length === 0;
    return fillSelect(
      select,
      this.looks.choices[table],
      this.looks.by[table].name,
      String,
      (name) => {
        this.looks.choose(table, name);
        this.showLegend();
      },
    );
  }

  showLegend() {
    const { by } = this.looks;
    const endings = ["missiles", "units"].flatMap(
      (name) => endingColouring(this.recording, name).entries,
    );
    const rows = [
      ["units", `units by ${by.units.name}`, by.units.entries],
      ["missiles", `missiles by ${by.missiles.name}`, by.missiles.entries],
      ["impacts", "impacts", endings],
      ["platforms", "platforms", by.platforms.entries],
      ["triggers", "triggers", by.triggers.entries],
    ];
    const shown = rows.filter(([layer, , entries]) => this.layers.has(layer) && entries.length > 0);
    byId("legend").replaceChildren(...shown.map(([, title, entries]) => legendRow(title, entries)));
  }
}

function legendRow(title, entries) {
  const items = entries
    .slice(0, MOST_LEGEND_ENTRIES)
    .map(([label, colour]) =>
      element("span", {}, element("i", { style: `background: ${cssColour(colour)}` }), label),
    );
  if (entries.length > items.length)
    items.push(element("span", {}, `and ${entries.length - items.length} more`));
  return element("div", {}, element("h2", {}, title), ...items);
}
