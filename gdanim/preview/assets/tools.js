import { say } from "./words.js";

// In powers of ten: how far a slider reaches below and above the critical rate, or else round the rate in use.
const [BELOW_CRITICAL, ABOVE_CRITICAL, ROUND_RATE] = [3, 0.6, 2];

const MODELS = {
  line: "Straight line",
  "poly:2": "Parabola",
  "poly:3": "Cubic curve",
  "poly:5": "Curve of degree 5",
  logistic: "Classes, straight boundary",
  "logistic:2": "Classes, curved boundary",
  "net:8": "Neural network",
};
const LESSONS = { one: "One descent", lr: "Learning rates", scale: "Feature scaling", optimizer: "Optimizer race", model: "Overfitting" };

export const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

const rateAt = (slider) => Number((10 ** slider.valueAsNumber).toPrecision(2));

/** Leaves a field alone while the author is typing in it. */
function fill(field, value) {
  if (!field.dataset.isTyping) field.value = value;
}

/** Makes a fieldset hold that many rows, and keeps those that it has, with their focus. */
function rowsOf(fieldset, count, make) {
  const box = fieldset.querySelector("div");
  fieldset.hidden = !count;
  while (box.children.length > count) box.lastChild.remove();
  while (box.children.length < count) box.append(make());
  return [...box.children];
}

const nameOf = (words, run, count) => (count > 1 ? say("{0} of run {1}", say(words), run + 1) : say(words));
const asTheyAre = (names) => names.map((name) => [name, name]);
const translated = (titles) => Object.entries(titles).map(([name, title]) => [name, say(title)]);

/** Makes a fieldset hold a menu for each value. A value that is none of the choices is added to them. */
function showMenus(fieldset, values, choices, name) {
  const menus = rowsOf(fieldset, values.length, () => document.createElement("select"));
  menus.forEach((menu, at) => {
    const own = choices.some(([value]) => value === values[at]) ? choices : [[values[at], values[at] || "…"], ...choices];
    if (menu.dataset.choices !== JSON.stringify(own)) menu.replaceChildren(...own.map(([value, title]) => new Option(title, value)));
    menu.dataset.choices = JSON.stringify(own);
    Object.assign(menu, { value: values[at], ariaLabel: name(at) });
  });
  return menus;
}

function showRate(row, { value, critical, run }, name) {
  const [slider, field] = row.querySelectorAll("input");
  row.hidden = value === null;
  row.querySelector(".run").textContent = run;
  fill(field, value ?? "good");
  if (value === null) return;
  // The scale stays put while the author moves along it.
  const power = Math.log10(value);
  if (row.dataset.critical !== String(critical) || (rateAt(slider) !== value && !(slider.min < power && power < slider.max))) {
    const limit = Math.log10(critical);
    const ends = critical ? [limit - BELOW_CRITICAL, limit + ABOVE_CRITICAL] : [power - ROUND_RATE, power + ROUND_RATE];
    slider.min = Math.min(ends[0], power - ABOVE_CRITICAL).toFixed(1);
    slider.max = Math.max(ends[1], power + ABOVE_CRITICAL).toFixed(1);
    slider.value = power;
    row.dataset.critical = critical;
    row.style.setProperty("--critical", critical ? (limit - slider.min) / (slider.max - slider.min) : 2);
    row.querySelector(".critical").textContent = critical ? say("diverges above {0}", critical) : "";
  }
  if (rateAt(slider) !== value) slider.value = power;
  Object.assign(slider, { ariaLabel: name, ariaValueText: value });
  field.ariaLabel = say("{0}, typed", name);
}

/** The controls of one figure. They pass each change to `send`. */
export class Tools {
  #form;

  constructor(form, send) {
    this.#form = form;
    const take = (control) => {
      const { option } = control.closest("fieldset").dataset;
      delete control.dataset.isTyping;
      const options = { x: ["x", "y"], y: ["x", "y"] }[option] ?? [option]; // one column must not shift the other
      if (option === "lr" && form.elements.together.checked) this.#shareRate(control.closest(".rate"));
      if (control.name !== "moved") send(Object.fromEntries(options.map((each) => [each, this.#valueOf(each)])));
    };
    form.onsubmit = (event) => event.preventDefault();
    form.onchange = ({ target }) => target.type !== "range" && take(target);
    form.addEventListener("focusout", ({ target }) => delete target.dataset.isTyping);
    form.oninput = ({ target }) => {
      if (target.type !== "range") return target.matches("[type=text], [type=number]") && (target.dataset.isTyping = "yes");
      target.closest(".rate").lastElementChild.value = rateAt(target);
      take(target);
    };
  }

  /** The run whose start a click on the picture moves. */
  get movedStart() {
    return Math.max(0, this.#all("start", "[type=radio]").findIndex((radio) => radio.checked));
  }

  mark(tried) {
    for (const fieldset of this.#form.querySelectorAll("fieldset")) {
      fieldset.classList.toggle("tried", tried.includes(fieldset.dataset.option));
    }
  }

  showProblem({ columns: { numbers, words }, x, y, models, lesson, lessons }) {
    const show = (option, values, choices, name) => showMenus(this.#fieldset(option), values, choices, name);
    const hasColumns = numbers.length > 0;
    const hasMore = numbers.length + words.length > x.length + 1;
    const features = [["", x.length ? say("(no other)") : "…"], ...asTheyAre([...numbers, ...words])];
    show("x", hasColumns ? [...x, ...(hasMore ? [""] : [])] : [], features, (at) => `${say("Column x")}${at ? ` ${at + 1}` : ""}`);
    show("y", hasColumns ? [y] : [], asTheyAre([...numbers, ...words]), () => say("Column y"));
    show("model", models, translated(MODELS), (run) => nameOf("Model", run, models.length));
    const offered = translated(LESSONS).filter(([name]) => lessons.includes(name));
    show("lesson", lessons.length ? [lesson in LESSONS ? lesson : ""] : [], offered, () => say("Lesson"));
  }

  show({ rates, isOneRate, optimizers, choices, starts, parameters, steps, theme, size, sizes }) {
    rowsOf(this.#fieldset("lr"), rates.length, () => fromTemplate("rate")).forEach((row, run) => {
      showRate(row, rates[run], nameOf("Learning rate", run, rates.length));
      row.querySelector(".critical").classList.toggle("repeated", rates[run].critical === rates[run + 1]?.critical);
    });
    this.#form.querySelector(".together").hidden = rates.length < 2;
    this.#form.elements.together.checked = isOneRate;
    const named = (run) => nameOf("Optimizer", run, optimizers.length);
    for (const menu of showMenus(this.#fieldset("optimizer"), optimizers, Object.entries(choices), named)) {
      menu.disabled = !(menu.value in choices); // a replay
    }
    showMenus(this.#fieldset("theme"), [theme], translated({ light: "Light", dark: "Dark" }), () => say("Theme"));
    // The empty value goes back to the saved size.
    const saved = sizes.includes(size) && !this.#fieldset("size").classList.contains("tried") ? [] : [["", say("As saved")]];
    showMenus(this.#fieldset("size"), [sizes.includes(size) ? size : ""], [...saved, ...translated(Object.fromEntries(asTheyAre(sizes)))], () => say("Size"));
    const moved = Math.min(this.movedStart, starts.length - 1);
    rowsOf(this.#fieldset("start"), starts.length, () => fromTemplate("start")).forEach((row, run) => {
      const [radio, field] = row.children;
      Object.assign(radio, { hidden: starts.length < 2, checked: run === moved, ariaLabel: say("A click moves run {0}", run + 1) });
      fill(field, starts[run].replaceAll(",", ", "));
      field.ariaLabel = nameOf("Start", run, starts.length);
    });
    this.#form.querySelector(".parameters").textContent = parameters.join(", ");
    fill(this.#form.elements.steps, steps);
  }

  /** Gives every run the rate in that row, or else in the first. */
  #shareRate(row) {
    const rows = this.#all("lr", ".rate:not([hidden])");
    const [slider, field] = (row ?? rows[0]).querySelectorAll("input");
    for (const each of rows) each.querySelector("[type=text]").value = field.value;
    for (const each of rows) each.querySelector("[type=range]").value = slider.value;
  }

  #fieldset(option) {
    return this.#form.querySelector(`[data-option=${option}]`);
  }

  #all(option, selector) {
    return [...this.#fieldset(option).querySelectorAll(selector)];
  }

  /** An empty field goes back to the saved value. */
  #valueOf(option) {
    const { steps, together } = this.#form.elements;
    if (option === "steps") return steps.value === "" ? null : Math.round(steps.valueAsNumber);
    const chosen = this.#all(option, "select").map((menu) => menu.value).filter(Boolean);
    if (["y", "lesson", "theme", "size"].includes(option)) return chosen[0] ?? null;
    if (["x", "model", "optimizer"].includes(option)) return chosen.length ? chosen : null;
    // NFKC turns the full-width digits of a Japanese keyboard into plain ones.
    const texts = this.#all(option, together.checked && option === "lr" ? ".rate:not([hidden]) [type=text]" : "[type=text]").map((field) => field.value.normalize("NFKC").trim());
    if (texts.includes("")) return null;
    if (option === "start") return texts.map((text) => text.replace(/\s*,\s*/g, ","));
    const rates = texts.map((text) => (Number.isFinite(Number(text)) ? Number(text) : text));
    return together.checked ? rates.slice(0, 1) : rates;
  }
}
