// A camera that circles a point, in either engine's axes.

const RADIANS = Math.PI / 180;
const sum = (...terms) => [0, 1, 2].map((axis) => terms.reduce((total, [vector, times]) => total + vector[axis] * times, 0));
const numbers = (spelt) => (typeof spelt === "string" ? spelt.split(",").map(Number) : [spelt.x, spelt.y, spelt.z]);

export class Orbit {
  /** From a picture's caption and the server's `orbit`. */
  static of({ rotation, fieldOfView, orthographicHeight }, { cut, ...orbit }) {
    const [pitch, yaw] = numbers(rotation);
    return new Orbit({ ...orbit, pitch, yaw, fieldOfView, orthographicHeight, cutBeforePivot: cut && orbit.distance - cut });
  }

  constructor(values) {
    Object.assign(this, values);
    const [[a, b, c], [d, e, f], [g, h, i]] = this.axes;
    // Positive yaw turns right in left-handed axes, and else left.
    this.hand = Math.sign(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g));
  }

  get directions() {
    const [right, up, forward] = this.axes;
    const [pitch, yaw] = [this.pitch * RADIANS, this.yaw * this.hand * RADIANS];
    const ahead = sum([forward, Math.cos(yaw)], [right, Math.sin(yaw)]);
    return {
      right: sum([right, Math.cos(yaw)], [forward, -Math.sin(yaw)]),
      up: sum([up, Math.cos(pitch)], [ahead, Math.sin(pitch)]),
      forward: sum([ahead, Math.cos(pitch)], [up, -Math.sin(pitch)]),
    };
  }

  /** As the server takes it. */
  get camera() {
    const { fieldOfView, orthographicHeight } = this;
    const position = sum([this.pivot, 1], [this.directions.forward, -this.distance]);
    const cut = this.cutBeforePivot !== null && this.distance > this.cutBeforePivot ? this.distance - this.cutBeforePivot : null;
    return { position, rotation: [this.pitch, this.yaw, 0], fieldOfView, orthographicHeight, cut };
  }

  /** Both in heights of the picture, as for `pan`. A 2D level has no other side to see, so it pans. */
  turn(across, down) {
    if (this.isFlat) return this.pan(across, down);
    this.cutBeforePivot = null;
    this.yaw += across * 180 * this.hand;
    this.pitch = Math.max(-90, Math.min(this.pitch + down * 180, 90));
  }

  pan(across, down) {
    const height = this.orthographicHeight ?? 2 * this.distance * Math.tan((this.fieldOfView / 2) * RADIANS);
    this.pivot = sum([this.pivot, 1], [this.directions.right, -across * height], [this.directions.up, down * height]);
  }

  /** What lies this far from the picture's centre stays in its place. */
  zoom(factor, across = 0, down = 0) {
    const size = this.orthographicHeight ? "orthographicHeight" : "distance";
    const wanted = Math.max(0.01, Math.min(this[size] * factor, 1e8));
    const shift = wanted / this[size] - 1;
    this.pan(across * shift, down * shift);
    this[size] = wanted;
  }
}
