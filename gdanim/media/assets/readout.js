// Splitting at this leaves words at the even places and numbers at the odd ones.
const NUMBER = /((?<![\p{L}\d])[−-]?\d+(?:[.,]\d+)*(?:e[−+-]?\d+|\s?×\s?10[⁻⁰¹²³⁴-⁹]+)?)/u;

const piecesOf = (caption) => caption.split("\n").map((line) => line.split(NUMBER));

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** In widths of a digit. */
function widthOf(number) {
  const narrow = number.match(/[.,\s⁻⁰¹²³⁴-⁹]/g)?.length ?? 0;
  const signs = number.match(/[−+×]/g)?.length ?? 0;
  return number.length - 0.4 * narrow + 0.35 * signs;
}

/** A frame's note and numbers as text. Nothing moves while a clip plays, because each part has room for its largest. */
export class Readout {
  #widths = []; // of each number of each line
  #note = element("div", "note");
  #caption = element("div", "caption");

  constructor(root, captions, notes) {
    for (const caption of new Set(captions)) {
      piecesOf(caption).forEach((pieces, line) => {
        const widths = (this.#widths[line] ??= []);
        pieces.forEach((piece, place) => {
          if (place % 2) widths[place] = Math.max(widths[place] ?? 0, widthOf(piece));
        });
      });
    }
    const wordings = new Map(captions.map((caption) => [caption.split(NUMBER).filter((_, at) => at % 2 === 0).join(), caption]));
    const everyNote = [...new Set(notes)].map((note) => element("div", "room", note));
    const everyWording = [...wordings.values()].map((caption) => element("div", "room", ...this.#lines(caption)));
    root.replaceChildren(
      element("div", "notes", this.#note, ...everyNote),
      element("div", "captions", this.#caption, ...everyWording),
    );
  }

  show(caption, note) {
    this.#note.textContent = note;
    this.#caption.replaceChildren(...this.#lines(caption));
  }

  #lines(caption) {
    return piecesOf(caption).map((pieces, line) => {
      const parts = pieces.map((piece, place) => {
        if (place % 2 === 0) return piece;
        const number = element("span", "number", piece);
        number.style.minWidth = `${this.#widths[line][place]}ch`;
        return number;
      });
      return element("div", "line", ...parts);
    });
  }
}
