// The switches of layers, and the choices of colours, fog and trails.

import { byId, element, Menu } from "./dom.js";
import { showLegend } from "./legend.js";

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

export class Panel {
  constructor(recording, looks) {
    Object.assign(this, { recording, looks });
    const { tables, tickRate, fog } = recording;
    const names = Object.keys(LAYERS).filter((name) => tables[LAYERS[name]]?.isUsed ?? true);
    /** Those that are switched on. */
    this.layers = new Set(names);
    this.switches = names.map((name, index) => this.addSwitch(name, index));
    this.colours = { units: this.addColours("units"), missiles: this.addColours("missiles") };

    const longest = TRAIL_PIECES / recording.mostShown("missiles") / tickRate;
    const fits = (seconds) =>
      seconds <= Math.min(longest, recording.mostShown("missiles") > 500 ? 1 : 4);
    const trail = TRAIL_SECONDS.findLast(fits) ?? TRAIL_SECONDS[0];
    this.trail = new Menu(byId("trail"), TRAIL_SECONDS, trail, (seconds) => `${seconds} s`);
    byId("trail").parentElement.hidden = !tables.missiles.isUsed;

    const describeTeam = (team) => (team < 0 ? "none" : `team ${team}`);
    this.fog = new Menu(byId("fog"), [-1, ...fog.teams], -1, describeTeam, (team) => {
      fog.team = team;
    });
    byId("fog").parentElement.hidden = fog.teams.length === 0;

    // It is shut at first where it would crowd the view.
    this.setOpen(!matchMedia("(max-width: 720px)").matches);
  }

  get trailTicks() {
    return Math.ceil(this.trail.value * this.recording.tickRate);
  }

  get isOpen() {
    return !byId("panel").hidden;
  }

  setOpen(isOpen) {
    byId("panel").hidden = !isOpen;
    byId("toggle-panel").ariaPressed = isOpen;
  }

  toggle() {
    this.setOpen(!this.isOpen);
  }

  get hiddenLayers() {
    return this.switches.filter((box) => !box.checked).map((box) => box.name);
  }

  /** Shows all the others. */
  hideLayers(names) {
    for (const box of this.switches) {
      box.checked = !names.includes(box.name);
      this.layers[box.checked ? "add" : "delete"](box.name);
    }
    showLegend(this.recording, this.looks, this.layers);
  }

  addSwitch(name, index) {
    const box = element("input", { type: "checkbox", name, checked: true });
    box.onchange = () => this.hideLayers(this.hiddenLayers);
    byId("layers").append(
      element("label", { title: index < 10 ? `Key ${(index + 1) % 10}` : "" }, box, name),
    );
    return box;
  }

  addColours(table) {
    const { recording, looks, layers } = this;
    const select = byId(`${table}-by`);
    select.parentElement.hidden = looks.choices[table].length === 0;
    return new Menu(select, looks.choices[table], looks.by[table].name, String, (name) => {
      looks.choose(table, name);
      showLegend(recording, looks, layers);
    });
  }
}
