// The ranked lists of causes and of findings, and their filters.
const PRIORITIES = ["high", "normal", "low"];
const TARGETS = distinct(data.findings.flatMap((finding) => finding.targets)).sort();
const STATES = distinct(data.findings.map((finding) => finding.state)).sort();
const newCauses = data.causes.filter((cause) => cause.news);

// In the tool's own sentences, what stands between backticks is code.
const prose = (text) => text.split("`").map((piece, i) => (i % 2 ? code(piece) : piece));

function badgesOf(item) {
  return [
    badge(item.priority, item.priority),
    badge(verdictOf(item), verdictOf(item)),
    (item.members?.[0] ?? item).regression && badge("regression", "bug"),
    item.returned && badge("returned", "bug"),
    item.flaky && badge("flaky", "unjudged"),
    item.news && !item.returned && badge("new"),
    item.state !== "new" && badge(item.state, "unsupported"),
    item.fallback && badge("fallback", "cured"),
  ];
}

function row(item) {
  const extent = item.members && `${counted(item.members.length, "finding")} on ${item.targets.join(", ")}`;
  return element("li", { className: "row" },
    element("a", { className: "title", href: `#${item.id}` }, item.title),
    element("div", { className: "quiet" }, badgesOf(item), extent, " ", code(item.id)),
    item.members && element("div", { className: "quiet reasons" }, prose(item.reasons.join(" "))));
}

function rowList(items, choices) {
  const [shown, more] = shownPart(items, choices, 25);
  return [element("ol", { className: "rows" }, shown.map(row)), more];
}

function searchText(finding) {
  const { id, cause, title, operation, types, kind, message, pass, note, fallback, targets, ir } = finding;
  return (finding.text ??=
    [id, cause, title, operation, ...types, kind, message, pass, note, fallback, ...targets, ir].join("\n").toLowerCase());
}

// A cause has its own rank and state, and all that its findings have.
function filtered(items, choices) {
  const words = searchWords(choices.q);
  const fits = (finding) =>
    (!choices.target || finding.targets.includes(choices.target)) &&
    (!choices.cured || finding.fallback) &&
    words.every((word) => searchText(finding).includes(word));
  return items.filter((item) =>
    (!choices.priority || item.priority === choices.priority) &&
    (!choices.verdict || verdictOf(item) === choices.verdict) &&
    (!choices.state || item.state === choices.state) &&
    (item.members ?? [item]).some(fits));
}

const listControls = (scopes) => [
  searchBox("q", "Search titles, ids, types, messages and IR"),
  menu("show", scopes),
  filterMenu("priority", PRIORITIES),
  filterMenu("verdict", Object.keys(VERDICTS)),
  filterMenu("target", TARGETS),
  filterMenu("state", STATES),
  checkBox("cured", "Has a fallback"),
];

function newsSummary() {
  const since = data.since_us ? ` since the last campaign began, on ${date(data.since_us)}` : "";
  const groups = groupBy(newCauses, (cause) => cause.priority);
  const totals = PRIORITIES.filter((one) => groups.has(one)).map((one) => `${number(groups.get(one).length)} ${one}`);
  return element("p", { id: "news" },
    newCauses.length ? `${counted(newCauses.length, "new cause")}${since}: ${totals.join(", ")}. ` : `No new cause${since}. `,
    newCauses.length && newCauses.length < data.causes.length &&
      link(address("causes", { show: "all" }), `List all ${number(data.causes.length)}`));
}

// It opens on what is new, if anything is.
const causesPage = {
  title: () => "Causes",
  controls: () => listControls(newCauses.length ? [["", "What is new"], ["all", "New and old"]] : [["", "New and old"]]),
  draw(choices) {
    const chosen = filtered(newCauses.length && choices.show !== "all" ? newCauses : data.causes, choices);
    byId("status").textContent = `${number(chosen.length)} of ${number(data.causes.length)}`;
    return [newsSummary(), chosen.length ? rowList(chosen, choices) : quiet("No cause passes these filters.")];
  },
};

function totalsTable() {
  const counts = groupBy(data.findings.flatMap((finding) => [...finding.targets, ""].flatMap((target) =>
    [`${target}\n${verdictOf(finding)}`, `${target}\n`])), (key) => key);
  const verdicts = Object.keys(VERDICTS).filter((verdict) => counts.has(`\n${verdict}`));
  const cell = (verdict, target) => {
    const count = counts.get(`${target}\n${verdict}`)?.length;
    return count ? link(address("findings", { verdict, target }), number(count)) : "0";
  };
  const rows = [...TARGETS, ""].map((target) => [target || "all", ...[...verdicts, ""].map((verdict) => cell(verdict, target))]);
  return element("details", {}, element("summary", {}, "By verdict and target"),
    scrolling("Totals", element("table", { id: "totals" }, tableParts(["target", ...verdicts, "all"], rows))),
    element("dl", {}, verdicts.map((one) => [element("dt", {}, badge(one, one)), element("dd", {}, VERDICTS[one])])));
}

let totals;
const findingsPage = {
  title: () => "Findings",
  controls: () => listControls([["", "New and old"], ["new", "What is new"]]),
  draw(choices) {
    const chosen = filtered(data.findings, choices).filter((finding) => choices.show !== "new" || finding.news);
    byId("status").textContent = `${number(chosen.length)} of ${number(data.findings.length)}`;
    return [(totals ??= totalsTable()), chosen.length ? rowList(chosen, choices) : quiet("No finding passes these filters.")];
  },
};
