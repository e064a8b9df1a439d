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

function showCell(cell) {
  const rows = cell.failures.map((failure) => [
    code(failure.types),
    failure.kind,
    badge(verdictOf(failure), verdictOf(failure)),
    isCured(failure) && badge(failure.fallback, "cured"),
    findingsById.has(failure.id) && element("a", { href: `#${failure.id}` }, code(failure.id)),
  ]);
  showDialog(`${cell.operation} on ${cell.target}`,
    element("p", { className: "quiet" }, `${cell.column}: ${describeCell(cell)}.`),
    element("table", { hidden: !rows.length }, tableParts(["types", "kind", "verdict", "fallback", "finding"], rows)));
}

function heatCell(cell, failures) {
  const gravest = Object.keys(VERDICTS).find((verdict) => failures.some((one) => verdictOf(one) === verdict));
  const heat = gravest ? 14 + (50 * failures.length) / cell.forms : 10;
  const curedShare = (100 * sum(cell.failures, isCured)) / Math.max(cell.failures.length, 1);
  return element("button", {
    className: `cell ${gravest ?? "ok"}`,
    style: `--heat: ${heat}%; --cured-share: ${curedShare}%`,
    title: describeCell(cell),
    onclick: () => showCell(cell),
  }, gravest ? `${failures.length}/${cell.forms}` : "ok");
}

function heatTable(columns, rows, failuresOf) {
  const headings = columns.map(({ key, target, detail }) =>
    element("th", { title: key }, target, detail && element("small", {}, detail)));
  const body = rows.map(({ operation, cells }) => element("tr", {},
    element("th", { scope: "row" }, operation),
    columns.map(({ key }) => {
      const cell = cells.find((one) => one.column === key);
      return element("td", {}, cell && heatCell(cell, failuresOf(cell)));
    })));
  return element("table", {},
    element("thead", {}, element("tr", {}, element("th", {}, "operation"), headings)), element("tbody", {}, body));
}

function drawMatrix(columns, allRows) {
  const BLOCK = 12;
  const isLowered = byId("after-lower").checked;
  const failuresOf = (cell) => (isLowered ? cell.failures.filter((one) => !isCured(one)) : cell.failures);
  const words = searchWords("operation");
  const rows = allRows.filter(({ operation }) => words.every((word) => operation.toLowerCase().includes(word)));
  if (byId("order").value === "worst") rows.sort((a, b) => b.grave - a.grave || b.failing - a.failing);

  const cells = rows.flatMap((row) => row.cells);
  const cured = sum(cells, (cell) => sum(cell.failures, isCured));
  byId("matrix-count").textContent =
    `${counted(rows.length, "operation")}: ${number(sum(cells, (cell) => failuresOf(cell).length))} of ` +
    `${counted(sum(cells, (cell) => cell.forms), "form")} ` +
    (isLowered ? "still fail after triage lower" : `fail, and triage lower cures ${number(cured)}`);
  byId("heat").replaceChildren();
  paged(rows, 2 * BLOCK, 20 * BLOCK, byId("more-operations"), (part) => {
    for (let i = 0; i < part.length; i += BLOCK) {
      byId("heat").append(heatTable(columns, part.slice(i, i + BLOCK), failuresOf));
    }
  });
}

function setUpMatrix() {
  if (!sweptCells.length) {
    byId("matrix-body").replaceChildren(element("p", { className: "quiet" }, "Run ", code("triage sweep"), " to fill it."));
    return;
  }
  const isGrave = ({ verdict }) => verdict === "bug" || verdict === "gap";
  const rows = [...groupBy(sweptCells, (cell) => cell.operation)].map(([operation, cells]) => ({
    operation,
    cells,
    grave: sum(cells, (cell) => sum(cell.failures, isGrave) / cell.forms),
    failing: sum(cells, (cell) => cell.failures.length / cell.forms),
  })).sort((a, b) => (a.operation < b.operation ? -1 : 1));
  const verdicts = new Set(sweptCells.flatMap((cell) => cell.failures.map(verdictOf)));
  byId("matrix-legend").append(
    element("span", {}, "Failing/tried forms. The colour is the gravest verdict, deeper as more fail:"),
    ...Object.keys(VERDICTS).filter((one) => verdicts.has(one)).map((one) => swatch(`var(--${one})`, one)),
    swatch("var(--cured)", "bar: the share of failures that triage lower cures"));
  const columns = matrixColumns();
  byId("matrix").addEventListener("input", () => drawMatrix(columns, rows));
  drawMatrix(columns, rows);
}
