// The support matrix as a heat map: a row for each operation, a column for each LLVM and set of flags.
const columnKey = (cell) => `LLVM ${cell.llvm}, ${cell.llc_args.join(" ")}`;
const isCured = (failure) => failure.fallback !== null;
const sweptCells = data.support.map((cell) => ({
  ...cell,
  column: columnKey(cell),
  failures: cell.failures.map(([types, kind, verdict, id, fallback]) => ({ types, kind, verdict, id, fallback })),
}));

// A column is named by its target, and by as much more as tells it from the others.
function matrixColumns() {
  const firsts = [...groupBy(sweptCells, (cell) => cell.column).values()].map((cells) => cells[0]);
  return firsts.map(({ column, target, llvm, llc_args }) => {
    const namesakes = firsts.filter((other) => other.target === target);
    const own = llc_args.filter((flag) => namesakes.some((other) => !other.llc_args.includes(flag)));
    if (firsts.some((other) => other.llvm !== llvm)) own.unshift(llvm);
    return { key: column, target, detail: own.join(" ") };
  });
}

function describeCell(cell) {
  const cured = sum(cell.failures, isCured);
  const failing = `${number(cell.failures.length)} of ${counted(cell.forms, "form")} failed`;
  return cured ? `${failing}; triage lower cures ${number(cured)}` : failing;
}

const findCell = ({ operation, column }) => sweptCells.find((one) => one.operation === operation && one.column === column);

const cellPage = {
  title: (choices) => (findCell(choices) ? `${choices.operation} on ${findCell(choices).target}` : "No such cell"),
  draw(choices) {
    const cell = findCell(choices);
    const rows = cell?.failures.map((failure) => [
      code(failure.types),
      failure.kind,
      badge(verdictOf(failure), verdictOf(failure)),
      isCured(failure) && badge(failure.fallback, "cured"),
      findingsById.has(failure.id) && link(`#${failure.id}`, code(failure.id)),
    ]);
    return cell && [
      quiet(`${cell.column}: ${describeCell(cell)}.`),
      rows.length && scrolling("Failures",
        element("table", {}, tableParts(["types", "kind", "verdict", "fallback", "finding"], rows))),
    ];
  },
};

function heatCell(cell, failures) {
  const gravest = Object.keys(VERDICTS).find((verdict) => failures.some((one) => verdictOf(one) === verdict));
  const heat = gravest ? 12 + (30 * failures.length) / cell.forms : 10;
  const curedShare = (100 * sum(cell.failures, isCured)) / Math.max(cell.failures.length, 1);
  return element("a", {
    className: `cell ${gravest ?? "ok"}`,
    style: `--heat: ${heat}%; --cured-share: ${curedShare}%`,
    title: describeCell(cell),
    href: address("cell", { operation: cell.operation, column: cell.column }),
  }, gravest ? `${failures.length}/${cell.forms}` : "ok");
}

function heatTable(columns, rows, failuresOf) {
  const headings = columns.map(({ key, target, detail }) =>
    element("th", { title: key }, target, detail && element("small", {}, detail)));
  const body = rows.map(({ operation, cells }) => element("tr", { className: "row" },
    element("th", { scope: "row" }, operation),
    columns.map(({ key }) => {
      const cell = cells.find((one) => one.column === key);
      return element("td", {}, cell && heatCell(cell, failuresOf(cell)));
    })));
  return element("table", {},
    element("thead", {}, element("tr", {}, element("th", {}, "operation"), headings)), element("tbody", {}, body));
}

const isGrave = ({ verdict }) => verdict === "bug" || verdict === "gap";
const matrixRows = [...groupBy(sweptCells, (cell) => cell.operation)].map(([operation, cells]) => ({
  operation,
  cells,
  grave: sum(cells, (cell) => sum(cell.failures, isGrave) / cell.forms),
  failing: sum(cells, (cell) => cell.failures.length / cell.forms),
})).sort((a, b) => (a.operation < b.operation ? -1 : 1));

function matrixLegend() {
  const verdicts = new Set(sweptCells.flatMap((cell) => cell.failures.map(verdictOf)));
  return element("p", { className: "legend" },
    element("span", {}, "Failing/tried forms. The colour is the gravest verdict, deeper as more fail:"),
    Object.keys(VERDICTS).filter((one) => verdicts.has(one)).map((one) => swatch(`var(--${one})`, one)),
    swatch("var(--cured)", "bar: the share of failures that triage lower cures"));
}

function drawMatrix(choices) {
  const failuresOf = (cell) => (choices.lowered ? cell.failures.filter((one) => !isCured(one)) : cell.failures);
  const words = searchWords(choices.q);
  const rows = matrixRows.filter(({ operation }) => words.every((word) => operation.toLowerCase().includes(word)));
  if (!choices.order) rows.sort((a, b) => b.grave - a.grave || b.failing - a.failing);

  const cells = rows.flatMap((row) => row.cells);
  const cured = sum(cells, (cell) => sum(cell.failures, isCured));
  byId("status").textContent =
    `${counted(rows.length, "operation")}: ${number(sum(cells, (cell) => failuresOf(cell).length))} of ` +
    `${counted(sum(cells, (cell) => cell.forms), "form")} ` +
    (choices.lowered ? "still fail after triage lower" : `fail, and triage lower cures ${number(cured)}`);
  const [shown, more] = shownPart(rows, choices, 50);
  return [matrixLegend(), element("div", { id: "heat", className: "scroll" }, heatTable(matrixColumns(), shown, failuresOf)), more];
}

const matrixPage = {
  title: () => "Support matrix",
  controls: () => sweptCells.length && [
    searchBox("q", "Search the operations"),
    menu("order", [["", "Bugs and gaps first"], ["name", "By name"]]),
    checkBox("lowered", "After triage lower"),
  ],
  draw: (choices) => (sweptCells.length ? drawMatrix(choices) : quiet("Run ", code("triage sweep"), " to fill it.")),
};
