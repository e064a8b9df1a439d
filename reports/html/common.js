// The data, and what every part of the page uses. Text enters the document only through append().
const data = JSON.parse(document.getElementById("data").textContent);
const findingsById = new Map(data.findings.map((finding) => [finding.id, finding]));
const causesById = new Map(data.causes.map((cause) => [cause.id, cause]));
for (const cause of data.causes) {
  cause.members = cause.findings.map((id) => findingsById.get(id));
  cause.returned = cause.members.some((finding) => finding.returned);
  cause.news = cause.members.every((one) => one.news) || cause.members.some((one) => one.news && one.returned);
}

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
const searchWords = (text) => (text ?? "").toLowerCase().split(/\s+/).filter(Boolean);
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

// The address holds the whole view, as #NAME?KEY=VALUE. NAME is a page, or the id of a cause or a finding.
function readAddress() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
  return { name: name || "causes", choices: Object.fromEntries(new URLSearchParams(query)) };
}

function address(name, choices = {}) {
  const query = new URLSearchParams(Object.entries(choices).filter(([, value]) => value)).toString();
  return `#${name}${query && `?${query}`}`;
}

const link = (href, ...children) => element("a", { href }, children);
const quiet = (...children) => element("p", { className: "quiet" }, children);
const scrolling = (label, child) =>
  element("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: label }, child);

// Controls are named after the key that they set.
const searchBox = (name, label) => element("input", { name, type: "search", ariaLabel: label, placeholder: label });
const checkBox = (name, label) => element("label", {}, element("input", { name, type: "checkbox" }), ` ${label}`);
const menu = (name, options) => element("select", { name, ariaLabel: name },
  options.map(([value, text]) => new Option(text, value)));
const filterMenu = (name, values) => menu(name, [["", `Every ${name}`], ...values.map((value) => [value, value])]);

// A long list is drawn in part, which keeps typing quick. `n` in the address says how far.
function shownPart(items, choices, step) {
  const count = Math.max(Number(choices.n) || 0, step);
  const left = items.length - count;
  const more = left > 0 && element("button", {
    id: "more",
    onclick: () => choose({ n: count + 4 * step }, { replaces: true, focuses: count }),
  }, left > 4 * step ? `Show ${4 * step} more of ${number(left)}` : `Show the other ${left}`);
  return [items.slice(0, count), more];
}
