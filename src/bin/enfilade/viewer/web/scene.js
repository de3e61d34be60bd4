// Draws a moment of the recording.

import { Figures, FLASH_SECONDS } from "./figures.js";
import { Gpu } from "./gpu.js";
import { Landscape } from "./landscape.js";
import { Lines } from "./lines.js";

/** The colour of the sky, as in page.css. */
const NIGHT = [13 / 255, 18 / 255, 24 / 255];

export class Scene {
  constructor(gl, recording, looks) {
    this.recording = recording;
    this.gpu = new Gpu(gl);
    this.landscape = new Landscape(this.gpu, recording);
    this.figures = new Figures(this.gpu, recording, looks);
    this.lines = new Lines(this.gpu, recording, looks, this.landscape);
  }

  /** Whether all that a moment shows has been unpacked. If not, it will be. */
  prepare({ tick }, trailTicks) {
    const past = Math.max(trailTicks, Math.ceil(FLASH_SECONDS * this.recording.tickRate) + 1);
    return this.recording.prepare(tick - past, tick);
  }

  /** `aim` is a pair of points to join, if any. */
  draw(moment, camera, { layers, trailTicks, aim }) {
    const { gpu, landscape, figures, lines } = this;
    landscape.update(moment.tick);
    figures.update(moment, layers);
    lines.update(moment, { layers, trailTicks, aim });

    const { eye, up, near, matrix } = camera.view();
    gpu.begin({
      ...landscape.uniforms,
      night: NIGHT,
      now: moment.time,
      toClip: matrix,
      eye,
      eyeUp: up,
      nearest: near,
      focus: [...camera.target, camera.distance],
      viewport: [camera.width, camera.height],
      pixelAngle: camera.pixelSize(1),
    });
    if (layers.has("ground")) {
      landscape.drawOpaque();
      // Shadows come before the figures, so that they fall only on the ground.
      gpu.setSeeThrough(true);
      figures.shadows.draw("shadow");
      gpu.setSeeThrough(false);
    }
    figures.drawOpaque();
    gpu.setSeeThrough(true);
    if (layers.has("ground")) landscape.drawSeeThrough();
    lines.draw();
    figures.bubbles.draw("bubble");
    figures.flashes.draw("flash");
  }
}
