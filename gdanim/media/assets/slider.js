const THUMB = 14; // pixels, as in player.css
const SLOP = 8; // pixels that a finger moves before its direction is clear

/**
 * Lets the pointer move a slider through the track round it. A browser's own slider jumps as soon as it is touched,
 * though the reader may mean to scroll. Here a finger must tap it, or move along it.
 */
export function dragAlong(track, slider, seek) {
  let [down, isDragging] = [null, false];
  const follow = ({ clientX }) => {
    const { left, width } = slider.getBoundingClientRect();
    const share = Math.min(1, Math.max(0, (clientX - left - THUMB / 2) / (width - THUMB)));
    seek(Math.round(share * slider.max));
  };
  track.onpointerdown = (event) => {
    if (event.button) return;
    [down, isDragging] = [event, event.pointerType === "mouse"];
    track.setPointerCapture(event.pointerId);
    if (isDragging) follow(event);
  };
  track.onpointermove = (event) => {
    isDragging ||= down && Math.abs(event.clientX - down.clientX) > Math.max(SLOP, Math.abs(event.clientY - down.clientY));
    if (isDragging) follow(event);
  };
  track.onpointerup = (event) => {
    if (down && Math.abs(event.clientY - down.clientY) < SLOP) follow(event);
    if (down) slider.focus({ preventScroll: true, focusVisible: false });
  };
  track.onlostpointercapture = () => ([down, isDragging] = [null, false]);
}
