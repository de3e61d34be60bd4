// Colours, as 0xRRGGBB. They are bright, to stand out from the ground, which is dull.

export const UNNAMED = 0xc9d2db;

const TEAMS = [0xff5347, 0x3d9bff, 0xffd53d, 0xc77dff, 0x4fe08a, 0xff9ad1, 0xff9433, 0x4fe3e0];
const TIERS = [0xfff275, 0xffa340, 0xff5470, 0xc86bfa, 0x6f8cff, 0x45c4ff, 0x7fe6cf, 0xc9d2db];
const SPARKS = [0xffc24d, 0xff6685, 0x5fe3f0, 0xc99bff, 0xa8f06a, 0xff9040, 0x7fa8ff, 0xfff3c4];
/** By an outcome's index in the recording's list of them. */
const OUTCOMES = [0xffe2a8, 0xd69a62, 0x8794a3, 0xff8a3d, 0x8ff0ff, 0x8dffa8, 0x8794a3];
const DEATH = 0xff3b30;
const SERIES = { tier: TIERS, team: TEAMS, group: TEAMS };

/** Columns of the simulation's own words, which have the same colours in every recording. */
const VOCABULARIES = {
  driver: { guidance: SPARKS[0], ballistic: SPARKS[1], parabola: SPARKS[2], throw: SPARKS[3] },
  footing: {
    ground: 0xffd53d,
    ice: 0x1f55e6,
    slipping: 0xff5347,
    swimming: 0x4fe3e0,
    airborne: 0xff9ad1,
    flying: 0xc77dff,
  },
  state: {
    awake: 0xffd53d,
    asleep: 0x6f8cff,
    riding: 0x4fe08a,
    carried: 0xff9ad1,
    moving: 0xc3ccd6,
    still: 0x77828f,
    held: 0xff7a45,
    frozen: 0x6cc4ee,
    idle: 0xd98cff,
    occupied: 0xffe066,
    fired: 0xffffff,
  },
  surface: { ground: 0x9aa0a8, ice: 0xb5dcec, blocked: 0x7c6f6a },
};

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Gives `colours` by a label's number, and the legend's `entries` of a label and its colour. */
export function colouring({ name, labels }) {
  const isNumbered = ["tier", "team", "phase"].includes(name);
  return colourLabels(labels, (label, rank) => {
    if (name in VOCABULARIES) return VOCABULARIES[name][label] ?? UNNAMED;
    const index = isNumbered ? Number(label) : rank;
    return (SERIES[name] ?? SPARKS)[index] ?? spreadHue(index);
  });
}

/** As `colouring`, for how a table's entities ended: by an outcome, or else by a unit's death. */
export function endingColouring({ tables, outcomes }, table) {
  return colourLabels(tables[table].endings, (label) => {
    const index = outcomes.indexOf(label);
    return index < 0 ? DEATH : (OUTCOMES[index] ?? spreadHue(index));
  });
}

function colourLabels(labels, colourOf) {
  const entries = labels.toSorted(byName).map((label, rank) => [label, colourOf(label, rank)]);
  const found = new Map(entries);
  return { colours: [UNNAMED, ...labels.map((label) => found.get(label))], entries };
}

/** Steps round the hues by the golden angle, which keeps neighbours apart. */
function spreadHue(index) {
  const channel = (offset) => Math.round(175 + 80 * Math.cos(index * 2.39996 + offset));
  return (channel(0) << 16) | (channel(2.1) << 8) | channel(4.2);
}

export const cssColour = (colour) => `#${colour.toString(16).padStart(6, "0")}`;

/** The colourings of a recording, which column colours each kind of entity, and what is shown alone. */
export class Looks {
  constructor(recording) {
    this.recording = recording;
    this.tables = recording.tables;
    this.choices = {
      units: this.filled("units", ["team", "tier", "group", "order", "footing", "state"]),
      missiles: this.filled("missiles", ["driver", "phase", "mover", "team", "launcher"]),
    };
    const isTelling = (name) => this.column("units", name).labels.length > 1;
    this.by = {};
    this.choose("units", this.choices.units.slice(0, -1).find(isTelling) ?? "footing");
    // Without a scenario, as in `fly --all`, movers are what is being compared.
    const hasLaunchers = this.choices.missiles.includes("launcher");
    const hasMovers = this.column("missiles", "mover").labels.length > 1;
    this.choose("missiles", hasMovers && !hasLaunchers ? "mover" : "driver");
    this.choose("strikes", "team");
    this.choose("platforms", "state");
    this.choose("triggers", "state");
    this.choose("solids", "surface");
  }

  column(table, name) {
    return this.tables[table].columns[this.tables[table].column[name]];
  }

  filled(table, names) {
    return names.filter((name) => this.column(table, name)?.labels.length > 0);
  }

  choose(table, name) {
    this.by[table] = {
      name,
      index: this.tables[table].column[name],
      ...colouring(this.column(table, name)),
    };
  }

  /** Hides the entities of a table whose colour is not this label's. Any other value shows all. */
  isolate(table, label) {
    const by = this.by[table];
    by.only = this.column(table, by.name).labels.includes(label) ? label : undefined;
  }

  shows(track, tick) {
    const by = this.by[track.table.name];
    return by?.only === undefined || track.label(by.index, tick) === by.only;
  }

  /** The tracks of a table that are there at a moment, and not hidden. */
  shown(table, moment) {
    return this.recording.present(table, moment).filter((track) => this.shows(track, moment.tick));
  }

  /** It changes whenever any colouring does. */
  get signature() {
    return JSON.stringify(Object.values(this.by).map(({ name, only }) => [name, only]));
  }

  colourOf(track, tick) {
    const { colours, index } = this.by[track.table.name];
    return colours[track.at(index, tick)] ?? UNNAMED;
  }
}
