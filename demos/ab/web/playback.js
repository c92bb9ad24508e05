// @ts-check
/* The films of a scene's runs, side by side. */

/** @typedef {{points: Vec[], faces: number[][], isSmooth?: boolean, isConcave?: boolean}} Mesh */
/** @typedef {Mesh | {radius: number, width: number}} Shape */
/**
 * Poses and contacts are in thousandths. `sleepers` has a digit for each part.
 * @typedef {{step: number, all_contacts: number, asleep: number, fallen: number, sleepers: string, poses: number[],
 *             contacts: number[]}} Frame
 */
/**
 * @typedef {{collider: string, outcome: string, comparable: boolean, failed: boolean, steps: number} & Record<string,
 * any>} Run
 */
/** @typedef {{sound_steps: number, fault: string, series: (?number)[][], film: Frame[]}} Recording */
/**
 * A part's shape may be the number of an earlier part that has the same.
 * @typedef {{scene: string, summary: string, free_bodies: number, steps: number, awake_steps: number, ground: string,
 *             focus: number, extent: number, stride: number, relief: number[][], runs: Run[], recordings: Recording[],
 *             parts: {role: number, shape: Shape | number}[]}} Scene
 */

const [FREE, DRIVEN] = [0, 1];

/**
 * A cylinder along z, with a spoke on each cap to show how it turns.
 * @param {number} radius @param {number} width
 */
function wheelMesh(radius, width) {
  const sides = 40;
  const around = [...Array(sides).keys()];
  const rim = (/** @type {number} */ z) =>
      around.map(i => [radius * Math.cos(2 * Math.PI * i / sides), radius * Math.sin(2 * Math.PI * i / sides), z]);
  const points = [...rim(-width / 2), ...rim(width / 2), [0, 0, -width / 2], [0, 0, width / 2]];
  const caps = [[2 * sides, 0, ...[...around].reverse()], [2 * sides + 1, ...around.map(i => sides + i), sides]];
  return {
    points,
    faces: [...around.map(i => [i, (i + 1) % sides, sides + (i + 1) % sides, sides + i]), ...caps],
    isSmooth: true
  };
}

/** @param {Vec} pose a position and a quaternion @param {Vec} point */
function place(pose, point) {
  const once = cross(pose.slice(4), point);
  const twice = cross(pose.slice(4), once);
  return point.map((value, i) => pose[i] + value + 2 * (pose[3] * once[i] + twice[i]));
}

/**
 * Hills are shaded, and level ground is a grid.
 * @param {Pen} pen @param {Projection} project @param {Scene} scene
 */
function drawGround(pen, project, {relief, extent}) {
  const heights = relief.length ? relief : Array(11).fill(Array(11).fill(0));
  const last = heights.length - 1;
  const corner = (/** @type {number} */ column, /** @type {number} */ row) =>
      project([extent * (2 * column / last - 1), extent * (2 * row / last - 1), heights[row][column]]);
  const cells = [...Array(last * last).keys()].map(i => {
    const [column, row] = [i % last, Math.floor(i / last)];
    return [corner(column, row), corner(column + 1, row), corner(column + 1, row + 1), corner(column, row + 1)];
  });
  const [earth, rule] = [colourOf('earth'), paint(colourOf('rule'))];
  for (const cell of cells.sort((a, b) => b[0][2] - a[0][2])) {
    const light = brightness(cell);
    if (!relief.length)
      outline(pen, cell, '', rule);
    else if (light >= 0)
      outline(pen, cell, paint(earth, 1, light ** 2), paint(earth, 1, light ** 2));
  }
}

class Playback {
  /** @param {(step: number) => void} onStep */
  constructor(onStep) {
    this.onStep = onStep;
    this.timer = 0;
    /** @type {Scene} */
    this.scene = data.results.scenes[0];
    /** @type {Mesh[]} */
    this.meshes = [];
    /** @type {{canvas: HTMLCanvasElement, labels: Element}[]} */
    this.views = [];
    this.camera = new Camera(0.5, 0.45, () => this.draw());
    this.camera.appendButtons(byId('camera'));
    byId('keys').textContent = VIEW_KEYS;
    byId('play').onclick = () => this.setPlaying(!this.timer);
    byId('back').onclick = () => this.seek(this.step - 1);
    byId('forward').onclick = () => this.seek(this.step + 1);
    byId('time').oninput = byId('contacts').oninput = () => this.draw();
  }

  /** All films have their frames at the same steps, but a run that stopped early has fewer. */
  get frames() {
    return this.scene.recordings.map(recording => recording.film).reduce((a, b) => b.length > a.length ? b : a);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    this.meshes = [];
    for (const {shape} of scene.parts)
      this.meshes.push(
          typeof shape === 'number' ? this.meshes[shape] :
              'radius' in shape     ? wheelMesh(shape.radius, shape.width) :
                                      shape);
    byId('views').replaceChildren();
    this.views = scene.runs.map(run => {
      const figure = append(byId('views'), 'figure');
      const caption = append(figure, 'figcaption');
      append(caption, 'b', {textContent: run.collider}).style.color = `var(--${run.collider})`;
      append(caption, 'span', {
        textContent: `: ${run.outcome}${run.failed && run.comparable ? ', but gave invalid contacts' : ''}`,
        className: run.failed ? 'bad' : ''
      });
      const view = append(figure, 'div', {className: 'view'});
      const canvas = this.camera.appendCanvas(view, `The run of ${run.collider}`);
      return {canvas, labels: append(view, 'div', {className: 'labels'})};
    });
    byId('time').max = scene.steps;
    byId('time').value = byId('time').max;
    this.camera.reset();
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    clearInterval(this.timer);
    this.timer =
        playing ? setInterval(() => this.seek(this.frames.find(frame => frame.step > this.step)?.step ?? 1), 90) : 0;
    byId('play').textContent = playing ? 'Pause' : 'Play';
  }

  get step() {
    return Number(byId('time').value);
  }

  /** @param {number} step */
  seek(step) {
    byId('time').value = step;
    this.draw();
  }

  /** Only some steps are filmed, so the views show the last of those. */
  draw() {
    const step = this.step;
    const index = Math.max(0, this.frames.filter(frame => frame.step <= step).length - 1);
    const filmed = this.frames[index]?.step ?? step;
    this.views.forEach(({canvas, labels}, i) => {
      const recording = this.scene.recordings[i];
      const frame = recording.film[Math.min(index, recording.film.length - 1)];
      this.drawFrame(canvas, this.scene.runs[i].collider, frame);
      canvas.style.opacity = index < recording.film.length ? '' : '0.45';
      this.label(labels, index < recording.film.length ? frame : null, recording.fault);
    });
    byId('step').textContent = `step ${step} of ${this.scene.steps}${filmed < step ? `, pictured at ${filmed}` : ''}`;
    this.onStep(step);
  }

  /** @param {Element} labels @param {?Frame} frame null once the run has stopped @param {string} fault */
  label(labels, frame, fault) {
    const add = (/** @type {string} */ textContent, className = '') => append(labels, 'span', {textContent, className});
    const bodies = fixed(this.scene.free_bodies);
    labels.replaceChildren();
    if (!frame) return add(fault, 'bad');
    if (frame.fallen) add(`${fixed(frame.fallen)} of ${bodies} bodies have fallen through`, 'bad');
    if (frame.asleep) add(`${fixed(frame.asleep)} of ${bodies} asleep: grey, and not collided`);
    if (byId('contacts').checked && frame.contacts.length < 3 * frame.all_contacts)
      add(`${frame.contacts.length / 3} of ${fixed(frame.all_contacts)} contact points are drawn`);
  }

  /** @param {HTMLCanvasElement} canvas @param {string} collider @param {Frame | undefined} frame */
  drawFrame(canvas, collider, frame) {
    const pen = penFor(canvas);
    const project = this.camera.projection(canvas, this.scene.focus, this.scene.extent);
    if (this.scene.ground !== 'none') drawGround(pen, project, this.scene);
    if (!frame) return;
    this.drawParts(pen, project, colourOf(collider), frame);
    pen.fillStyle = paint(colourOf('contact'));
    for (let i = 0; byId('contacts').checked && i < frame.contacts.length; i += 3) {
      const [x, y] = project(frame.contacts.slice(i, i + 3).map(value => value / 1000));
      pen.fillRect(x - 1.5, y - 1.5, 3, 3);
    }
  }

  /** @param {Pen} pen @param {Projection} project @param {Vec} colour @param {Frame} frame */
  drawParts(pen, project, colour, frame) {
    const [grey, muted] = [colourOf('asleep'), colourOf('muted')];
    const parts = this.scene.parts.map(({role}, i) => {
      const pose = frame.poses.slice(7 * i, 7 * i + 7).map(value => value / 1000);
      const onScreen = (/** @type {Vec} */ point) => project(place(pose, point));
      return {
        role,
        mesh: this.meshes[i],
        own: frame.sleepers[i] === '1' ? grey : colour,
        ...projectBody(this.meshes[i].points, onScreen)
      };
    });
    for (const {role, points, mesh, own} of inPaintersOrder(parts)) {
      const depthOf = (/** @type {number[]} */ face) => face.reduce((sum, index) => sum + points[index][2], 0);
      for (const face of mesh.isConcave ? [...mesh.faces].sort((a, b) => depthOf(b) - depthOf(a)) : mesh.faces) {
        const corners = face.map(index => points[index]);
        const light = brightness(corners);
        if (light < 0) continue;
        const fill = paint(own, 1, 0.15 + 0.75 * light);
        if (role === FREE)
          outline(pen, corners, fill, mesh.isConcave || (mesh.isSmooth && face.length === 4) ? fill : '#0005', 0.6);
        else
          outline(pen, corners, role === DRIVEN ? paint(muted, 0.08) : '', paint(muted, role === DRIVEN ? 0.4 : 0.15));
      }
    }
  }
}
