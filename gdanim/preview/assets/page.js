import { Card } from "./card.js";
import { fetchFrom, post } from "./requests.js";

const RETRY = 1000; // milliseconds
const STOPPED = "The preview has stopped. Run gdanim preview again, and this page will go on.";
const $ = (selector) => document.querySelector(selector);
const cards = new Map();
const inView = new Set();

// The figures on the screen are drawn first, each at the step where the author has stopped it.
let lastView = Promise.resolve();
let viewIsQueued = false;
function tellView() {
  if (viewIsQueued) return;
  viewIsQueued = true;
  lastView = lastView.then(() => {
    viewIsQueued = false;
    const seen = [...cards].filter(([, card]) => inView.has(card.element));
    return post("/view", Object.fromEntries(seen.map(([name, card]) => [name, card.player.pausedAt])));
  });
}

function noteView(entries) {
  for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
  tellView();
}

const viewport = new IntersectionObserver(noteView, { rootMargin: "-15% 0px" }); // a mere edge does not count

function addCard(name) {
  const card = new Card(name);
  card.element.addEventListener("moved", tellView, { capture: true });
  viewport.observe(card.element);
  cards.set(name, card);
}

/** Leaves alone the cards that stay, so that the page keeps its place and its focus. */
function arrange(names) {
  for (const [name, card] of cards) {
    if (names.includes(name)) continue;
    viewport.unobserve(card.element);
    card.element.remove();
    cards.delete(name);
  }
  names.forEach((name, place) => {
    if (!cards.has(name)) addCard(name);
    const there = $("main").children[place] ?? null;
    if (there !== cards.get(name).element) $("main").insertBefore(cards.get(name).element, there);
  });
  const linked = names.length > 1 ? names : [];
  if (linked.join("/") === [...$("nav").children].map((link) => link.textContent).join("/")) return;
  const link = (name) => Object.assign(document.createElement("a"), { href: `#figure-${name}`, textContent: name });
  $("nav").replaceChildren(...linked.map(link));
}

function showError(text) {
  if ($("#error").textContent !== text) $("#error").textContent = text;
}

function show(state) {
  document.title = `${state.error ? "⚠ " : ""}${state.title || "preview"} · gdanim`;
  $("#title").textContent = state.title;
  showError(state.error);
  arrange(state.figures.map((figure) => figure.name));
  for (const figure of state.figures) cards.get(figure.name).show(figure, state.version, state.error);
}

$("#phone").onchange = ({ target }) => {
  document.body.classList.toggle("phone", target.checked);
  for (const card of cards.values()) card.showAsOnPhone(target.checked);
};

for (let version = 0; ; ) {
  const state = await fetchFrom(`/state/${version}`, "json");
  if (state) {
    show(state);
    if (!version) tellView();
  } else {
    showError(STOPPED);
    for (const card of cards.values()) card.forgetRequests();
    await new Promise((resolve) => setTimeout(resolve, RETRY));
  }
  version = state?.version ?? 0;
}
