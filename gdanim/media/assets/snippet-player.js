// The onload of a player's <iframe>. It tells the player which variant suits the reader, and takes its height.
const variants = Object.entries(JSON.parse(this.dataset.variants || '{}'));
const tell = () => {
  const variant = variants.find(([query]) => matchMedia(query).matches);
  this.contentWindow.postMessage({ plain: this.src, variant: variant && new window.URL(variant[1], this.baseURI).href }, '*');
};
for (const [query] of variants) matchMedia(query).onchange = tell;
window.addEventListener('message', (event) => {
  if (event.source === this.contentWindow) this.style.height = event.data + 'px';
});
this.onload = tell;
tell();
