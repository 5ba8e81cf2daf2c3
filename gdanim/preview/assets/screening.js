import { Player } from "./player.js";
import { Reel } from "./reel.js";
import { fetchFrom } from "./requests.js";
import { say } from "./words.js";

/** The post as one film, in a dialog. It is drawn only while that is open. */
export class Screening {
  #dialog;
  #player;
  #id = null; // of the reel that was last asked for

  /** `moved` is called when it opens or closes. */
  constructor(dialog, opener, moved) {
    this.#dialog = dialog;
    this.#player = new Player(dialog.querySelector(".screen"));
    dialog.onclose = moved;
    opener.onclick = () => {
      dialog.showModal();
      moved();
    };
  }

  get isOpen() {
    return this.#dialog.open;
  }

  async show({ film, error, figures }) {
    const faults = [error, ...figures.map((figure) => figure.fault), film.busy ? "" : film.error];
    this.#dialog.querySelector(".error").textContent = faults.filter(Boolean).join("\n");
    this.#dialog.querySelector(".status").textContent = film.busy ? say("Drawing the film…") : "";
    this.#dialog.ariaBusy = film.busy;
    if (!film.id || film.id === this.#id) return;
    const content = await fetchFrom(`/drawings/${(this.#id = film.id)}.reel`, "text");
    const reel = content && (await Reel.read(content));
    if (!reel || film.id !== this.#id) return;
    this.#dialog.querySelector(".screen").hidden = false;
    this.#player.load(reel);
  }
}
