// Puts the viewer together, and draws a frame whenever something may have changed.

import { Camera } from "./camera.js";
import { byId, showMessage } from "./dom.js";
import { Finder } from "./finder.js";
import { listenToKeys, listenToPointers } from "./input.js";
import { showSelection } from "./inspector.js";
import { referenceOf } from "./keys.js";
import { Link } from "./link.js";
import { Looks } from "./palette.js";
import { Panel } from "./panel.js";
import { Playback } from "./playback.js";
import { Recording } from "./recording.js";
import { Scene } from "./scene.js";
import { Selection } from "./selection.js";
import { showNotices, showStatistics } from "./statistics.js";
import { Timeline } from "./timeline.js";
import { momentAt } from "./tracks.js";

const NO_WEBGL =
  "This page draws with WebGL 2, which this browser does not offer. " +
  "Turn on its hardware acceleration, or try another browser.";
const LOST_CONTEXT =
  "The browser took the graphics card away from this page. If it does not come back, load the page again.";
/** A throng is a blur as a whole, so it opens on this view of its middle. */
const CLOSE_UP = { yaw: -135, pitch: 30, distance: 120 };

class Viewer {
  constructor(gl, recording) {
    const looks = new Looks(recording);
    const { ground } = recording;
    const reach = ground
      ? Math.hypot(ground.high[0] - ground.low[0], ground.high[1] - ground.low[1])
      : 100;
    Object.assign(this, { gl, recording, looks });
    this.scene = new Scene(gl, recording, looks);
    this.camera = new Camera(recording.bounds(), reach);
    this.playback = new Playback(recording);
    this.timeline = new Timeline(recording, this.playback);
    this.panel = new Panel(recording, looks);
    this.selection = new Selection(this);
    this.finder = new Finder(this);
    this.link = new Link(this);
    /** What waits for the tracks of the moment that is shown. */
    this.errands = [];
    /** When the frame before was drawn, if time has run on since. */
    this.lastFrame = null;
    this.isFrameDue = false;
  }

  start() {
    document.title = `${this.recording.title} · Enfilade`;
    byId("title").textContent = this.recording.title;
    showNotices(this.recording);
    this.fitCanvas();
    this.camera.reset();
    if (this.recording.isCrowded && this.camera.distance > CLOSE_UP.distance)
      Object.assign(this.camera, CLOSE_UP);
    this.playback.isPlaying = !matchMedia("(prefers-reduced-motion)").matches;
    this.link.follow();

    byId("top").onclick = () => this.camera.toggleTop();
    byId("reset").onclick = () => this.resetView();
    byId("toggle-panel").onclick = () => this.panel.toggle();
    byId("open-help").onclick = () => byId("help").showModal();
    byId("follow").onclick = () => this.selection.toggleFollow();
    byId("deselect").onclick = () => this.selection.clear();
    byId("to-start").onclick = () => this.selection.jumpToStart();
    byId("to-end").onclick = () => this.selection.jumpToEnd();
    listenToKeys(this);
    listenToPointers(this);
    byId("canvas").addEventListener("webglcontextrestored", () => {
      this.scene = new Scene(this.gl, this.recording, this.looks);
      this.redraw();
    });
    for (const type of ["click", "input", "change", "keydown", "hashchange", "resize"]) {
      addEventListener(type, () => this.redraw());
    }
    this.recording.onLoad = () => this.redraw();
    this.redraw();
  }

  pan(across, away) {
    this.selection.isFollowed = false;
    this.camera.pan(across, away);
  }

  resetView() {
    this.selection.isFollowed = false;
    this.camera.reset();
  }

  /** Does something with the moment that is shown, as soon as its tracks can be read. */
  withMoment(errand) {
    const moment = momentAt(this.playback.time);
    if (this.scene.prepare(moment, this.panel.trailTicks)) errand(moment);
    else this.errands.push(errand);
  }

  redraw() {
    byId("canvas").ariaBusy = true;
    if (this.isFrameDue) return;
    this.isFrameDue = true;
    requestAnimationFrame((now) => {
      this.isFrameDue = false;
      this.frame(now);
    });
  }

  frame(now) {
    const { playback, scene, panel } = this;
    if (this.gl.isContextLost()) return;
    playback.advance((now - (this.lastFrame ?? now)) / 1000);
    this.timeline.show();
    const moment = momentAt(playback.time);
    const isReady = scene.prepare(moment, panel.trailTicks);
    // Time stands still until the recording has been unpacked, which then asks for a frame.
    this.lastFrame = isReady && playback.isPlaying ? now : null;
    if (!isReady) return;
    for (const errand of this.errands.splice(0)) errand(moment);
    this.draw(moment);
    this.link.update();
    byId("message").hidden = !this.gl.isContextLost();
    byId("canvas").ariaBusy = this.selection.isLoading;
    if (playback.isPlaying) this.redraw();
  }

  draw(moment) {
    const { camera, selection, recording } = this;
    const subject = selection.subject(moment);
    const position = subject?.track.position(subject.moment);
    if (position && selection.isFollowed) camera.target = position;
    const key = subject && referenceOf(subject.track, "target", subject.moment.tick);
    const target = key && recording.find(key, moment);
    const aim = target && [position, target.position(moment)];
    this.fitCanvas();
    this.scene.draw(moment, camera, {
      layers: this.panel.layers,
      trailTicks: this.panel.trailTicks,
      aim,
    });
    showSelection(selection, subject, moment);
    showStatistics(recording, moment.tick);
    byId("top").ariaPressed = camera.isTop;
  }

  fitCanvas() {
    const canvas = byId("canvas");
    for (const [side, pixels] of Object.entries({
      width: canvas.clientWidth,
      height: canvas.clientHeight,
    })) {
      this.camera[side] = Math.max(pixels, 1);
      const wanted = Math.round(this.camera[side] * devicePixelRatio);
      if (canvas[side] !== wanted) canvas[side] = wanted;
    }
  }
}

async function openViewer() {
  const gl = byId("canvas").getContext("webgl2", { alpha: false });
  if (!gl) return showMessage(NO_WEBGL);
  byId("canvas").addEventListener("webglcontextlost", (event) => {
    // This asks for it back.
    event.preventDefault();
    showMessage(LOST_CONTEXT);
  });
  new Viewer(gl, await Recording.open(JSON.parse(byId("recording").textContent))).start();
}

addEventListener("error", (event) => showMessage(`The viewer failed: ${event.message}`));
addEventListener("unhandledrejection", (event) =>
  showMessage(`The viewer failed: ${event.reason}`),
);
showMessage("Loading…");
openViewer();
