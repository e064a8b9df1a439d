// What a test does to the page. Its lines come back in base64, so that no markup can blur them.
const said = [];
const output = document.body.appendChild(Object.assign(document.createElement("output"), { id: "said" }));
function say(...words) {
  said.push(`${words.join(" ")}\n`);
  output.textContent = btoa(String.fromCharCode(...new TextEncoder().encode(said.join(""))));
}
addEventListener("unhandledrejection", (event) => say("script error:", event.reason));
addEventListener("error", (event) => say("script error:", event.message));

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent).join(" | ");
const click = (selector) => document.querySelector(selector).click();
const navigate = (action) => new Promise((done) => (addEventListener("hashchange", done, { once: true }), action()));
const visit = (selector) => navigate(() => click(selector));
const back = () => navigate(() => history.back());
function type(selector, value) {
  const field = document.querySelector(selector);
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
