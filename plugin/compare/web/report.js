// @ts-check
/* The page of odesat-run --report. */

/** @typedef {{position: Vec, normal: Vec, depth: ?number}} Contact a number that was not finite is null */
/** @typedef {{count: number, overlap: ?number, fault: ?{description: string}, contacts: Contact[]}} Answer */
/** @typedef {{focus: Vec, axes: Vec[], reach: number, shapes: Vec[][][]}} Drawing */
/** @typedef {{pair: string, better: ?string, odesat: Answer, stock: Answer, geoms: object[], drawing: Drawing}} Case */
/** @typedef {{description: string, calls: number, odesat_better: number, stock_better: number, worst: ?Case}} Kind */
/** @typedef {{pair: string, group: string, calls: number, stock_ms: number, odesat_ms: ?number}} Pair */

const GROUP_NAMES = {
  served: 'served by odesat',
  left: 'left to ODE'
};

function showEnding() {
  const quote = (/** @type {string} */ word) =>
      /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll('\'', '\'\\\'\'')}'`;
  byId('command').textContent = data.command.map(quote).join(' ');
  const fed = data.calls > 0 ? ` was given ${data.fed_by}'s contacts, and` : '';
  byId('ending').textContent = `It${fed} ${data.ending}.`;
  byId('made').textContent =
      `Made on ${data.date.slice(0, 10)} at ${data.date.slice(11, 16)}, by odesat ${data.version}.`;
}

/** @param {Element} body @param {string} name @param {Pair[]} pairs */
function appendTimes(body, name, pairs) {
  const sum = (/** @type {(pair: Pair) => number} */ of) => pairs.reduce((total, pair) => total + of(pair), 0);
  const stock = sum(pair => pair.stock_ms);
  const odesat = pairs[0].odesat_ms === null ? null : sum(pair => pair.odesat_ms ?? 0);
  const share = data.stock_ms > 0 ? 100 * stock / data.stock_ms : 0;
  const row =
      appendRow(body, [name, fixed(sum(pair => pair.calls)), fixed(odesat, 2), fixed(stock, 2), `${fixed(share, 1)}%`]);
  const bar = append(row.cells[4], 'span', {className: 'bar'});
  bar.style.width = `${share}px`;
  row.cells[4].prepend(bar);
  return row;
}

function showProfile() {
  const body = startTable(byId('profile'), ['pairs', 'calls', 'odesat, ms', 'stock, ms', 'share of stock\'s time']);
  for (const [group, name] of Object.entries(GROUP_NAMES)) {
    /** @type {Pair[]} */
    const pairs = data.pairs.filter((/** @type {Pair} */ pair) => pair.group === group);
    if (pairs.length) appendTimes(body, name, pairs).className = 'sum';
    for (const pair of pairs) appendTimes(body, pair.pair, [pair]).cells[0].className = 'inner';
  }
  appendRow(body, ['in all', '', fixed(data.odesat_ms, 2), fixed(data.stock_ms, 2), '']).className = 'sum';
}

function showShares() {
  const sides = ['odesat', 'stock'];
  const body = startTable(byId('shares'), ['', ...sides]);
  for (const [name, key] of [['narrow phase', 'ms'], ['solver', 'solver_ms']]) {
    const shares = sides.map(side => 100 * data[`${side}_${key}`] / data[`${side}_program_ms`]);
    appendRow(body, [`${name}, of the processor time`, ...shares.map(share => `${fixed(share, 1)}%`)]);
  }
  appendRow(body, ['processor time, ms', ...sides.map(side => fixed(data[`${side}_program_ms`], 1))]).className = 'sum';
  appendRow(body, ['contacts', ...sides.map(side => fixed(data[`${side}_contacts`]))]);
  byId('solver').textContent = data[`${data.fed_by}_solver_ms`] > 0 ?
      `The solver was timed on ${data.fed_by}'s contacts, and is taken to follow their number.` :
      'No call of dWorldStep or dWorldQuickStep was seen.';
}

function showDisagreements() {
  const body = startTable(byId('disagreements'), ['disagreement', 'calls', 'odesat is better', 'stock is better']);
  for (const kind of data.disagreements)
    appendRow(
        body, [kind.description, ...[kind.calls, kind.odesat_better, kind.stock_better].map(count => fixed(count))]);
  byId('slack').textContent = fixed(data.within_slack);
}

// ---- the worst pairs ----

/**
 * Both are see-through, since the contacts lie inside them.
 * @param {Pen} pen @param {Projection} project @param {Vec[][]} polygons @param {Vec} colour
 */
function drawShape(pen, project, polygons, colour) {
  for (const polygon of polygons) {
    const corners = polygon.map(project);
    const light = brightness(corners);
    if (polygon.length === 2)
      drawRay(pen, corners, paint(colour));
    else if (light < 0)
      outline(pen, corners, '', paint(colour, 0.2));
    else
      outline(pen, corners, paint(colour, 0.28, light), paint(colour, 0.8));
  }
}

/** @param {Pen} pen @param {Vec} from @param {Vec} to @param {string} style @param {number} size */
function drawHead(pen, from, to, style, size) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const barb = (/** @type {number} */ turn) =>
      addScaled(to, [Math.cos(angle + turn), Math.sin(angle + turn), 0], -size);
  if (Math.hypot(to[0] - from[0], to[1] - from[1]) > size) outline(pen, [to, barb(0.4), barb(-0.4)], style, style);
}

/**
 * Heads along it show its direction.
 * @param {Pen} pen @param {Vec[]} ends @param {string} style
 */
function drawRay(pen, [from, to], style) {
  outline(pen, [from, to], '', style, 2);
  for (const part of [0.15, 0.57, 1]) drawHead(pen, from, addScaled(from, addScaled(to, from, -1), part), style, 12);
}

/** @param {Pen} pen @param {Vec} from @param {Vec} to @param {string} style @param {number} width */
function drawArrow(pen, from, to, style, width) {
  outline(pen, [from, to], '', style, width);
  drawHead(pen, from, to, style, 4 * width);
  pen.beginPath();
  pen.arc(from[0], from[1], 1.8 * width, 0, 2 * Math.PI);
  Object.assign(pen, {fillStyle: style}).fill();
}

/** @param {Drawing} drawing @param {Vec} vector */
function turned({axes}, vector) {
  return axes.map(axis => dot(axis, vector));
}

/**
 * @param {HTMLCanvasElement} canvas @param {Camera} camera @param {Drawing} drawing @param {string} side
 * @param {Answer} answer
 */
function drawAnswer(canvas, camera, drawing, side, answer) {
  const {focus, reach, shapes} = drawing;
  const pen = penFor(canvas);
  const project = camera.projection(canvas, 0, 2);
  drawShape(pen, project, shapes[1], colourOf('muted'));
  drawShape(pen, project, shapes[0], colourOf(side));
  answer.contacts.forEach(({position, normal}, i) => {
    const from = turned(drawing, addScaled(position, focus, -1)).map(part => part / reach);
    drawArrow(
        pen, project(from), project(addScaled(from, turned(drawing, normal), i ? 0.4 : 0.9)),
        paint(colourOf('contact')), i ? 1.5 : 2.5);
  });
}

/** @param {Answer} answer @param {boolean} isRay */
function describeAnswer({count, overlap, fault, contacts}, isRay) {
  const blame = fault ? ` Its fault is ${fault.description}.` : '';
  if (count <= 0) return count < 0 ? 'failed an assertion.' : `no contact.${blame}`;
  const show = (/** @type {?number} */ value) => value === null ? 'NaN' : String(Number(value.toPrecision(3)) + 0);
  const normal =
      contacts[0].normal.map(part => part === null ? 'NaN' : fixed(Math.abs(part) < 0.005 ? 0 : part, 2)).join(', ');
  const truth = isRay ? 'The point is off the surface by' : 'To part the shapes along that normal takes';
  return `${count} contact${count > 1 ? 's' : ''}, ${isRay ? 'distance' : 'depth'} ${
             show(contacts[0].depth)}, normal (${normal}).` +
      (fault || overlap === null ? blame : ` ${truth} ${show(overlap)}.`);
}

/**
 * Looks across a ray or the normals, so that they show their whole length.
 * @param {Case} found
 */
function yawAcross(found) {
  const rays =
      found.drawing.shapes.flat().filter(polygon => polygon.length === 2).map(([from, to]) => addScaled(to, from, -1));
  const normals = [
    ...rays, ...[...found.odesat.contacts, ...found.stock.contacts].map(({normal}) => turned(found.drawing, normal))
  ];
  const [x, y] = normals.find(normal => Math.hypot(normal[0], normal[1]) > 0.3) ?? [1, 0];
  return 0.3 - Math.atan2(y, x);
}

/** @param {Kind} kind @param {Case} found */
function showCase(kind, found) {
  const section = append(byId('worst'), 'section', {className: 'case'});
  const judged = found.better ? `${found.better}'s answer is the better one` : 'neither is proven better';
  append(section, 'h3', {textContent: `${kind.description}: ${found.pair}; ${judged}`});
  const grid = append(section, 'div', {className: 'grid'});
  /** @type {(() => void)[]} */
  const drawings = [];
  const camera = new Camera(yawAcross(found), 0.35, () => drawings.forEach(draw => draw()));
  for (const side of /** @type {const} */ (['odesat', 'stock'])) {
    const figure = append(grid, 'figure');
    const canvas = camera.appendCanvas(figure, `The answer of ${side}`);
    const caption = append(figure, 'figcaption');
    append(caption, 'b', {textContent: side}).style.color = `var(--${side})`;
    caption.append(`: ${describeAnswer(found[side], found.pair.includes('ray'))}`);
    drawings.push(() => drawAnswer(canvas, camera, found.drawing, side, found[side]));
  }
  camera.appendButtons(append(section, 'div', {className: 'controls'}));
  const numbers = append(section, 'details');
  append(numbers, 'summary', {textContent: 'The points and poses, with all their digits'});
  append(numbers, 'pre', {textContent: found.geoms.map(geom => JSON.stringify(geom)).join('\n\n')});
  camera.redraw();
}

showVerdict(data.decision, data.verdict);
showEnding();
showProfile();
showShares();
showDisagreements();
byId('keys').textContent = VIEW_KEYS;
byId('speed').hidden = data.pairs.length === 0;
byId('accuracy').hidden = byId('program').hidden = data.calls === 0;
byId('worst').hidden = !data.disagreements.some((/** @type {Kind} */ kind) => kind.worst);
for (const kind of data.disagreements)
  if (kind.worst) showCase(kind, kind.worst);
