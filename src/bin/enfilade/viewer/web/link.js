// A view that is given in the address, as in `page.html#tick=64&at=0,0,2&distance=50`.

export function followLink({ recording, playback, camera, panel }) {
  const settings = new URLSearchParams(location.hash.slice(1));
  /** Does nothing unless the setting is so many numbers. */
  const read = (name, count, apply) => {
    const numbers = settings.get(name)?.split(",").map(Number.parseFloat) ?? [];
    if (numbers.length === count && numbers.every(Number.isFinite)) apply(...numbers);
  };
  read("tick", 1, (tick) => {
    playback.seek(tick - recording.firstTick);
    playback.isPlaying = false;
  });
  read("panel", 1, (isOpen) => panel.setOpen(isOpen !== 0));
  read("fog", 1, (team) => panel.showFog(team));
  read("yaw", 1, (yaw) => camera.orbit(yaw - camera.yaw, 0));
  read("pitch", 1, (pitch) => camera.orbit(0, pitch - camera.pitch));
  read("distance", 1, (distance) => camera.zoom(distance / camera.distance));
  read("at", 3, (...target) => Object.assign(camera, { target }));
}
