/** The frames of a clip, from the stream that player.py writes. */
export class Reel {
  static async read(base64) {
    const deflated = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
    const inflated = deflated.stream().pipeThrough(new DecompressionStream("deflate"));
    const view = new DataView(await new Response(inflated).arrayBuffer());
    const chunks = [];
    for (let at = 0; at < view.byteLength; at += 4 + chunks.at(-1).length) {
      chunks.push(new Uint8Array(view.buffer, at + 4, view.getUint32(at, true)));
    }
    return new Reel(JSON.parse(new TextDecoder().decode(chunks[0])), chunks.slice(1));
  }

  #patches;
  #entries;

  constructor(header, patches) {
    Object.assign(this, header);
    this.#patches = patches;
    this.#entries = new Uint8Array(this.size[0] * this.size[1]);
    this.image = new ImageData(...this.size);
    this.image.data.fill(255);
    this.last = this.times.length - 1;
    this.frame = -1;
  }

  /** Makes `image` show that frame. */
  wind(frame) {
    while (this.frame < frame) this.#swap(++this.frame);
    while (this.frame > frame) this.#swap(this.frame--);
  }

  // A patch trades its entries for those on the screen, so applying it again undoes it.
  #swap(frame) {
    const [lengths, patch] = this.#patches.slice(2 * frame, 2 * frame + 2);
    const [entries, pixels, palette] = [this.#entries, this.image.data, this.palette];
    let [pixel, next, skipping] = [0, 0, true];
    for (const length of lengths) {
      const end = pixel + length;
      for (; !skipping && pixel < end; pixel++, next++) {
        const entry = patch[next];
        patch[next] = entries[pixel];
        entries[pixel] = entry;
        for (let channel = 0; channel < 3; channel++) pixels[4 * pixel + channel] = palette[3 * entry + channel];
      }
      pixel = end;
      if (length < 255) skipping = !skipping;
    }
  }
}
