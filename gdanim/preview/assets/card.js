import { Player } from "./player.js";
import { Reel } from "./reel.js";
import { fetchFrom, post } from "./requests.js";
import { Tools, fromTemplate } from "./tools.js";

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
  #unsent = null;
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
    this.#part(".reset").onclick = () => this.#send(Object.fromEntries(this.#figure.tried.map((name) => [name, null])));
    for (const button of this.element.querySelectorAll(".text button")) button.onclick = () => this.#copy(button);
  }

  show(figure, version, fileError) {
    const hadPhoneVariant = Boolean(this.#figure?.drawing?.hasPhoneVariant);
    [this.#figure, this.#version] = [figure, version];
    if (!hadPhoneVariant && document.body.classList.contains("phone")) this.showAsOnPhone(true);
    write(this.#part(".error"), figure.error === fileError ? "" : figure.error);
    this.#refresh();
    this.#fetchPicture();
  }

  /** Readers on a phone get the phone layout only if the post publishes one. */
  showAsOnPhone(isPhone) {
    if (this.#figure.drawing?.hasPhoneVariant) this.#send({ size: isPhone ? "phone" : null });
  }

  /** A preview that is started again counts its versions from the beginning. */
  forgetRequests() {
    this.#awaited = 0;
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }

  /** One request at a time. Changes that come meanwhile are merged, so only the newest values go. */
  async #send(change) {
    this.#unsent = { ...this.#unsent, ...change };
    if (this.#isSending) return;
    this.#isSending = true;
    this.#refresh();
    while (this.#unsent) {
      const message = this.#unsent;
      this.#unsent = null;
      this.#awaited = (await post(`/figures/${encodeURIComponent(this.#name)}`, message)) ?? 0;
    }
    this.#isSending = false;
    this.#refresh();
  }

  #refresh() {
    const { drawing, busy, error, hint, tried } = this.#figure;
    const isBehind = busy || this.#isSending || this.#version < this.#awaited;
    const isWhole = !drawing || (this.#onScreen.id === drawing.id && this.#onScreen.isReel) || drawing.failed.includes("reel");
    this.element.ariaBusy = isBehind || !isWhole;
    this.element.classList.toggle("empty", !drawing);
    write(this.#part(".status"), hint || (isBehind ? "Drawing…" : isWhole ? "" : "Drawing the clip…"));
    this.#part(".reset").hidden = !tried.length;
    this.#tools.mark(tried);
    // A value that was refused stays in its control, to be mended.
    if (drawing && !isBehind && !(error && tried.length)) this.#tools.show(drawing.controls);
    if (drawing && drawing.id === this.#onScreen.id) this.#describe(drawing);
  }

  #describe(drawing) {
    write(this.#part(".command"), drawing.command);
    write(this.#part(".toml"), drawing.toml);
    const lines = [...drawing.summary, ...drawing.notes];
    const list = this.#part(".summary");
    if (list.children.length !== lines.length) list.replaceChildren(...lines.map(() => document.createElement("li")));
    lines.forEach((line, at) => write(list.children[at], line));
    for (const link of this.element.querySelectorAll(".download")) {
      const { part } = link.dataset;
      const size = drawing.sizes[part];
      write(link.lastChild, size ? inUnits(size) : drawing.failed.includes(part) ? "failed" : "…");
      if (size) Object.assign(link, { href: `/drawings/${drawing.id}.${part}`, download: `${this.#name}.${part}` });
      else link.removeAttribute("href");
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

  async #copy(button) {
    await navigator.clipboard.writeText(button.nextElementSibling.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), COPIED_FOR);
  }
}
