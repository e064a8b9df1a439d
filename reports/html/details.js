// The page of one cause, or of one finding.
function codeBlock(heading, text) {
  const block = element("pre", { tabIndex: 0 }, text);
  const copy = element("button", { ariaLabel: `Copy ${heading}` }, "Copy");
  copy.onclick = () => {
    getSelection().selectAllChildren(block);
    navigator.clipboard?.writeText(text).then(() => (copy.textContent = "Copied"));
  };
  return [element("h3", {}, heading, copy), block];
}

const noteView = (line) => (/^https?:\/\/\S+$/.test(line) ? element("a", { href: line, rel: "noreferrer" }, line) : line);

function codeList(values) {
  const MOST = 40;
  return values.length && [
    values.slice(0, MOST).map((value, i) => [i && ", ", code(value)]),
    values.length > MOST && ` and ${number(values.length - MOST)} more`,
  ];
}

// `item` is the finding itself, or the cause that it leads.
function facts(item, finding) {
  const versions = Object.entries({ [finding.llvm]: finding.kind, ...finding.versions });
  versions.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const rows = {
    Rank: prose(item.reasons.join(" ")),
    Verdict: prose(`${verdictOf(finding)}. ${finding.evidence ?? ""}`),
    Cause: !item.members && link(`#${finding.cause}`, causesById.get(finding.cause).title),
    "Compiles with": finding.needs?.length && code(finding.needs.join(" ")),
    Operations: codeList(item.operations ?? []),
    Types: codeList(item.types),
    Targets: item.targets.join(", "),
    Pass: finding.pass,
    Versions: versions.map(([llvm, kind]) => badge(`${llvm}: ${kind}`, kind === "ok" ? "ok" : "unsupported")),
    Seen: [counted(item.count, "time"), !item.members && `; first ${date(finding.first_seen_us)}, last ${date(finding.last_seen_us)}`],
    State: [finding.state, finding.note?.split("\n").map((line) => ["; ", noteView(line)])],
    "Bug report": code(`triage show ${item.id}`),
  };
  return element("dl", {},
    Object.entries(rows).map(([name, value]) => value && [element("dt", {}, name), element("dd", {}, value)]));
}

function detailPage(item) {
  const finding = item.members?.[0] ?? item;
  return {
    title: () => item.title,
    draw: (choices) => [
      element("p", {}, badgesOf(item)),
      facts(item, finding),
      codeBlock("case.ll", finding.ir),
      codeBlock("Command", `llc ${finding.flags} case.ll`),
      finding.witness?.assembly && codeBlock("Assembly", finding.witness.assembly),
      codeBlock(finding.witness ? "Witness" : "Output", finding.log || finding.message),
      finding.backtrace && codeBlock("Backtrace", finding.backtrace),
      finding.clang && codeBlock("case.c", `// ${finding.clang.command}\n${finding.clang.source}`),
      finding.fallback && codeBlock("Work-around", `triage lower case.ll -o lowered.ll${finding.witness?.force ? ` --force '${finding.witness.force}'` : ""}`),
      item.members && [element("h3", {}, counted(item.members.length, "finding")), rowList(item.members, choices)],
    ],
  };
}
