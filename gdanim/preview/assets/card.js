import { Player } from "./player.js";
import { Reel } from "./reel.js";
import { fetchFrom, post } from "./requests.js";
import { Tools, fromTemplate } from "./tools.js";
import { say } from "./words.js";

const COPIED_FOR = 1500; // milliseconds
const FLAG = /(?<= )(--?[\w-]+)/; // a line must not break at its hyphens

const inUnits = (bytes) => (bytes >= 1e6 ? `${(bytes / 1e6).toFixed(2)} MB` : `${Math.round(bytes / 1e3)} kB`);

/** Unchanged text is left alone, so that it stays selected and is not read aloud again. */
function write(element, text) {
  if (element.textContent === text) return;
  const unbroken = (textContent) => Object.assign(document.createElement("span"), { className: "flag", textContent });
  element.replaceChildren(...text.split(FLAG).map((piece, at) => (at % 2 ? unbroken(piece) : piece)));
}

/** One figure on the page. */
export class Card {
  #name;
  #tools;
  #figure = null; // as the server last described it
  #onScreen = { id: null, isReel: false };
  #isFetching = false;
  #unsent = [];
  #waiting = []; // for the picture to catch up with the controls
  #reader = [];
  #isSending = false;
  #awaited = 0; // the first version of the state that knows of every change that was sent
  #version = 0;

  constructor(name) {
    this.#name = name;
    this.element = fromTemplate("card");
    this.element.id = `figure-${name}`;
    this.element.ariaLabel = this.#part("h2").textContent = name;
    this.player = new Player(this.#part(".screen"));
    this.player.canvas.onclick = (event) => this.#click(event);
    this.#tools = new Tools(this.#part(".tools"), (change) => this.#send(change));
    this.#part(".reset").onclick = () => this.#send({ reset: true });
    for (const button of this.element.querySelectorAll(".download")) button.onclick = () => this.#download(button.dataset.part);
    for (const button of this.element.querySelectorAll(".text button")) button.onclick = () => this.#copy(button);
  }

  show(figure, { version, reader }) {
    [this.#figure, this.#version, this.#reader] = [figure, version, reader];
    this.#refresh();
    this.#fetchPicture();
  }

  /** What is wrong with it. Nothing is, if its table merely has more number columns than x and y. */
  get error() {
    const hasOnlyAChoice = this.#needsColumns && this.#figure.problem.columns.numbers.length > 2;
    return [this.#figure.fault, hasOnlyAChoice ? "" : this.#figure.error].filter(Boolean).join("\n");
  }

  /** Whether a button waits for it, so that it must be drawn even if it is off the screen. */
  get isAwaited() {
    return this.#waiting.length > 0;
  }

  get #needsColumns() {
    const { drawing, problem } = this.#figure;
    return !drawing && problem?.columns.numbers.length > 0 && !(problem.x.length && problem.y);
  }

  get #isBehind() {
    return this.#figure.busy || this.#isSending || this.#version < this.#awaited;
  }

  /** A preview that is started again counts its versions from the beginning. */
  forgetRequests() {
    this.#awaited = 0;
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }

  /** One request at a time. A change that comes meanwhile replaces the last if it sets the same, as a slider's do. */
  async #send(change) {
    if (String(Object.keys(this.#unsent.at(-1) ?? {})) === String(Object.keys(change))) this.#unsent.pop();
    this.#unsent.push(change);
    if (this.#isSending) return;
    this.#isSending = true;
    this.#refresh();
    while (this.#unsent.length) {
      this.#awaited = (await post(`/figures/${encodeURIComponent(this.#name)}`, this.#unsent.shift())) ?? 0;
    }
    this.#isSending = false;
    this.#refresh();
  }

  #refresh() {
    const { drawing, problem, error, tried } = this.#figure;
    const isWhole = !drawing || (this.#onScreen.id === drawing.id && this.#onScreen.isReel) || drawing.failed.includes("reel");
    this.element.ariaBusy = this.#isBehind || !isWhole;
    this.element.classList.toggle("empty", !drawing);
    write(this.#part(".error"), this.error);
    write(this.#part(".status"), this.#status(isWhole));
    this.#part(".invitation").hidden = !this.#needsColumns;
    this.#part(".tools").hidden = !problem;
    this.#part(".reset").hidden = !tried.length;
    this.#tools.mark(tried);
    if (problem && !this.#isBehind) this.#tools.showProblem(problem);
    // A value that was refused stays in its control, to be mended.
    if (drawing && !this.#isBehind && !(error && tried.length)) this.#tools.show(drawing.controls);
    if (drawing && drawing.id === this.#onScreen.id) this.#describe(drawing);
    this.#waiting = this.#waiting.filter((isDone) => this.#isBehind || !isDone());
  }

  #status(isWhole) {
    if (this.#figure.missed) return say("To move the start, click on the contours or the bowl.");
    if (this.#isBehind || !isWhole) return say(this.#isBehind ? "Drawing…" : "Drawing the clip…");
    const lacking = this.#reader.filter((variant) => !this.#figure.version.includes(variant));
    return lacking.length ? say("For a version of its own, publish it with variants {0}.", lacking.join(",")) : "";
  }

  /** The drawing of all that has been typed, with that part. It is null if there can be none. */
  #caughtUp(part = "png") {
    return new Promise((resolve) => {
      this.#waiting.push(() => {
        const { drawing, error } = this.#figure;
        const hasFailed = Boolean(error) || drawing.failed.includes(part);
        if (hasFailed || drawing.sizes[part]) resolve(hasFailed ? null : drawing);
        return hasFailed || drawing.sizes[part];
      });
      this.#refresh();
      this.element.dispatchEvent(new Event("moved"));
    });
  }

  #describe(drawing) {
    write(this.#part(".command"), drawing.command);
    write(this.#part(".toml"), drawing.toml);
    const lines = [...drawing.summary, ...drawing.notes];
    const list = this.#part(".summary");
    if (list.children.length !== lines.length) list.replaceChildren(...lines.map(() => document.createElement("li")));
    lines.forEach((line, at) => write(list.children[at], line));
    for (const button of this.element.querySelectorAll(".download")) {
      const size = drawing.sizes[button.dataset.part];
      button.disabled = drawing.failed.includes(button.dataset.part);
      write(button.lastChild, size ? inUnits(size) : button.disabled ? say("failed") : "…");
    }
  }

  /** Brings the player up to date: first with the still, and then with the reel. */
  async #fetchPicture() {
    const { drawing } = this.#figure;
    const isNew = drawing && drawing.id !== this.#onScreen.id;
    if (this.#isFetching || !(isNew || (drawing?.sizes.reel && !this.#onScreen.isReel))) return;
    this.#isFetching = true;
    const content = await fetchFrom(`/drawings/${drawing.id}.${isNew ? "png" : "reel"}`, isNew ? "blob" : "text");
    if (content) {
      if (isNew) this.player.hold(await createImageBitmap(content), drawing.time, drawing.alt);
      else this.player.load(await Reel.read(content));
      this.#onScreen = { id: drawing.id, isReel: !isNew };
      this.element.style.setProperty("--aspect", this.player.aspect);
      this.#describe(drawing);
      this.#refresh();
    }
    this.#isFetching = false;
    if (content || this.#figure.drawing.id !== drawing.id) this.#fetchPicture();
  }

  #click({ offsetX, offsetY, target: canvas }) {
    // The picture may stand in the middle of a larger box, as on the full screen.
    const width = Math.min(canvas.clientWidth, canvas.clientHeight * this.player.aspect);
    const across = 0.5 + (offsetX - canvas.clientWidth / 2) / width;
    const down = 0.5 + (offsetY - canvas.clientHeight / 2) / (width / this.player.aspect);
    if (this.player.time === null || Math.min(across, down) < 0 || Math.max(across, down) > 1) return;
    this.#send({ click: { across, down, time: this.player.time, run: this.#tools.movedStart } });
  }

  async #download(part) {
    const drawing = await this.#caughtUp(part);
    const link = document.createElement("a");
    if (drawing) Object.assign(link, { href: `/drawings/${drawing.id}.${part}`, download: `${this.#name}.${part}` }).click();
  }

  /** A page may write to the clipboard only during the click, so the text is given as a promise. */
  async #copy(button) {
    const kind = button.nextElementSibling.className; // "command" or "toml"
    const text = this.#caughtUp().then((drawing) => new Blob([drawing[kind]], { type: "text/plain" }));
    const written = Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
    button.textContent = say(await written.then(() => "Copied", () => "Not copied"));
    setTimeout(() => (button.textContent = say("Copy")), COPIED_FOR);
  }
}
