import { Readout } from "./readout.js";
import { dragAlong } from "./slider.js";

const LONGEST_TICK = 250; // milliseconds, so that a hidden tab resumes where it was
const SEEN = 0.25; // the share of the picture that must be on the screen for it to play
const icon = (path) => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
const MARKUP = `
  <canvas role="img"></canvas>
  <div class="controls">
    <button class="play" disabled>${icon("M8 5v14l11-7z")}${icon("M6 5h4v14H6zm8 0h4v14h-4z")}</button>
    <button class="back" disabled>${icon("M14.5 5.5L16 7l-5 5 5 5-1.5 1.5L8 12z")}</button>
    <button class="forward" disabled>${icon("M9.5 5.5L8 7l5 5-5 5 1.5 1.5L16 12z")}</button>
    <span class="rail"><input class="seek" type="range" min="0" value="0" disabled></span>
    <span class="step"></span>
    <button class="full" disabled>${icon("M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z")}</button>
  </div>
  <div class="chapters" role="group"></div>
  <div class="readout" aria-atomic="true"></div>`;

/** Plays a reel inside `root`, and sends it a "moved" event when the reader pauses, plays or seeks. */
export class Player {
  #root;
  #reel = null;
  #readout;
  #picture = new OffscreenCanvas(16, 9); // at its own size
  #context = this.#picture.getContext("2d", { willReadFrequently: true });
  #halves = [];
  #wanted = !matchMedia("(prefers-reduced-motion: reduce)").matches; // whether the reader wants it to play
  #seen = false;
  #timer = null;
  time = null; // of the frame on the screen
  pausedAt = null; // the time at which the reader has stopped it, unless that is the end

  constructor(root, { keysFrom = root } = {}) {
    this.#root = root;
    root.classList.add("player");
    root.innerHTML = MARKUP;
    this.canvas = this.#part("canvas");
    this.canvas.onclick = this.#part(".play").onclick = () => this.#toggle();
    this.#part(".back").onclick = () => this.#step(-1);
    this.#part(".forward").onclick = () => this.#step(1);
    this.#part(".full").onclick = () => this.#fillScreen();
    this.#part(".full").hidden = !document.fullscreenEnabled;
    dragAlong(this.#part(".rail"), this.#part(".seek"), (frame) => this.#seek(frame));
    this.#part(".seek").oninput = (event) => this.#seek(event.target.valueAsNumber);
    keysFrom.addEventListener("keydown", (event) => this.#press(event));
    // Some browsers press a focused button when Space is let go.
    keysFrom.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
    const noteSeen = (entries) => {
      this.#seen = entries.at(-1).intersectionRatio >= SEEN;
      this.#run();
    };
    new IntersectionObserver(noteSeen, { threshold: SEEN }).observe(this.canvas);
    new ResizeObserver(() => this.#paint()).observe(this.canvas);
  }

  get aspect() {
    return this.#picture.width / this.#picture.height;
  }

  /** The height that it takes when nothing makes the picture shrink. */
  get fullHeight() {
    const picture = this.#root.clientWidth / this.aspect;
    const bars = this.#part(".controls").offsetHeight + this.#part(".chapters").offsetHeight;
    return Math.ceil(picture + bars + this.#part(".readout").scrollHeight);
  }

  get wantsToPlay() {
    return this.#wanted;
  }

  /** Goes on from the still, if one was shown, or from where another player was. */
  load(reel, { time = this.time, playing = this.#wanted } = {}) {
    const from = time ?? (playing ? 0 : Infinity);
    this.#wanted = playing;
    this.#reel = reel;
    this.#root.lang = reel.lang;
    this.#readout = new Readout(this.#part(".readout"), reel.captions, reel.notes);
    this.#name(".back", reel.words.back, "←");
    this.#name(".forward", reel.words.forward, "→");
    this.#name(".full", reel.words["full screen"], "F");
    this.#part(".seek").ariaLabel = this.#part(".step").title = reel.words.step;
    this.#part(".seek").max = reel.last;
    this.#part(".step").style.minWidth = `${Math.max(...reel.counters.map((text) => text.length))}ch`;
    this.#part(".chapters").replaceChildren(...reel.chapters.map((chapter, at) => this.#chapterButton(chapter, at + 1)));
    this.#prepare(reel.size, reel.alt);
    for (const control of this.#root.querySelectorAll(":disabled")) control.disabled = false;
    this.#show(Math.max(0, reel.times.findLastIndex((each) => each <= from)));
    this.#matchGround();
    this.#run();
  }

  /** One picture, in place of a reel that is still being drawn. */
  hold(image, time, alt) {
    this.#reel = null;
    this.time = time;
    this.#prepare([image.width, image.height], alt);
    this.#context.drawImage(image, 0, 0);
    this.#paint();
    this.#matchGround();
    this.#run();
  }

  #part(selector) {
    return this.#root.querySelector(selector);
  }

  #name(selector, words, key) {
    Object.assign(this.#part(selector), { ariaLabel: words, title: `${words} (${key})` });
  }

  /** It goes to the chapter's start, and the film plays on if it was playing. */
  #chapterButton({ title, frame }, number) {
    const onclick = () => this.#reel && this.#seek(frame, this.#isPlaying());
    return Object.assign(document.createElement("button"), { textContent: `${number} ${title}`, title, onclick });
  }

  #prepare([width, height], alt) {
    Object.assign(this.#picture, { width, height });
    this.canvas.ariaLabel = alt;
    this.canvas.style.aspectRatio = `${width} / ${height}`;
    this.#root.classList.toggle("waiting", !this.#reel);
  }

  /** Browsers break thin strokes when they shrink a picture to less than half, so it is halved here first. */
  #paint() {
    const wanted = this.canvas.clientWidth * devicePixelRatio || this.#picture.width;
    const draw = (from, onto, shrink) => {
      Object.assign(onto, { width: Math.ceil(from.width / shrink), height: Math.ceil(from.height / shrink) });
      onto.getContext("2d").drawImage(from, 0, 0, onto.width, onto.height);
      return onto;
    };
    let picture = this.#picture;
    for (let level = 0; picture.width >= 4 * wanted; level++) {
      picture = draw(picture, (this.#halves[level] ??= new OffscreenCanvas(1, 1)), 2);
    }
    draw(picture, this.canvas, picture.width >= 2 * wanted ? 2 : 1);
  }

  #matchGround() {
    const [red, green, blue] = this.#context.getImageData(0, 0, 1, 1).data;
    this.#root.style.background = `rgb(${red} ${green} ${blue})`;
    this.#root.style.colorScheme = 0.3 * red + 0.59 * green + 0.11 * blue < 122 ? "dark" : "light";
    this.#root.dataset.ground = this.#root.style.colorScheme;
  }

  #show(frame) {
    const reel = this.#reel;
    reel.wind(frame);
    this.time = reel.times[frame];
    this.#context.putImageData(reel.image, 0, 0);
    this.#paint();
    const step = reel.counters[frame];
    Object.assign(this.#part(".seek"), { value: frame, ariaValueText: step });
    this.#part(".seek").style.setProperty("--share", frame / (reel.last || 1));
    this.#part(".step").textContent = step;
    const chapter = reel.chapters.findLastIndex((each) => each.frame <= frame);
    [...this.#part(".chapters").children].forEach((button, at) => (button.ariaCurrent = String(at === chapter)));
    this.#readout.show(reel.captions[frame], reel.notes[frame]);
  }

  /** Plays for as long as that is wanted and can be seen. */
  #run() {
    cancelAnimationFrame(this.#timer);
    const reel = this.#reel;
    if (!reel) return;
    const playing = this.#isPlaying();
    this.#root.classList.toggle("playing", playing);
    this.#name(".play", reel.words[playing ? "pause" : "play"], "Space");
    this.#part(".readout").ariaLive = playing ? "off" : "polite";
    let [before, shownFor] = [performance.now(), 0];
    const tick = (now) => {
      shownFor += Math.min(now - before, LONGEST_TICK);
      before = now;
      let frame = reel.frame;
      while (shownFor > reel.delays[frame] && (reel.loop || frame < reel.last)) {
        shownFor -= Math.max(reel.delays[frame], 0.1);
        frame = (frame + 1) % reel.times.length;
      }
      if (frame !== reel.frame) this.#show(frame);
      if (this.#isPlaying()) this.#timer = requestAnimationFrame(tick);
      else this.#run();
    };
    if (playing && this.#seen) this.#timer = requestAnimationFrame(tick);
  }

  #isPlaying() {
    return this.#wanted && (this.#reel.loop || this.#reel.frame < this.#reel.last);
  }

  #want(playing) {
    this.#wanted = playing;
    this.pausedAt = playing || this.#reel.frame === this.#reel.last ? null : this.time;
    this.#run();
    this.#root.dispatchEvent(new Event("moved"));
  }

  #toggle() {
    if (!this.#reel) return;
    const playing = this.#isPlaying();
    if (!playing && this.#reel.frame === this.#reel.last) this.#show(0);
    this.#want(!playing);
  }

  #seek(frame, playing = false) {
    if (!this.#reel) return;
    this.#show(frame);
    this.#want(playing);
  }

  /** To the next snapshot in that direction, past any frames that glide to it. */
  #step(direction) {
    if (!this.#reel) return;
    const { stops, frame, last } = this.#reel;
    this.#seek(direction > 0 ? (stops.find((stop) => stop > frame) ?? last) : (stops.findLast((stop) => stop < frame) ?? 0));
  }

  #fillScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) this.#root.requestFullscreen();
  }

  #press(event) {
    const actions = {
      " ": () => this.#toggle(),
      ArrowLeft: () => this.#step(-1),
      ArrowRight: () => this.#step(1),
      Home: () => this.#seek(0),
      End: () => this.#seek(this.#reel?.last),
      f: () => this.#fillScreen(),
    };
    // A lecturer's remote control sends these, and with the screen filled there is no page for them to scroll.
    if (document.fullscreenElement) Object.assign(actions, { PageUp: actions.ArrowLeft, PageDown: actions.ArrowRight });
    const action = actions[event.key === "F" ? "f" : event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const isSwitch = action === actions[" "] || action === actions.f;
    if (!(isSwitch && event.repeat)) action();
  }
}
