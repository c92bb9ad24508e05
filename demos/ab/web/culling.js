// @ts-check
/* Two hulls, with the faces and edges that the search has still to test. */

/** @typedef {{faces: Vec[][], edges: Vec[][]}} Hull */
/** @typedef {{x: number, depth: number, proven: number, faces: number[][], edges: number[][]}} Stop */
/** @typedef {{name: string, hulls: Hull[], stops: Stop[]}} HullPair */

/** @param {Pen} pen @param {Projection} project @param {Hull} hull @param {number[]} faces @param {number[]} edges */
function drawSurvivors(pen, project, hull, faces, edges, opacity = 1) {
  const [kept, culled, ink] = [colourOf('kept'), colourOf('rule'), colourOf('ink')];
  hull.faces.forEach((face, i) => {
    const corners = face.map(project);
    const light = brightness(corners);
    if (light >= 0)
      outline(pen, corners, paint(faces.includes(i) ? kept : culled, opacity, 0.3 + 0.35 * light), paint(ink, 0.25));
  });
  const front = hull.faces.filter(face => brightness(face.map(project)) >= 0).map(face => face.map(String));
  for (const i of edges) {
    const isInFront = front.some(face => hull.edges[i].every(end => face.includes(String(end))));
    outline(pen, hull.edges[i].map(project), '', paint(ink, isInFront ? 1 : 0.15), 2.5);
  }
}

/** @param {HullPair} pair @param {Stop} stop */
function describeStop({hulls: [first, second]}, {depth, faces, edges, proven}) {
  return `They overlap by ${Math.round(100 * depth)}% of their radius. Left to test: ` +
      `${faces.flat().length} of ${first.faces.length + second.faces.length} faces, and ` +
      `${fixed(edges[0].length * edges[1].length)} of ${
             fixed(first.edges.length * second.edges.length)} pairs of edges.` +
      (proven ? ' At so small an overlap, odesat can prove that its guess is the best, so it skips even those.' : '');
}

function showCulling() {
  /** @type {HullPair} */
  let pair = data.culling[0];
  const camera = new Camera(0, 0.2, draw);
  const [together, ...apart] =
      ['The two hulls, as they lie', 'The left one, from where they meet', 'The right one, likewise'].map(caption => {
        const figure = append(byId('culling'), 'figure');
        append(figure, 'figcaption', {textContent: caption});
        return camera.appendCanvas(figure, caption);
      });

  function draw() {
    const stop = pair.stops[byId('overlap').value];
    const pen = penFor(together);
    const project = camera.projection(together, 0, 1.6);
    pair.hulls.forEach((hull, side) => {
      const shifted = (/** @type {Vec} */ point) => project(addScaled(point, [stop.x, 0, 0], side - 0.5));
      drawSurvivors(pen, shifted, hull, stop.faces[side], [], 0.6);
      const turned = camera.projection(apart[side], 0, 1.15, side ? Math.PI / 2 : -Math.PI / 2);
      drawSurvivors(penFor(apart[side]), turned, hull, stop.faces[side], stop.edges[side]);
    });
    for (const button of byId('pairs').children) button.setAttribute('aria-pressed', button.name === pair.name);
    byId('culled').textContent = describeStop(pair, stop);
  }

  for (const each of data.culling)
    append(byId('pairs'), 'button', {textContent: `A ${each.name} pair`, name: each.name}).onclick = () => {
      pair = each;
      draw();
    };
  camera.appendButtons(byId('culling-camera'));
  Object.assign(byId('overlap'), {max: pair.stops.length - 1, value: 10, oninput: draw});
  draw();
}
