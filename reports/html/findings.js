// What is new, the totals, and the searchable list.
function codeBlock(heading, text) {
  const block = element("pre", {}, text);
  const copy = element("button", {}, "Copy");
  copy.onclick = () => {
    getSelection().selectAllChildren(block);
    navigator.clipboard?.writeText(text).then(() => (copy.textContent = "Copied"));
  };
  return [element("h3", {}, heading, copy), block];
}

function noteView(note) {
  return /^https?:\/\/\S+$/.test(note) ? element("a", { href: note, rel: "noreferrer" }, note) : note;
}

function findingFacts(finding) {
  const versions = Object.entries({ [finding.llvm]: finding.kind, ...finding.versions });
  versions.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const facts = {
    Verdict: `${verdictOf(finding)}. ${finding.evidence ?? ""}`,
    "Compiles with": finding.needs?.length && code(finding.needs.join(" ")),
    "Fails on": finding.types.length && finding.types.map((types) => badge(types, "unsupported")),
    Pass: finding.pass,
    Versions: versions.map(([llvm, kind]) => badge(`${llvm}: ${kind}`, kind === "ok" ? "ok" : "unsupported")),
    Fallback: finding.fallback ?? "none",
    Seen: `${counted(finding.count, "time")}; first ${date(finding.first_seen_us)}, last ${date(finding.last_seen_us)}`,
    State: [finding.state, finding.note && [": ", noteView(finding.note)]],
    "Bug report": [code(`triage show ${finding.id}`), " · ", element("a", { href: `#${finding.id}` }, "link to this")],
  };
  return Object.entries(facts).map(([name, value]) => value && [element("dt", {}, name), element("dd", {}, value)]);
}

function findingBody(finding) {
  return element("div", { className: "body" },
    codeBlock("case.ll", finding.ir),
    codeBlock("Command", `llc ${finding.flags} case.ll`),
    codeBlock("Output", finding.log || finding.message),
    finding.backtrace && codeBlock("Backtrace", finding.backtrace),
    finding.fallback && codeBlock("Work-around", "triage lower case.ll -o lowered.ll"),
    element("dl", {}, findingFacts(finding)));
}

function findingRow(finding, marksNews) {
  const summary = element("summary", {},
    badge(verdictOf(finding), verdictOf(finding)),
    element("span", { className: "title", title: finding.title }, finding.title),
    finding.regression && badge("regression", "bug"),
    finding.returned && badge("returned", "bug"),
    finding.flaky && badge("flaky", "unjudged"),
    marksNews && finding.news && !finding.returned && badge("new"),
    finding.state !== "new" && badge(finding.state, "unsupported"),
    finding.fallback && badge("fallback", "cured"),
    element("code", { className: "quiet" }, finding.id));
  const row = element("details", { className: "finding" }, summary);
  summary.addEventListener("click", () => row.append(findingBody(finding)), { once: true });
  return row;
}

const searchTexts = new Map();
function searchText(finding) {
  if (!searchTexts.has(finding)) {
    const { id, title, operation, types, kind, message, pass, note, fallback, target, ir } = finding;
    const parts = [id, title, operation, ...types, kind, message, pass, note, fallback, target.name, ir];
    searchTexts.set(finding, parts.join("\n").toLowerCase());
  }
  return searchTexts.get(finding);
}

function drawFindings() {
  const [verdict, target, state] = ["verdict", "target", "state"].map((id) => byId(id).value);
  const [onlyNews, onlyCured] = ["only-news", "only-cured"].map((id) => byId(id).checked);
  const words = searchWords("search");
  const chosen = data.findings.filter((finding) =>
    (!verdict || verdictOf(finding) === verdict) &&
    (!target || finding.target.name === target) &&
    (!state || finding.state === state) &&
    (!onlyNews || finding.news) &&
    (!onlyCured || finding.fallback) &&
    words.every((word) => searchText(finding).includes(word)));
  byId("finding-count").textContent = `${number(chosen.length)} of ${number(data.findings.length)}`;
  const list = byId("finding-list");
  list.replaceChildren();
  paged(chosen, 10, 200, byId("more-findings"), (part) => list.append(...part.map((one) => findingRow(one, true))));
}

function chooseFindings({ verdict = "", target = "", onlyNews = false }) {
  byId("search").value = byId("state").value = "";
  byId("verdict").value = verdict;
  byId("target").value = target;
  byId("only-news").checked = onlyNews;
  byId("only-cured").checked = false;
  drawFindings();
  byId("findings").scrollIntoView();
}

function drawNews() {
  const SHOWN = 6;
  const news = data.findings.filter((finding) => finding.news).sort((a, b) => b.returned - a.returned);
  const groups = groupBy(news, verdictOf);
  const totals = Object.keys(VERDICTS).filter((verdict) => groups.has(verdict))
    .map((verdict) => `${number(groups.get(verdict).length)} ${verdict}`);
  const since = data.since_us ? ` since the last campaign began, on ${date(data.since_us)}` : "";
  byId("news-summary").textContent =
    news.length ? `${counted(news.length, "finding")}${since}: ${totals.join(", ")}.` : `Nothing${since}.`;
  byId("news-list").append(...news.slice(0, SHOWN).map((finding) => findingRow(finding, false)));
  Object.assign(byId("news-all"), {
    hidden: news.length <= SHOWN,
    textContent: `List all ${number(news.length)}`,
    onclick: () => chooseFindings({ onlyNews: true }),
  });
}

function drawTotals(verdicts, targets) {
  const cell = (verdict, target) => {
    const count = sum(data.findings, (finding) =>
      (!verdict || verdictOf(finding) === verdict) && (!target || finding.target.name === target));
    return count ? element("button", { onclick: () => chooseFindings({ verdict, target }) }, number(count)) : "0";
  };
  const rows = [...targets, ""].map((target) =>
    [target || "all", ...[...verdicts, ""].map((verdict) => cell(verdict, target))]);
  byId("totals").append(...tableParts(["target", ...verdicts, "all"], rows));
  for (const verdict of verdicts) {
    byId("verdicts").append(element("dt", {}, badge(verdict, verdict)), element("dd", {}, VERDICTS[verdict]));
  }
}

function setUpFindings() {
  const verdicts = Object.keys(VERDICTS).filter((verdict) => data.findings.some((one) => verdictOf(one) === verdict));
  const targets = distinct(data.findings.map((finding) => finding.target.name)).sort();
  const states = distinct(data.findings.map((finding) => finding.state)).sort();
  for (const [id, values] of [["verdict", verdicts], ["target", targets], ["state", states]]) {
    byId(id).append(...values.map((value) => new Option(value, value)));
  }
  byId("findings").addEventListener("input", drawFindings);
  drawNews();
  drawTotals(verdicts, targets);
  drawFindings();
}
