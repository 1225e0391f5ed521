// From the world's metres to the canvas's CSS pixels, and back.

const MARGIN = 14;
const MAX_FITTED_CELL = 150;

export class Camera {
  width = 0;
  height = 0;
  x = 0;
  z = 0;
  scale = 1;
  /** Whether it follows the world's bounds, as it does until someone zooms or pans. */
  fitted = true;
  #fittedScale = 1;

  fit(bounds, cells) {
    const whole = Math.min((this.width - 2 * MARGIN) / bounds.width, (this.height - 2 * MARGIN) / bounds.depth);
    const few = (MAX_FITTED_CELL * Math.sqrt(cells || 1)) / Math.sqrt(bounds.width * bounds.depth);
    this.scale = this.#fittedScale = Math.max(Math.min(whole, few), Number.MIN_VALUE);
    this.centre(bounds.x + bounds.width / 2, bounds.z + bounds.depth / 2);
    this.fitted = true;
  }

  centre(x, z) {
    Object.assign(this, { x, z, fitted: false });
  }

  pan(dx, dy) {
    this.centre(this.x - dx / this.scale, this.z - dy / this.scale);
  }

  /** Keeps what is under a point of the screen where it is. */
  zoom(factor, atX = this.width / 2, atY = this.height / 2) {
    const [x, z] = this.toWorld(atX, atY);
    this.scale = Math.min(Math.max(this.scale * factor, this.#fittedScale / 2), this.#fittedScale * 1e6);
    this.centre(x - (atX - this.width / 2) / this.scale, z - (atY - this.height / 2) / this.scale);
  }

  toScreen(x, z) {
    return [(x - this.x) * this.scale + this.width / 2, (z - this.z) * this.scale + this.height / 2];
  }

  toWorld(left, top) {
    return [(left - this.width / 2) / this.scale + this.x, (top - this.height / 2) / this.scale + this.z];
  }

  shows(x, z) {
    const [left, top] = this.toScreen(x, z);
    return left >= 0 && top >= 0 && left <= this.width && top <= this.height;
  }
}
