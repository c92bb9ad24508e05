// @ts-check
/* Polygons in three dimensions on a canvas, with a camera that the pointer, the keys and some buttons move. */

/** @typedef {number[]} Vec */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{yaw: number, pitch: number, zoom: number, x: number, y: number}} Outlook x and y shift the picture */
/** @typedef {(point: Vec) => Vec} Projection gives pixels, and a depth away from the viewer */

const darkMode = matchMedia('(prefers-color-scheme: dark)');
const VIEW_KEYS = 'Drag or press the arrow keys to turn, with Shift to move. + and − zoom, and 0 resets.';

/**
 * A colour of the style sheet, as red, green and blue.
 * @param {string} name @returns {Vec}
 */
function colourOf(name) {
  const digits = getComputedStyle(document.body).getPropertyValue(`--${name}`).trim().slice(1);
  const pairs = digits.length === 3 ? [...digits].map(digit => digit + digit) : digits.match(/../g) ?? [];
  return pairs.map(pair => parseInt(pair, 16));
}

/** @param {Vec} colour @param {number} light from 0 to 1, where a half leaves it as it is */
function paint(colour, opacity = 1, light = 0.5) {
  const shaded = colour.map(part => light < 0.5 ? part * (0.55 + 0.9 * light) : part + (255 - part) * (light - 0.5));
  return `rgb(${shaded.join(' ')} / ${opacity})`;
}

/** @param {Vec} a @param {Vec} b */
function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** @param {Vec} a @param {Vec} b */
function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** @param {Vec} a @param {Vec} b @param {number} factor */
function addScaled(a, b, factor) {
  return a.map((part, i) => part + factor * b[i]);
}

/**
 * From 0 to 1, or negative for a face that is turned away.
 * @param {Vec[]} corners projected
 */
function brightness(corners) {
  let normal = [0, 0, 0];
  for (let i = 2; i < corners.length; i++)
    normal =
        addScaled(normal, cross(addScaled(corners[i - 1], corners[0], -1), addScaled(corners[i], corners[0], -1)), 1);
  if (!(normal[2] < 0)) return -1;
  return Math.max(0, -(0.35 * normal[0] + 0.75 * normal[1] + 0.56 * normal[2]) / Math.hypot(...normal));
}

/**
 * An empty style is left out.
 * @param {Pen} pen @param {Vec[]} corners @param {string} fill @param {string} stroke
 */
function outline(pen, corners, fill, stroke, lineWidth = 1) {
  pen.beginPath();
  corners.forEach(([x, y]) => pen.lineTo(x, y));
  pen.closePath();
  Object.assign(pen, {fillStyle: fill, strokeStyle: stroke, lineWidth, lineJoin: 'round', lineCap: 'round'});
  if (fill) pen.fill();
  if (stroke) pen.stroke();
}

/**
 * Clears it, and gives a pen that measures in the page's pixels.
 * @param {HTMLCanvasElement} canvas
 */
function penFor(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {Pen} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** Several canvases may share one, and then move together. */
class Camera {
  /** @param {number} yaw @param {number} pitch @param {() => void} redraw */
  constructor(yaw, pitch, redraw) {
    /** @type {Outlook} */
    this.home = {yaw, pitch, zoom: 1, x: 0, y: 0};
    this.now = {...this.home};
    this.redraw = redraw;
    addEventListener('resize', redraw);
    darkMode.addEventListener('change', redraw);
  }

  /**
   * In pixels of a drag.
   * @param {number} right @param {number} down @param {boolean} shifts or else it turns
   */
  move(right, down, shifts) {
    if (shifts) {
      this.now.x += right / this.now.zoom;
      this.now.y += down / this.now.zoom;
    } else {
      this.now.yaw += right / 150;
      this.now.pitch = Math.max(-1.5, Math.min(1.5, this.now.pitch + down / 150));
    }
    this.redraw();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.now.zoom = Math.max(0.1, Math.min(100, this.now.zoom * factor));
    this.redraw();
  }

  reset() {
    this.now = {...this.home};
    this.redraw();
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    /** @type {Record<string, () => void>} */
    const actions = {
      'ArrowLeft': () => this.move(-20, 0, event.shiftKey),
      'ArrowRight': () => this.move(20, 0, event.shiftKey),
      'ArrowUp': () => this.move(0, -20, event.shiftKey),
      'ArrowDown': () => this.move(0, 20, event.shiftKey),
      '+': () => this.zoomBy(1.4),
      '=': () => this.zoomBy(1.4),
      '-': () => this.zoomBy(1 / 1.4),
      '0': () => this.reset(),
    };
    if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  }

  /**
   * The wheel zooms only a view that has the focus, so that the page still scrolls past it.
   * @param {Element} parent @param {string} label @returns {HTMLCanvasElement}
   */
  appendCanvas(parent, label) {
    /** @type {HTMLCanvasElement} */
    const canvas = append(parent, 'canvas', {tabIndex: 0});
    canvas.setAttribute('role', 'img');
    canvas.setAttribute('aria-label', `${label}. ${VIEW_KEYS}`);
    canvas.onkeydown = event => this.takeKey(event);
    canvas.onpointermove = event => event.buttons && this.move(event.movementX, event.movementY, event.shiftKey);
    canvas.onwheel = event => {
      if (document.activeElement !== canvas) return;
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.15 : 1 / 1.15);
    };
    return canvas;
  }

  /** @param {Element} parent */
  appendButtons(parent) {
    append(parent, 'button', {textContent: 'Zoom in', onclick: () => this.zoomBy(1.4)});
    append(parent, 'button', {textContent: 'Zoom out', onclick: () => this.zoomBy(1 / 1.4)});
    append(parent, 'button', {textContent: 'Reset view', onclick: () => this.reset()});
  }

  /**
   * With z up, and `extent` around the height `focus` in view.
   * @param {HTMLCanvasElement} canvas @param {number} focus @param {number} extent @returns {Projection}
   */
  projection(canvas, focus, extent, moreYaw = 0) {
    const {yaw, pitch, zoom, x: right, y: down} = this.now;
    const scale = zoom * Math.min(canvas.clientWidth, canvas.clientHeight) / (2 * extent);
    const middle = [canvas.clientWidth / 2 + zoom * right, canvas.clientHeight / 2 + zoom * down];
    const [cy, sy, cp, sp] = [Math.cos(yaw + moreYaw), Math.sin(yaw + moreYaw), Math.cos(pitch), Math.sin(pitch)];
    return ([x, y, z]) => {
      const away = x * sy + y * cy;
      const up = z - focus;
      return [
        middle[0] + scale * (x * cy - y * sy), middle[1] - scale * (up * cp + away * sp), scale * (away * cp - up * sp)
      ];
    };
  }
}
