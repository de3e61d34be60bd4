// The counts and the stage times of a tick, and notices of what the recording leaves out.

import { byId, element, fillList, grouped } from "./dom.js";

/** A stage is listed if it takes this share of the time of all ticks. */
const NOTABLE_SHARE = 0.01;

const duration = (milliseconds) =>
  milliseconds < 0.1 ? `${(1000 * milliseconds).toFixed(1)} µs` : `${milliseconds.toFixed(2)} ms`;

export function showStatistics({ counts }, tick) {
  const used = counts.counts.filter((count) => count.most > 0);
  fillList(
    byId("counts"),
    used.map((count) => [count.name, grouped(count.at(tick))]),
  );

  const whole = counts.stages.reduce((sum, stage) => sum + stage.sum, 0);
  const stages = counts.stages.filter((stage) => stage.sum > whole * NOTABLE_SHARE);
  const total = counts.milliseconds(tick);
  byId("tick-time").textContent = duration(total);
  fillList(
    byId("stages"),
    stages.map((stage) => [stage.name, duration(stage.at(tick))]),
  );
  byId("stages")
    .querySelectorAll("dd")
    .forEach((bar, index) => {
      bar.style.setProperty("--share", `${(100 * stages[index].at(tick)) / (total || 1)}%`);
    });
}

export function showNotices({ tables, budget, cutShort, ground }) {
  const sampled = Object.values(tables).filter((table) => table.share < 1);
  const shares = sampled.map(
    ({ name, share }) => `${Number((100 * share).toPrecision(2))}% of the ${name}`,
  );
  const limit = `to stay within ${budget / 1e6} MB (--html-budget)`;
  const notices = [
    shares.length > 0 && `A sample of ${new Intl.ListFormat("en").format(shares)}, ${limit}.`,
    cutShort && `The run goes on past the end of this page, which stops ${limit}.`,
    ground?.coarse && "The terrain is drawn with less detail than it has.",
  ];
  byId("notices").append(...notices.filter(Boolean).map((notice) => element("p", {}, notice)));
}
