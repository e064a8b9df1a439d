// Causes and coverage against the time that campaigns ran, and the table of campaigns.

// Turns a date into seconds of campaign. Idle time is cut out, and shards that overlap count once.
function campaignClock(campaigns) {
  const spans = [];
  const found = groupBy(data.findings, (finding) => finding.first_campaign);
  for (const { id, started, seconds } of campaigns) {
    const last = spans.at(-1);
    // One that is running, or was killed, has not stored all of its time.
    const end = (found.get(id) ?? []).reduce((us, one) => Math.max(us, one.first_seen_us), started + seconds * 1e6);
    if (last && started <= last.end) last.end = Math.max(last.end, end);
    else spans.push({ start: started, end });
  }
  return (us) => sum(spans, ({ start, end }) => Math.max(0, Math.min(us, end) - start)) / 1e6;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Round values from 0, the last of them at or above `most`.
function ticks(most, unit = 1) {
  const rough = Math.max(most / unit / 5, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = unit * power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, i) => i * step);
}

// Points are [seconds, value], and neither ever falls. The last quarter of the time is shaded.
function plot(caption, className, points, seconds) {
  const [LEFT, RIGHT, TOP, BOTTOM] = [52, 324, 10, 110];
  const valueAt = (time) => points.findLast(([at]) => at <= time)?.[1] ?? 0;
  const total = valueAt(Infinity);
  const lately = total - valueAt(0.75 * seconds);
  const levels = ticks(total);
  const x = (time) => +(LEFT + ((RIGHT - LEFT) * Math.min(time, seconds)) / seconds).toFixed(1);
  const y = (value) => +(BOTTOM - ((BOTTOM - TOP) * value) / levels.at(-1)).toFixed(1);
  const [unit, unitName] = seconds >= 10800 ? [3600, "h"] : seconds >= 180 ? [60, "min"] : [1, "s"];
  const text = `${caption}: ${number(total)}, of which ${number(lately)} in the last ${duration(seconds / 4)}`;

  const picture = shape("svg", { viewBox: "0 0 350 132", role: "img", "aria-label": text },
    shape("rect", { x: x(0.75 * seconds), y: TOP, width: (RIGHT - LEFT) / 4, height: BOTTOM - TOP }));
  for (const level of levels) {
    picture.append(
      shape("line", { x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
      shape("text", { x: LEFT - 6, y: y(level), dy: 4, "text-anchor": "end" }, number(level)));
  }
  for (const time of ticks(seconds, unit).filter((tick) => tick <= seconds)) {
    picture.append(shape("text", { x: x(time), y: BOTTOM + 16, "text-anchor": "middle" }, `${time / unit} ${unitName}`));
  }
  const steps = distinct(points.map(([time, value]) => `H${x(time)}V${y(value)}`)).join("");
  picture.append(shape("path", { d: `M${LEFT} ${BOTTOM}${steps}H${RIGHT}`, class: className }));
  return { isRising: lately > 0.02 * total, figure: element("figure", {}, element("figcaption", {}, text), picture) };
}

// When each cause that is a bug was first seen on the target.
function causePoints(target, clock) {
  const times = data.causes.filter((cause) => cause.verdict === "bug").flatMap((cause) => {
    const seen = cause.members.filter((one) => one.targets.includes(target)).map((one) => one.first_seen_us);
    return seen.length ? [seen.reduce((a, b) => Math.min(a, b))] : [];
  });
  return times.sort((a, b) => a - b).map((us, i) => [clock(us), i + 1]);
}

// Each LLVM has its own matcher tables, so only the last one used counts. Of shards, the one that is ahead shows.
function coveragePlot(samples, clock) {
  const own = samples.filter((sample) => sample.llvm === samples.at(-1).llvm);
  const measure = own.some((sample) => sample.positions) ? "positions" : "opcodes";
  let most = 0;
  const points = own.map((sample) => [clock(sample.time_us), (most = Math.max(most, sample[measure]))]);
  return plot(measure === "positions" ? "Matcher-table positions" : "Opcodes", "needs-feature", points, clock(Infinity) || 1);
}

function targetProgress(target, samples) {
  const clock = campaignClock(data.campaigns.filter((campaign) => campaign.targets.includes(target)));
  const plots = [plot("Bug causes", "bug", causePoints(target, clock), clock(Infinity) || 1), coveragePlot(samples, clock)];
  const rising = ["causes", "coverage"].filter((_, i) => plots[i].isRising);
  return element("section", { className: "target" },
    element("h3", {}, link(address("causes", { target, show: "all" }), target),
      rising.length ? badge(`still rising: ${rising.join(" and ")}`, "gap")
        : clock(Infinity) < 120 ? badge("too short to tell", "low") : badge("levelled off", "ok")),
    element("div", { className: "plots" }, plots.map(({ figure }) => figure)));
}

const progressPage = {
  title: () => "Progress",
  draw: () => data.progress.length ? [
    quiet("Campaigns are laid end to end. A curve has levelled off if it gained at most 2% in the shaded last quarter."),
    element("div", { id: "targets" },
      [...groupBy(data.progress, (sample) => sample.target)].map(([target, samples]) => targetProgress(target, samples))),
  ] : quiet("Run ", code("triage fuzz"), " to fill it."),
};

const campaignsPage = {
  title: () => "Campaigns",
  draw() {
    const rows = data.campaigns.map(({ started, command, llvm, targets, seed, seconds, runs }) =>
      [date(started), command, llvm, targets.join(", "), command === "fuzz" && `${seed}`, duration(seconds), number(runs)]);
    return scrolling("Campaigns", element("table", { id: "campaign-table" },
      tableParts(["started", "command", "LLVM", "targets", "seed", "time", "runs"], rows.reverse())));
  },
};
