// In powers of ten: how far a slider reaches below and above the critical rate, or else round the rate in use.
const [BELOW_CRITICAL, ABOVE_CRITICAL, ROUND_RATE] = [3, 0.6, 2];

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

const nameOf = (words, run, count) => (count > 1 ? `${words} of run ${run + 1}` : words);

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
    row.querySelector(".critical").textContent = critical ? `diverges above ${critical}` : "";
  }
  if (rateAt(slider) !== value) slider.value = power;
  Object.assign(slider, { ariaLabel: name, ariaValueText: value });
  field.ariaLabel = `${name}, typed`;
}

/** The controls of one figure. They pass each change to `send`. */
export class Tools {
  #form;

  constructor(form, send) {
    this.#form = form;
    const take = (control) => {
      const { option } = control.closest("fieldset").dataset;
      delete control.dataset.isTyping;
      if (control.name !== "moved") send({ [option]: this.#valueOf(option) });
    };
    form.onsubmit = (event) => event.preventDefault();
    form.onchange = ({ target }) => target.type !== "range" && take(target);
    form.addEventListener("focusout", ({ target }) => delete target.dataset.isTyping);
    form.oninput = ({ target }) => {
      if (target.type !== "range") return (target.dataset.isTyping = "yes");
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

  show({ rates, optimizers, choices, starts, parameters, steps, theme, phone }) {
    rowsOf(this.#fieldset("lr"), rates.length, () => fromTemplate("rate")).forEach((row, run) => {
      showRate(row, rates[run], nameOf("Learning rate", run, rates.length));
      row.querySelector(".critical").classList.toggle("repeated", rates[run].critical === rates[run + 1]?.critical);
    });
    const newSelect = () => {
      const select = document.createElement("select");
      select.append(...Object.entries(choices).map(([name, title]) => new Option(title, name)));
      return select;
    };
    rowsOf(this.#fieldset("optimizer"), optimizers.length, newSelect).forEach((select, run) => {
      select.disabled = !(optimizers[run] in choices); // a replay
      select.value = optimizers[run];
      if (!select.value) select.add(new Option(optimizers[run], optimizers[run], true, true));
      select.ariaLabel = nameOf("Optimizer", run, optimizers.length);
    });
    const moved = Math.min(this.movedStart, starts.length - 1);
    rowsOf(this.#fieldset("start"), starts.length, () => fromTemplate("start")).forEach((row, run) => {
      const [radio, field] = row.children;
      Object.assign(radio, { hidden: starts.length < 2, checked: run === moved, ariaLabel: `A click moves run ${run + 1}` });
      fill(field, starts[run].replaceAll(",", ", "));
      field.ariaLabel = nameOf("Start", run, starts.length);
    });
    this.#form.querySelector(".parameters").textContent = parameters.join(", ");
    const { elements } = this.#form;
    fill(elements.steps, steps);
    elements.theme.value = theme;
    elements.size.checked = phone;
    elements.size.disabled = phone && !this.#fieldset("size").classList.contains("tried");
  }

  #fieldset(option) {
    return this.#form.querySelector(`[data-option=${option}]`);
  }

  #all(option, selector) {
    return [...this.#fieldset(option).querySelectorAll(selector)];
  }

  /** An empty field goes back to the saved value. */
  #valueOf(option) {
    const { steps, theme, size } = this.#form.elements;
    if (option === "steps") return steps.value === "" ? null : Math.round(steps.valueAsNumber);
    if (option === "theme") return theme.value;
    if (option === "size") return size.checked ? "phone" : null;
    // NFKC turns the full-width digits of a Japanese keyboard into plain ones.
    const texts = this.#all(option, "select, [type=text]").map((field) => field.value.normalize("NFKC").trim());
    if (texts.includes("")) return null;
    if (option === "start") return texts.map((text) => text.replace(/\s*,\s*/g, ","));
    return texts.map((text) => (Number.isFinite(Number(text)) ? Number(text) : text));
  }
}
