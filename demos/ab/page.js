// @ts-check
/* Draws `results`, which the page defines before this script. The address may name a scene: page.html#coins. */

/** @typedef {number[]} Vec */
/** @typedef {{points: Vec[], faces: number[][]}} Shape */
/** @typedef {{step: number, poses: number[], contacts: number[]}} Frame */
/**
 * @typedef {{collider: string, outcome: string, reason: string, steps: number, replay_ns: ?number,
 *             series: (?number)[][], film: Frame[]}} Run
 */
/**
 * @typedef {{scene: string, summary: string, bodies: number, steps: number, ground: string, focus: number,
 *             extent: number, relief: number[][], figures: [string, string, number][], runs: Run[],
 *             parts: {role: number, shape: Shape | number}[]}} Scene
 */
/** @typedef {{yaw: number, pitch: number}} Camera */

/** @type {Record<string, Vec>} Hue and saturation, from a palette that is safe for colour blindness. */
const COLOURS = {
  libccd: [36, 85],
  native: [326, 45],
  odesat: [202, 75]
};
const PLOTS = [
  'narrow phase, ms', 'whole step, ms', 'contacts', 'worst sampled penetration, m', 'root-mean-square speed, m/s',
  'bodies asleep'
];
const [FREE, DRIVEN, WALL] = [0, 1, 2];
const sceneCamera = {
  yaw: 0.5,
  pitch: 0.4
},
      cullingCamera = {
        yaw: 0,
        pitch: 0.2
      };
/** @type {Scene} */
let scene;
let timer = 0;

/** @param {string} id @returns {any} */
const byId = id => document.getElementById(id);

/** @param {Element} parent @param {string} tag @param {object} properties @returns {any} */
const append = (parent, tag, properties = {}) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));

/** @param {string} collider @param {number} lightness */
const colour = (collider, lightness = 42) => `hsl(${COLOURS[collider][0]} ${COLOURS[collider][1]}% ${lightness}%)`;

// ---- three dimensions ----

/** @param {Vec} a @param {Vec} b */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @param {Vec} pose a position and a quaternion @param {Vec} point */
function place(pose, point) {
  const axis = pose.slice(4), once = cross(axis, point), twice = cross(axis, once);
  return point.map((value, i) => pose[i] + value + 2 * (pose[3] * once[i] + twice[i]));
}

/**
 * Gives pixels, and a depth away from the viewer.
 * @param {HTMLCanvasElement} canvas @param {Camera} camera @param {number} focus @param {number} extent
 * @returns {(point: Vec) => Vec}
 */
function projection(canvas, {yaw, pitch}, focus, extent) {
  const scale = canvas.height / (2 * extent);
  const [cy, sy, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  return ([x, y, z]) => {
    const away = x * sy + y * cy, up = z - focus;
    return [
      canvas.width / 2 + scale * (x * cy - y * sy), canvas.height / 2 - scale * (up * cp + away * sp),
      scale * (away * cp - up * sp)
    ];
  };
}

/** From 0 to 1, or negative for a face that is turned away. @param {Vec[]} corners projected */
function brightness([a, b, c]) {
  const normal = cross(b.map((v, i) => v - a[i]), c.map((v, i) => v - a[i]));
  return normal[2] >= 0 ?
      -1 :
      Math.max(0, -(normal[0] * 0.35 + normal[1] * 0.75 + normal[2] * 0.56) / Math.hypot(...normal));
}

/** @param {CanvasRenderingContext2D} pen @param {Vec[]} corners @param {string} fill @param {string} stroke */
function outline(pen, corners, fill, stroke, width = 1) {
  pen.beginPath();
  corners.forEach(([x, y]) => pen.lineTo(x, y));
  pen.closePath();
  Object.assign(pen, {fillStyle: fill, strokeStyle: stroke, lineWidth: width, lineJoin: 'round', lineCap: 'round'});
  if (fill) pen.fill();
  pen.stroke();
}

/** @param {HTMLCanvasElement} canvas */
function cleared(canvas) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.font = '22px system-ui, sans-serif';
  return pen;
}

/** @param {HTMLCanvasElement} canvas @param {Camera} camera @param {() => void} redraw */
function turnByDragging(canvas, camera, redraw) {
  canvas.onpointermove = event => {
    if (!event.buttons) return;
    camera.yaw += event.movementX / 150;
    camera.pitch = Math.max(0, Math.min(1.5, camera.pitch + event.movementY / 150));
    redraw();
  };
}

// ---- playback ----

/** @param {CanvasRenderingContext2D} pen @param {(point: Vec) => Vec} project */
function drawGround(pen, project) {
  const heights = scene.relief.length ? scene.relief : Array(11).fill(Array(11).fill(0)), last = heights.length - 1;
  /** @param {number} column @param {number} row */
  const corner = (column, row) =>
      project([scene.extent * (2 * column / last - 1), scene.extent * (2 * row / last - 1), heights[row][column]]);
  for (let line = 0; line <= last; line++)
    for (let i = 0; i < last; i++) {
      outline(pen, [corner(i, line), corner(i + 1, line)], '', '#d9dee6');
      outline(pen, [corner(line, i), corner(line, i + 1)], '', '#d9dee6');
    }
}

/** @param {CanvasRenderingContext2D} pen @param {(point: Vec) => Vec} project @param {Run} run @param {Frame} frame */
function drawParts(pen, project, run, frame) {
  const parts = scene.parts.map(({role, shape}, i) => {
    const pose = frame.poses.slice(7 * i, 7 * i + 7).map(value => value / 1000);
    const own = /** @type {Shape} */ (typeof shape === 'number' ? scene.parts[shape].shape : shape);
    return {role, pose, own, depth: project(pose)[2]};
  });
  for (const {role, pose, own} of parts.sort((a, b) => b.depth - a.depth)) {
    const points = own.points.map(point => project(place(pose, point)));
    for (const face of own.faces) {
      const corners = face.map(index => points[index]), light = brightness(corners);
      if (light < 0) continue;
      if (role === FREE)
        outline(pen, corners, colour(run.collider, 38 + 40 * light), '#1d253055');
      else if (role === DRIVEN)
        outline(pen, corners, '#8892a028', '#6b758588');
      else if (role === WALL)
        outline(pen, corners, '', '#8892a026');
    }
  }
}

/** @param {HTMLCanvasElement} canvas @param {Run} run @param {number} index */
function drawRun(canvas, run, index) {
  const pen = cleared(canvas), project = projection(canvas, sceneCamera, scene.focus, scene.extent);
  const frame = run.film[Math.min(index, run.film.length - 1)];
  if (scene.ground !== 'none') drawGround(pen, project);
  if (frame) drawParts(pen, project, run, frame);
  pen.fillStyle = '#c4161c';
  for (let i = 0; frame && byId('contacts').checked && i < frame.contacts.length; i += 3) {
    const [x, y] = project(frame.contacts.slice(i, i + 3).map(value => value / 1000));
    pen.fillRect(x - 2.5, y - 2.5, 5, 5);
  }
  if (index < run.film.length) return;
  pen.fillStyle = '#f4f6f9bb';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, {fillStyle: '#1d2530', textAlign: 'center', font: '34px system-ui, sans-serif'});
  pen.fillText(`${run.outcome} after ${run.steps} steps`, canvas.width / 2, canvas.height / 2);
}

const longestFilm = () => scene.runs.map(run => run.film).reduce((a, b) => b.length > a.length ? b : a);

function drawViews() {
  const index = Number(byId('time').value);
  scene.runs.forEach((run, i) => drawRun(byId('views').children[i].lastChild, run, index));
  byId('step').textContent = `step ${(longestFilm()[index]?.step ?? 0) + 1} of ${scene.steps}`;
}

/** @param {boolean} playing */
function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(() => {
    byId('time').value = (Number(byId('time').value) + 1) % longestFilm().length;
    drawViews();
  }, 90) : 0;
  byId('play').textContent = playing ? 'Pause' : 'Play';
}

// ---- figures and plots ----

function fillTable() {
  const table = byId('figures');
  table.replaceChildren();
  /** @param {string} heading @param {string} tag @param {(run: any) => string} text */
  const addRow = (heading, tag, text) => {
    const row = append(table, 'tr');
    append(row, 'th', {textContent: heading});
    scene.runs.forEach(run => append(row, tag, {textContent: text(run)}));
  };
  addRow('', 'th', run => run.collider);
  addRow('outcome', 'td', run => run.outcome);
  for (const [key, heading, decimals] of scene.figures)
    addRow(heading, 'td', run => run[key]?.toFixed(decimals) ?? '–');
  byId('notes').textContent =
      scene.runs.filter(run => run.reason).map(run => `${run.collider}: ${run.reason}. `).join('') +
      `The runs diverge, so "same poses" replays one recording through each collider. odesat ${results.version}, ${
          results.simd}.`;
}

/**
 * The scale follows the runs that finished, so that a very slow one does not flatten them.
 * @param {HTMLCanvasElement} canvas @param {number} column
 */
function drawPlot(canvas, column) {
  const pen = cleared(canvas), [left, right, top, bottom] = [95, canvas.width - 16, 20, canvas.height - 40];
  const lines =
      scene.runs.map(run => ({run, rows: /** @type {Vec[]} */ (run.series.filter(row => row[column] !== null))}));
  const finished = lines.filter(line => line.run.outcome === 'finished');
  const values =
      (finished.length ? finished : lines).flatMap(line => line.rows.map(row => row[column])).sort((a, b) => a - b);
  const most = 1.1 * (values[Math.floor(0.995 * values.length)] || values[values.length - 1] || 1);
  Object.assign(pen, {fillStyle: '#4a5563', textAlign: 'right'});
  for (const share of [0, 0.5, 1]) {
    const y = bottom - share * (bottom - top);
    outline(pen, [[left, y], [right, y]], '', '#d9dee6');
    pen.fillText(String(Number((share * most).toPrecision(2))), left - 8, y + 7);
  }
  pen.fillText(`step ${scene.steps}`, right, bottom + 30);
  for (const {run, rows} of lines) {
    pen.beginPath();
    rows.forEach(
        row => pen.lineTo(
            left + (right - left) * row[0] / scene.steps, Math.max(-9, bottom - (bottom - top) * row[column] / most)));
    Object.assign(pen, {strokeStyle: colour(run.collider), lineWidth: 2.5}).stroke();
  }
}

/** @param {Element} parent @param {string} caption @param {number} height @returns {HTMLCanvasElement} */
function addFigure(parent, caption, height) {
  const figure = append(parent, 'figure');
  append(figure, 'figcaption', {textContent: caption});
  return append(figure, 'canvas', {width: 760, height, role: 'img', ariaLabel: caption});
}

function showScene() {
  scene = results.scenes.find((/** @type {Scene} */ each) => `#${each.scene}` === location.hash) ?? results.scenes[0];
  for (const button of byId('scenes').children) button.ariaPressed = button.textContent === scene.scene;
  const shown = scene.parts.filter(part => part.role === FREE).length;
  byId('summary').textContent = `${scene.summary[0].toUpperCase()}${scene.summary.slice(1)}: ${scene.bodies} bodies` +
      `${shown < scene.bodies ? ` (${shown} are drawn)` : ''}, ground: ${scene.ground}. Drag to turn the view.`;
  ['views', 'plots', 'legend'].forEach(id => byId(id).replaceChildren());
  for (const run of scene.runs) {
    const time = run.replay_ns ? `: ${Math.round(run.replay_ns).toLocaleString('en')} ns a dCollide` : '';
    const canvas = addFigure(byId('views'), run.collider + time, scene.runs.length < 3 ? 480 : 680);
    canvas.className = 'view';
    turnByDragging(canvas, sceneCamera, drawViews);
    append(byId('legend'), 'b', {textContent: `━ ${run.collider} \u2003`}).style.color = colour(run.collider);
  }
  PLOTS.forEach((caption, i) => drawPlot(addFigure(byId('plots'), caption, 340), i + 1));
  byId('time').max = Math.max(0, longestFilm().length - 1);
  byId('time').value = byId('time').max;
  fillTable();
  drawViews();
}

// ---- culling ----

function drawCulling() {
  const canvas = byId('culling'), pen = cleared(canvas), {hulls, stops} = results.culling,
        stop = stops[byId('overlap').value];
  hulls.forEach((/** @type {{faces: Vec[][], edges: Vec[][]}} */ hull, /** @type {number} */ side) => {
    // Each hull is turned toward the viewer, like the pages of an open book.
    const view = projection(canvas, {yaw: cullingCamera.yaw + (side ? 1 : -1), pitch: cullingCamera.pitch}, 0, 1.1);
    const project = (/** @type {Vec} */ point) =>
        view(point).map((value, i) => i ? value : value + (side ? 290 : -290));
    hull.faces.forEach((face, i) => {
      const corners = face.map(project), light = brightness(corners), kept = stop.faces[side].includes(i);
      if (light >= 0)
        outline(
            pen, corners,
            kept ? colour(side ? 'odesat' : 'libccd', 50 + 20 * light) : `hsl(215 15% ${80 + 15 * light}%)`, '#b8c0cc');
    });
    for (const i of stop.edges[side]) {
      const ends = hull.edges[i].map(project);
      outline(pen, ends, '', ends[0][2] + ends[1][2] < 0 ? '#1d2530' : '#1d253030', 4);
    }
  });
  const faces = hulls[0].faces.length + hulls[1].faces.length, pairs = hulls[0].edges.length * hulls[1].edges.length;
  byId('culled').textContent =
      `At a depth of ${Math.round(100 * stop.depth)}% of the radius, ${stop.faces.flat().length} of ${faces} faces ` +
      `and ${stop.edges[0].length * stop.edges[1].length} of ${pairs} edge pairs are left.` +
      (stop.proven ? ' Here the proof holds, so not even those are tested.' : '');
}

for (const each of results.scenes)
  append(byId('scenes'), 'button', {textContent: each.scene, onclick: () => location.hash = each.scene});
window.onhashchange = showScene;
byId('play').onclick = () => setPlaying(!timer);
byId('time').oninput = byId('contacts').oninput = drawViews;
Object.assign(byId('overlap'), {max: results.culling.stops.length - 1, value: 8, oninput: drawCulling});
turnByDragging(byId('culling'), cullingCamera, drawCulling);
showScene();
drawCulling();
