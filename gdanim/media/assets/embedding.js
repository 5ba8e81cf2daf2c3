// What the player of another variant wrote in the address, if this one has taken over from it.
const handed = new URLSearchParams(location.hash.slice(1));

/** Plays the reel that is promised. In the <iframe> of a snippet, it also answers snippet-player.js. */
export async function playInPage(player, root, reel) {
  let shown = handed.get("variant") ?? ""; // not told by the address itself, which a host may rewrite
  let wanted = { variant: shown };

  function follow() {
    if (parent === window || document.fullscreenElement) return; // leaving the page would end the full screen
    const { plain, variant = "" } = wanted;
    if (variant === shown) return player.time !== null && parent.postMessage(player.fullHeight, "*");
    handed.set("variant", (shown = variant));
    if (player.time !== null) {
      handed.set("time", player.time);
      handed.set("playing", player.wantsToPlay);
    }
    const address = Object.assign(new URL(variant || plain), { hash: handed });
    if (address.protocol === location.protocol) location.replace(address);
  }

  // The frame asks as soon as the page has loaded, which is before the reel is ready.
  addEventListener("message", ({ source, data }) => {
    if (source === parent && typeof data?.plain === "string") wanted = data;
    follow();
  });
  const place = { time: Number(handed.get("time")), playing: handed.get("playing") === "true" };
  player.load(await reel, handed.has("time") ? place : {});
  document.documentElement.style.cssText = root.style.cssText;
  document.addEventListener("fullscreenchange", follow);
  new ResizeObserver(follow).observe(root);
}
