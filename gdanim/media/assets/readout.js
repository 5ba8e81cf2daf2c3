// Splitting at this leaves words at the even places and numbers at the odd ones.
const NUMBER = /((?<![\p{L}\d])[−-]?\d+(?:[.,]\d+)*(?:e[−+-]?\d+|\s?×\s?10[⁻⁰¹²³⁴-⁹]+)?)/u;

// A line wraps between its clauses, but not at a comma inside brackets, as in f(x, y).
const BETWEEN_CLAUSES = /(?<=[,:]) (?![^(]*\))/;
// An equation that is longer than a whole line breaks before a sign, as in print, but not within (x − 1).
const BETWEEN_TERMS = / (?=[+−] (?![^+−(]*\)))/;
const spaced = (parts) => parts.flatMap((part) => [" ", part]).slice(1);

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
  #widths = new Map(); // of the widest number at each place
  #note = element("div", "note");
  #caption = element("div", "caption");

  constructor(root, captions, notes) {
    for (const caption of new Set(captions)) this.#lines(caption);
    const wordingOf = (caption) => caption.split(NUMBER).filter((_, at) => at % 2 === 0).join();
    const wordings = new Map(captions.map((caption) => [wordingOf(caption), caption]));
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
    return caption.split("\n").map((text, line) => {
      const clauses = text.split(BETWEEN_CLAUSES).map((clause, at) => this.#clause(clause, `${line} ${at}`));
      return element("div", "line", ...spaced(clauses));
    });
  }

  #clause(text, place) {
    if (!text.includes("=")) return element("span", "clause", ...this.#pieces(text, place));
    const terms = text.split(BETWEEN_TERMS).map((term, at) => element("span", "term", ...this.#pieces(term, `${place} ${at}`)));
    return element("span", "clause", ...spaced(terms));
  }

  #pieces(text, place) {
    return text.split(NUMBER).map((piece, at) => (at % 2 ? this.#number(piece, `${place} ${at}`) : piece));
  }

  #number(text, place) {
    this.#widths.set(place, Math.max(this.#widths.get(place) ?? 0, widthOf(text)));
    const number = element("span", "number", text);
    number.style.minWidth = `${this.#widths.get(place)}ch`;
    return number;
  }
}
