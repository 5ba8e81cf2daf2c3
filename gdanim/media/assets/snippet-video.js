// The onloadstart of a <video> with variants. A browser chooses a source only once, and takes its shape too late.
let shown;
const choose = () => {
  const source = [...this.children].find((each) => matchMedia(each.media).matches);
  [this.width, this.height] = source.dataset.size.split('x');
  if (shown && shown !== source) {
    const time = this.currentTime;
    if (this.played.length) this.autoplay = !this.paused;
    this.load();
    this.currentTime = time;
  }
  shown = source;
};
for (const source of this.children) matchMedia(source.media).onchange = choose;
this.onloadstart = null;
choose();
