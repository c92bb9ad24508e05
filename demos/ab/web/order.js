// @ts-check
/* The order in which to paint bodies, so that each covers those behind it.
 *
 * Their centres do not tell: of two coins in a stack, the lower can have the nearer centre. But whichever body lies on
 * the viewer's side of a plane between the two is never covered by the other. */

/** @typedef {{points: Vec[], center: Vec, radius: number, axes: Vec[]}} ProjectedBody */

/** @param {Vec} vector */
function unit(vector) {
  const size = Math.hypot(...vector) || 1;
  return vector.map(part => part / size);
}

/** @param {Vec[]} ownPoints @param {Projection} project from the body's own frame @returns {ProjectedBody} */
function projectBody(ownPoints, project) {
  const center = project([0, 0, 0]);
  const points = ownPoints.map(project);
  return {
    points,
    center,
    radius: points.reduce((most, point) => Math.max(most, Math.hypot(...addScaled(point, center, -1))), 0),
    axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(axis => unit(addScaled(project(axis), center, -1)))
  };
}

/** @param {ProjectedBody} body @param {Vec} axis */
function extentAlong({points}, axis) {
  return points.reduce((most, point) => Math.max(most, dot(point, axis)), -Infinity);
}

/**
 * The plane is square to the line between the centres, or to whichever of the bodies' own axes parts them better.
 * @param {ProjectedBody} a @param {ProjectedBody} b
 */
function isBehind(a, b) {
  const offset = addScaled(a.center, b.center, -1);
  if (Math.hypot(...offset) > a.radius + b.radius) return offset[2] > 0;
  const axes = [unit(offset), ...a.axes, ...b.axes].map(axis => axis.map(part => dot(axis, offset) < 0 ? -part : part));
  const overlaps = axes.map(axis => extentAlong(b, axis) + extentAlong(a, axis.map(part => -part)));
  return axes[overlaps.indexOf(Math.min(...overlaps))][2] > 0;
}

/** @template {ProjectedBody} Body @param {Body[]} bodies @returns {Body[]} */
function inPaintersOrder(bodies) {
  const byDepth = [...bodies].sort((a, b) => b.center[2] - a.center[2]);
  const seen = new Set();
  /** @type {Body[]} */
  const order = [];
  const visit = (/** @type {Body} */ body) => {
    if (seen.has(body)) return;
    seen.add(body);
    for (const other of byDepth) {
      const aside = Math.hypot(other.center[0] - body.center[0], other.center[1] - body.center[1]);
      if (!seen.has(other) && aside < body.radius + other.radius && isBehind(other, body)) visit(other);
    }
    order.push(body);
  };
  byDepth.forEach(visit);
  return order;
}
