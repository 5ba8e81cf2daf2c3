import { Card } from "./card.js";
import { fetchFrom, post } from "./requests.js";
import { Screening } from "./screening.js";
import { say, speak } from "./words.js";

const RETRY = 1000; // milliseconds
const STOPPED = "The preview has stopped. Run gdanim preview again, and this page will go on.";
const $ = (selector) => document.querySelector(selector);
const cards = new Map();
const inView = new Set();
const myView = `/views/${crypto.randomUUID().replaceAll("-", "")}`; // each tab has its own
const screening = new Screening($("#film"), $("#watch"), tellView);
let pageError = "";

// The figures on the screen are drawn first, each at the step where the author has stopped it.
let lastView = Promise.resolve();
let viewIsQueued = false;
function tellView() {
  if (viewIsQueued) return;
  viewIsQueued = true;
  lastView = lastView.then(() => {
    viewIsQueued = false;
    const seen = [...cards].filter(([, card]) => inView.has(card.element) || card.isAwaited);
    if (screening.isOpen) return post(myView, { "": null }); // the film has no name, and hides the figures
    return post(myView, Object.fromEntries(seen.map(([name, card]) => [name, card.player.pausedAt])));
  });
}

function noteView(entries) {
  for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
  tellView();
  showErrors();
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

/** A figure shows its own error. The foot of the window has those of the file, and of figures that are out of sight. */
function showErrors() {
  const broken = [...cards].filter(([, card]) => card.error && !inView.has(card.element));
  const link = ([name, card]) => Object.assign(document.createElement("a"), { href: `#figure-${name}`, textContent: `${name}: ${card.error}` });
  const links = broken.map(link);
  const text = pageError + links.map((each) => each.textContent).join("");
  if ($("#error").textContent !== text) $("#error").replaceChildren(...(pageError ? [pageError] : []), ...links);
  const isBroken = pageError || [...cards.values()].some((card) => card.error);
  document.title = `${isBroken ? "⚠ " : ""}${$("#title").textContent || "preview"} · gdanim`;
}

function show(state) {
  speak(state.lang);
  $("#title").textContent = state.title;
  for (const { name } of switches) document.documentElement.classList.toggle(name, state.reader.includes(name));
  if (String(state.reader) !== shownReader) for (const each of switches) each.checked = state.reader.includes(each.name);
  shownReader = String(state.reader);
  arrange(state.figures.map((figure) => figure.name));
  for (const figure of state.figures) cards.get(figure.name).show(figure, state);
  $("#watch").hidden = state.figures.length < 2;
  screening.show(state);
}

const switches = [...document.querySelectorAll("#reader input")];
let shownReader = null;
$("#reader").onchange = () => post("/reader", switches.filter((each) => each.checked).map((each) => each.name));
addEventListener("focus", tellView);
addEventListener("pagehide", () => post(myView, {}));

for (let version = 0; ; ) {
  // A browser keeps only six requests open to one address, so a hidden tab must not hold one.
  while (document.hidden) await new Promise((resolve) => (document.onvisibilitychange = resolve));
  const state = await fetchFrom(`/state/${version}`, "json");
  if (state) show(state);
  pageError = state ? state.error : say(STOPPED);
  showErrors();
  if (state && !version) tellView();
  if (!state) {
    for (const card of cards.values()) card.forgetRequests();
    await new Promise((resolve) => setTimeout(resolve, RETRY));
  }
  version = state?.version ?? 0;
}
