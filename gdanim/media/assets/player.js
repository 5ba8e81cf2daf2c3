const $ = (id) => document.getElementById(id);

async function readChunks(base64) {
  const deflated = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const inflated = deflated.stream().pipeThrough(new DecompressionStream("deflate"));
  const view = new DataView(await new Response(inflated).arrayBuffer());
  const chunks = [];
  for (let at = 0; at < view.byteLength; at += 4 + chunks.at(-1).length) {
    chunks.push(new Uint8Array(view.buffer, at + 4, view.getUint32(at, true)));
  }
  return chunks;
}

const [header, ...patches] = await readChunks($("frames").textContent);
const { steps, delays, captions, palette, loop } = JSON.parse(new TextDecoder().decode(header));
const last = steps.length - 1;
const context = $("picture").getContext("2d");
const image = context.createImageData($("picture").width, $("picture").height);
const entries = new Uint8Array(image.width * image.height);
let current = -1;
let timer = null;

// A patch trades its entries for those on the screen, so applying it again undoes it.
function swap(frame) {
  const [lengths, patch] = patches.slice(2 * frame, 2 * frame + 2);
  let [pixel, next, skipping] = [0, 0, true];
  for (const length of lengths) {
    const end = pixel + length;
    for (; !skipping && pixel < end; pixel++, next++) {
      const entry = patch[next];
      patch[next] = entries[pixel];
      entries[pixel] = entry;
      for (let channel = 0; channel < 3; channel++) {
        image.data[4 * pixel + channel] = palette[3 * entry + channel];
      }
    }
    pixel = end;
    if (length < 255) skipping = !skipping;
  }
}

function show(frame) {
  while (current < frame) swap(++current);
  while (current > frame) swap(current--);
  context.putImageData(image, 0, 0);
  $("slider").value = frame;
  $("slider").setAttribute("aria-valuetext", steps[frame]);
  $("step").textContent = `${steps[frame]} / ${steps[last]}`;
  $("caption").textContent = captions[frame];
}

function showPlaying(playing) {
  $("play").classList.toggle("playing", playing);
  $("play").setAttribute("aria-label", $("play").dataset[playing ? "pause" : "play"]);
  $("readout").setAttribute("aria-live", playing ? "off" : "polite");
}

function pause() {
  cancelAnimationFrame(timer);
  timer = null;
  showPlaying(false);
}

function play() {
  if (current === last) show(0);
  let before = performance.now();
  let shownFor = 0;
  const tick = (now) => {
    shownFor += Math.min(now - before, 250); // a hidden tab resumes where it was
    before = now;
    let frame = current;
    while (shownFor > delays[frame] && (loop || frame < last)) {
      shownFor -= Math.max(delays[frame], 0.1);
      frame = (frame + 1) % steps.length;
    }
    if (frame !== current) show(frame);
    if (frame === last && !loop) pause();
    else timer = requestAnimationFrame(tick);
  };
  timer = requestAnimationFrame(tick);
  showPlaying(true);
}

function seek(frame) {
  pause();
  show(Math.max(0, Math.min(frame, last)));
}

const toggle = () => (timer === null ? play() : pause());
const keys = {
  ArrowLeft: () => seek(current - 1),
  ArrowRight: () => seek(current + 1),
  Home: () => seek(0),
  End: () => seek(last),
  " ": toggle,
};

$("play").onclick = $("picture").onclick = toggle;
$("back").onclick = keys.ArrowLeft;
$("forward").onclick = keys.ArrowRight;
$("slider").max = last;
$("slider").oninput = (event) => seek(event.target.valueAsNumber);
document.onkeydown = (event) => {
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!(event.key in keys) || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};

image.data.fill(255);
show(0);

// The page takes the picture's background.
const [red, green, blue] = image.data;
document.documentElement.style.background = `rgb(${red} ${green} ${blue})`;
document.documentElement.classList.toggle("dark", red + green + blue < 384);

if (matchMedia("(prefers-reduced-motion: reduce)").matches) seek(last);
else play();
