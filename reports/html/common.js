// The data, and what every part of the page uses. Text enters the document only through append().
const data = JSON.parse(document.getElementById("data").textContent);
const findingsById = new Map(data.findings.map((finding) => [finding.id, finding]));

// The gravest first.
const VERDICTS = {
  bug: "Valid IR that LLVM should compile: report it",
  gap: "The target lacks a runtime routine",
  "needs-feature": "Compiles with another CPU or feature",
  unsupported: "The target is not meant to compile it",
  unjudged: "No verdict yet",
};

const byId = (id) => document.getElementById(id);
const numberFormat = new Intl.NumberFormat("en");
const number = (value) => numberFormat.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const distinct = (values) => [...new Set(values)];
const sum = (values, measure) => values.reduce((total, value) => total + measure(value), 0);
const verdictOf = (finding) => finding.verdict ?? "unjudged";
const searchWords = (id) => byId(id).value.toLowerCase().split(/\s+/).filter(Boolean);
const date = (us) => new Date(us / 1000).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

function duration(seconds) {
  const [size, unit] = seconds >= 7200 ? [3600, "h"] : seconds >= 120 ? [60, "min"] : [1, "s"];
  return `${+(seconds / size).toFixed(size > 1 ? 1 : 0)} ${unit}`;
}

function groupBy(values, keyOf) {
  const groups = new Map();
  for (const value of values) {
    const key = keyOf(value);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(value);
  }
  return groups;
}

// Children may be nested in arrays; those that are false, null or empty are left out.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const code = (text) => element("code", {}, text);
const badge = (text, className = "") => element("span", { className: `badge ${className}` }, text);
const swatch = (colour, text) => element("span", {}, element("i", { style: `background: ${colour}` }), text);

// The head and body of a table, from arrays of cells.
function tableParts(headings, rows) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  return [element("thead", {}, row("th", headings)), element("tbody", {}, rows.map((cells) => row("td", cells)))];
}

// Long lists are drawn a part at a time, which keeps typing quick. `draw` appends some items.
function paged(items, first, step, button, draw) {
  let shown = 0;
  const extend = (count) => {
    draw(items.slice(shown, (shown += count)));
    const left = items.length - shown;
    button.hidden = left <= 0;
    button.textContent = left > step ? `Show ${step} more of ${number(left)}` : `Show the other ${left}`;
  };
  button.onclick = () => extend(step);
  extend(first);
}

function showDialog(title, ...children) {
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren(...children);
  if (!byId("dialog").open) byId("dialog").showModal();
}
