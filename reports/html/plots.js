// Findings and coverage against the time that campaigns ran, and the table of campaigns.
const SERIES_COLOURS = ["#0f8b8d", "#8a56c9", "#c9508f", "#6b9a1f", "#a5682a", "#3f51b5", "#607d8b"];

// Turns a date into seconds of campaign. Idle time is cut out, and shards that overlap count once.
function campaignClock() {
  const spans = [];
  const found = groupBy(data.findings, (finding) => finding.first_campaign);
  for (const { id, started, seconds } of data.campaigns) {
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

// A series is {name, colour, points}; its points are [seconds, value], and neither ever falls.
function plot(caption, series, seconds) {
  const [LEFT, RIGHT, TOP, BOTTOM] = [48, 384, 10, 140];
  const lastValue = ({ points }) => points.at(-1)[1];
  const levels = ticks(Math.max(...series.map(lastValue)));
  const x = (time) => (LEFT + ((RIGHT - LEFT) * time) / seconds).toFixed(1);
  const y = (value) => (BOTTOM - ((BOTTOM - TOP) * value) / levels.at(-1)).toFixed(1);
  const [unit, unitName] = seconds >= 10800 ? [3600, "h"] : seconds >= 180 ? [60, "min"] : [1, "s"];

  const picture = shape("svg", { viewBox: "0 0 400 162", role: "img", "aria-label": caption });
  for (const level of levels) {
    picture.append(
      shape("line", { x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
      shape("text", { x: LEFT - 6, y: y(level), dy: 4, "text-anchor": "end" }, number(level)));
  }
  for (const time of ticks(seconds, unit).filter((tick) => tick <= seconds)) {
    picture.append(shape("text", { x: x(time), y: BOTTOM + 16, "text-anchor": "middle" }, `${time / unit} ${unitName}`));
  }
  for (const { name, colour, points } of series) {
    const steps = points.map(([time, value]) => `H${x(time)}V${y(value)}`).join("");
    const d = `M${x(points[0][0])} ${y(0)}${steps}H${RIGHT}`;
    picture.append(shape("path", { d, style: `stroke: ${colour}` }, shape("title", {}, name)));
  }
  const legend = series.map((one) => swatch(one.colour, `${one.name} ${number(lastValue(one))}`));
  return element("figure", {}, element("figcaption", {}, caption), picture, element("p", { className: "legend" }, legend));
}

function findingSeries(clock) {
  const groups = groupBy(data.findings, verdictOf);
  return Object.keys(VERDICTS).filter((verdict) => groups.has(verdict)).map((verdict) => {
    const times = groups.get(verdict).map((finding) => finding.first_seen_us).sort((a, b) => a - b);
    return { name: verdict, colour: `var(--${verdict})`, points: times.map((us, i) => [clock(us), i + 1]) };
  });
}

// Each LLVM has its own matcher tables, so its own line. Of shards, the one that is ahead shows.
function coverageSeries(clock, measure) {
  const hasVersions = distinct(data.progress.map((sample) => sample.llvm)).length > 1;
  const groups = groupBy(data.progress, ({ target, llvm }) => (hasVersions ? `${target} (${llvm})` : target));
  return [...groups].map(([name, samples], i) => {
    let most = 0;
    const points = samples.map((sample) => [clock(sample.time_us), (most = Math.max(most, sample[measure]))]);
    return { name, colour: SERIES_COLOURS[i % SERIES_COLOURS.length], points };
  }).filter(({ points }) => points.at(-1)[1] > 0);
}

function drawPlots() {
  const clock = campaignClock();
  const plots = [
    ["Distinct findings", findingSeries(clock)],
    ["Matcher-table positions reached", coverageSeries(clock, "positions")],
    ["Machine opcodes emitted", coverageSeries(clock, "opcodes")],
  ].filter(([, series]) => series.length);
  byId("plots").append(...plots.map(([caption, series]) => plot(caption, series, Math.max(clock(Infinity), 1))));
  if (!plots.length) byId("plots").append(element("p", { className: "quiet" }, "Nothing to plot yet."));
}

function drawCampaigns() {
  const rows = data.campaigns.map(({ started, command, llvm, targets, seed, seconds, runs }) =>
    [date(started), command, llvm, targets.join(", "), command === "fuzz" && `${seed}`, duration(seconds), number(runs)]);
  byId("campaign-table").append(
    ...tableParts(["started", "command", "LLVM", "targets", "seed", "time", "runs"], rows.reverse()));
}
