// The counts and the stage times of a tick, and notices of what the recording leaves out.

import { byId, element, fillList, grouped } from "./dom.js";

export function showStatistics({ counts }, tick) {
  const used = (list) => list.filter((series) => series.most > 0);
  const soFar = (result) => {
    const [sum, latest] = [result.through(tick), result.at(tick)].map(grouped);
    return result.at(tick) > 0 ? `(+${latest}) ${sum}` : sum;
  };
  fillList(
    byId("counts"),
    used(counts.counts).map((count) => [count.name, grouped(count.at(tick))]),
  );
  fillList(
    byId("results"),
    used(counts.results).map((result) => [result.name, soFar(result)]),
  );
  byId("results").previousElementSibling.hidden = !byId("results").firstChild;

  const [times, total] = [counts.stageTimes(tick), counts.tickTimes[tick]];
  byId("tick-time").textContent = counts.describeTime(total);
  fillList(
    byId("stages"),
    counts.stages.map((stage, index) => [stage.name, counts.describeTime(times[index])]),
  );
  byId("stages")
    .querySelectorAll("dd")
    .forEach((bar, index) => {
      bar.style.setProperty("--share", `${(100 * times[index]) / (total || 1)}%`);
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
