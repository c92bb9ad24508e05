// @ts-check
/* A plot for each series of a scene, with a line for each run. */

/** The caption and the unit of each column of a series, after the step. */
const SERIES = [
  ['narrow phase', 'ms'], ['whole step', 'ms'], ['contacts', ''], ['worst sampled penetration', 'mm'],
  ['root-mean-square speed', 'mm/s'], ['bodies asleep', '']
];
const MARGINS = {
  left: 54,
  right: 18,
  top: 12,
  bottom: 36
};

/** @typedef {{ticks: number[], share: (value: number) => number}} Axis the share runs from 0 to 1 */
/** @typedef {{run: Run, soundSteps: number, points: Vec[]}} Line */

/**
 * From 0, in steps of 1, 2 or 5 times a power of ten.
 * @param {number} most @param {number} leastStep @returns {number[]}
 */
function roundTicks(most, leastStep) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = Math.max(leastStep, [1, 2, 5, 10].map(digit => digit * power).find(step => 5 * step >= most) ?? most);
  return [...Array(Math.ceil(most / step - 1e-9) + 1).keys()].map(i => Number((i * step).toPrecision(12)));
}

/** @param {number[]} values @param {boolean} areWhole @returns {Axis} */
function linearAxis(values, areWhole) {
  const ticks = roundTicks(Math.max(0, ...values) || 1, areWhole ? 1 : 0);
  return {ticks, share: value => value / ticks[ticks.length - 1]};
}

/**
 * Over six decades at most. Anything lower, and zero, is drawn at the bottom.
 * @param {number[]} values @returns {Axis}
 */
function logAxis(values) {
  const powers = values.filter(value => value > 0).map(Math.log10);
  const top = powers.length ? Math.ceil(Math.max(...powers)) : 1;
  const bottom = Math.min(top - 1, Math.max(top - 6, Math.floor(Math.min(...powers))));
  const ticks = [...Array(top - bottom + 1).keys()].map(i => Number(`1e${bottom + i}`));
  return {ticks, share: value => Math.max(0, (Math.log10(value) - bottom) / (top - bottom))};
}

/** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes */
function appendSvg(parent, tag, attributes, text = '') {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

class Plot {
  /** @param {Scene} scene @param {number} index in SERIES @param {Set<string>} hidden @param {Playback} playback */
  constructor(scene, index, hidden, playback) {
    const [caption, unit] = SERIES[index];
    this.scene = scene;
    this.unit = unit;
    this.hidden = hidden;
    this.step = 1;
    /** @type {Line[]} */
    this.allLines = scene.recordings
                        .map(({series, sound_steps}, i) => ({
                               run: scene.runs[i],
                               soundSteps: sound_steps,
                               points: /** @type {Vec[]} */ (
                                   series.map(row => [row[0], row[index + 1]]).filter(point => point[1] !== null))
                             }))
                        .filter(line => line.points.length);

    const figure = append(byId('plots'), 'figure', {className: 'plot'});
    const label = append(append(figure, 'figcaption', {textContent: unit ? `${caption}, ${unit}` : caption}), 'label');
    this.log = append(
        label, 'input', {type: 'checkbox', checked: unit !== '' && this.isLopsided(), oninput: () => this.draw()});
    label.append(' log scale');
    figure.insertAdjacentHTML('beforeend', '<svg tabindex="0" role="img"></svg>');
    /** @type {SVGSVGElement} */
    this.svg = figure.lastChild;
    this.svg.setAttribute('aria-label', `${caption} by step. The left and right arrow keys move the playback.`);
    this.readout = append(figure, 'output');
    this.readout.setAttribute('aria-live', 'off');
    this.showPeaks(append(figure, 'p', {className: 'peaks', textContent: 'Peaks:'}), playback);
    this.svg.onpointermove = event => this.point(this.stepUnder(event));
    this.svg.onpointerleave = () => this.point(null);
    this.svg.onclick = event => playback.seek(this.stepUnder(event));
    this.svg.onkeydown = event => {
      if (event.key === 'ArrowLeft' || event.key === 'ArrowRight')
        playback.seek(this.step + (event.key === 'ArrowLeft' ? -1 : 1));
    };
  }

  /**
   * A row of a long run stands for several steps.
   * @param {number} first
   */
  nameOfRow(first) {
    const last = Math.min(first + this.scene.stride - 1, this.scene.steps);
    return last > first ? `steps ${fixed(first)} to ${fixed(last)}` : `step ${fixed(first)}`;
  }

  /** @param {number} value */
  withUnit(value) {
    return `${rounded(value, 7)} ${this.unit}`.trim();
  }

  /** @param {Element} parent @param {Playback} playback */
  showPeaks(parent, playback) {
    for (const {run, points} of this.allLines) {
      const [step, value] = points.reduce((a, b) => b[1] > a[1] ? b : a);
      const textContent = `${run.collider} ${this.withUnit(value)} at ${this.nameOfRow(step)}`;
      append(parent, 'button', {textContent, onclick: () => playback.seek(step)}).style.color =
          `var(--${run.collider})`;
    }
  }

  get lines() {
    return this.allLines.filter(line => !this.hidden.has(line.run.collider));
  }

  /** Whether a linear scale would press some line flat. */
  isLopsided() {
    const peaks = this.allLines.map(line => Math.max(...line.points.map(point => point[1])));
    return Math.max(...peaks) > 15 * Math.min(...peaks);
  }

  /** @param {number} step */
  xOf(step) {
    return MARGINS.left + (this.svg.clientWidth - MARGINS.left - MARGINS.right) * step / this.scene.steps;
  }

  /** @param {MouseEvent} event */
  stepUnder(event) {
    const step = (event.clientX - this.svg.getBoundingClientRect().left - MARGINS.left) / (this.xOf(1) - MARGINS.left);
    return Math.max(1, Math.min(this.scene.steps, Math.round(step)));
  }

  draw() {
    const values = this.lines.flatMap(line => line.points.map(point => point[1]));
    const axis = this.log.checked ? logAxis(values) : linearAxis(values, this.unit === '');
    const bottom = this.svg.clientHeight - MARGINS.bottom;
    const yOf = (/** @type {number} */ value) => bottom - (bottom - MARGINS.top) * axis.share(value);
    this.svg.replaceChildren();
    this.drawAxes(axis.ticks, yOf, bottom);
    for (const {run, soundSteps, points} of this.lines)
      for (const hasFallen of [false, true]) {
        const part = points.filter(([step]) => hasFallen ? step >= soundSteps : step <= soundSteps);
        if (hasFallen && soundSteps === run.steps || !part.length) continue;
        const path = part.map(([step, value]) => `${this.xOf(step).toFixed(1)} ${yOf(value).toFixed(1)}`).join('L');
        appendSvg(this.svg, 'path', {
          'class': `curve ${run.collider} ${hasFallen ? 'fallen' : ''}`,
          'd': `M${path}h0`,
          'stroke': `var(--${run.collider})`
        });
      }
    for (const name of ['marker', 'pointer'])
      appendSvg(this.svg, 'line', {'class': name, 'y1': MARGINS.top, 'y2': bottom});
    this.mark(this.step);
  }

  /** @param {number[]} ticks @param {(value: number) => number} yOf @param {number} bottom */
  drawAxes(ticks, yOf, bottom) {
    const [left, right] = [this.xOf(0), this.xOf(this.scene.steps)];
    for (const value of ticks) {
      const y = yOf(value);
      appendSvg(this.svg, 'line', {'class': 'rule', 'x1': left, 'x2': right, 'y1': y, 'y2': y});
      appendSvg(this.svg, 'text', {'class': 'value', 'x': left - 6, 'y': y + 4, 'text-anchor': 'end'}, rounded(value));
    }
    for (const step of roundTicks(this.scene.steps, 1).filter(step => step <= this.scene.steps)) {
      const x = this.xOf(step);
      appendSvg(this.svg, 'line', {'class': 'rule', 'x1': x, 'x2': x, 'y1': MARGINS.top, 'y2': bottom + 4});
      appendSvg(this.svg, 'text', {'class': 'step', 'x': x, 'y': bottom + 17, 'text-anchor': 'middle'}, fixed(step));
    }
    appendSvg(this.svg, 'text', {'x': (left + right) / 2, 'y': bottom + 31, 'text-anchor': 'middle'}, 'step');
  }

  /** @param {string} name @param {?number} step */
  placeLine(name, step) {
    for (const end of ['x1', 'x2'])
      this.svg.querySelector(name)?.setAttribute(end, String(step === null ? -9 : this.xOf(step)));
  }

  /**
   * Where the playback is.
   * @param {number} step
   */
  mark(step) {
    this.step = step;
    this.placeLine('.marker', step);
    this.point(null);
  }

  /**
   * Reads out the values under the pointer, or without one at the playback's step.
   * @param {?number} pointed
   */
  point(pointed) {
    const step = pointed ?? this.step;
    this.placeLine('.pointer', pointed);
    const first = step - (step - 1) % this.scene.stride;
    this.readout.textContent = `${this.nameOfRow(first)}:`;
    for (const {run, points} of this.lines) {
      const sample = points.find(point => point[0] === first);
      const value = sample ? this.withUnit(sample[1]) : first > run.steps ? run.outcome : 'not sampled';
      this.readout.append(' ');
      const reading = append(this.readout, 'span', {textContent: `${run.collider} ${value} `});
      Object.assign(reading.style, {color: `var(--${run.collider})`, whiteSpace: 'nowrap'});
    }
  }
}

/** @param {Scene} scene @param {Playback} playback @returns {Plot[]} */
function showPlots(scene, playback) {
  /** @type {Set<string>} */
  const hidden = new Set();
  ['plots', 'legend'].forEach(id => byId(id).replaceChildren());
  const plots = SERIES.map((_, index) => new Plot(scene, index, hidden, playback));
  for (const {collider, outcome, comparable, steps} of scene.runs) {
    const label = append(byId('legend'), 'label');
    const box = append(label, 'input', {type: 'checkbox', checked: steps > 0, disabled: steps === 0, name: collider});
    append(label, 'b', {textContent: ` ━ ${collider}`}).style.color = `var(--${collider})`;
    label.append(comparable ? '' : ` (${outcome})`);
    box.oninput = () => {
      hidden[box.checked ? 'delete' : 'add'](collider);
      plots.forEach(plot => plot.draw());
    };
  }
  const hasFalls = scene.runs.some(run => run.fallen_bodies);
  byId('about-plots').textContent = 'The upright line is where the playback is; click a plot to move it.' +
      (hasFalls ? ' A line is dotted from where its bodies fall through.' : '') +
      (scene.stride > 1 ? ` Each point is the peak of ${scene.stride} steps.` : '');
  plots.forEach(plot => plot.draw());
  return plots;
}
