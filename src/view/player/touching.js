// Contacts found from the shapes alone, where the page does not hold the engine's.

import { clamp } from "player/dom.js";
import { posesAt, toWorld } from "player/poses.js";
import { ASLEEP, isPresent } from "player/run.js";

/** @import { Description, Piece, Point } from "./description.js" */
/** @import { Pose } from "player/poses.js" */
/** @import { Contact, Run } from "player/run.js" */
/** @typedef {Piece & { body: number, box: number[], slack: number }} PlacedPiece */

/** Shapes touch when their gap is under this share of the smaller body's reach. */
const SLACK = 0.01;

/**
 * How far a point is outside a convex outline (negative inside), and the way out.
 * @param {Point[]} vertices Counter-clockwise; there may be only one or two.
 * @param {Point} point
 */
function clearance(vertices, [x, y]) {
  let inside = vertices.length > 2;
  let [distance, dx, dy] = [Infinity, 0, 0];
  vertices.forEach(([ax, ay], i) => {
    const [bx, by] = vertices[(i + 1) % vertices.length];
    const [ex, ey] = [bx - ax, by - ay];
    if (ex * (y - ay) - ey * (x - ax) < 0) inside = false;
    const along = clamp((ex * (x - ax) + ey * (y - ay)) / (ex * ex + ey * ey || 1), 0, 1);
    const [px, py] = [x - ax - along * ex, y - ay - along * ey];
    const length = Math.sqrt(px * px + py * py);
    if (length < distance) [distance, dx, dy] = [length, px, py];
  });
  if (inside) distance = -distance;
  return { distance, nx: distance && dx / distance, ny: distance && dy / distance };
}

/**
 * @param {Description} scene
 * @param {Pose[]} poses
 * @returns {PlacedPiece[]} From left to right.
 */
function placePieces(scene, poses) {
  const placed = scene.bodies.flatMap(({ figure }, body) => {
    if (!isPresent(poses[body].status)) return [];
    const { pieces, reach } = scene.figures[figure];
    return pieces.map(({ radius, filter, vertices: local }) => {
      const vertices = local.map((vertex) => toWorld(poses[body], vertex));
      const [xs, ys] = [vertices.map(([x]) => x), vertices.map(([, y]) => y)];
      const slack = SLACK * reach;
      const low = [xs, ys].map((values) => Math.min(...values) - radius - slack);
      const high = [xs, ys].map((values) => Math.max(...values) + radius + slack);
      return { radius, filter, vertices, body, slack, box: [...low, ...high] };
    });
  });
  return placed.sort((a, b) => a.box[0] - b.box[0]);
}

/**
 * @param {Piece} a
 * @param {Piece} b
 */
function filtersCollide({ filter: [category, mask, group] }, { filter: other }) {
  if (group !== 0 && group === other[2]) return group > 0;
  return (category & other[1]) !== 0 && (mask & other[0]) !== 0;
}

/**
 * Adds a contact for each of b's vertices that reaches a.
 * @param {Contact[]} contacts
 * @param {PlacedPiece} a
 * @param {PlacedPiece} b
 */
function addTouchingVertices(contacts, a, b) {
  for (const vertex of b.vertices) {
    const { distance, nx, ny } = clearance(a.vertices, vertex);
    const depth = a.radius + b.radius - distance;
    if (depth < -Math.min(a.slack, b.slack)) continue;
    const [x, y] = [vertex[0] - b.radius * nx, vertex[1] - b.radius * ny];
    contacts.push({ a: a.body, b: b.body, x, y, nx, ny, depth, normal: NaN, friction: NaN });
  }
}

/**
 * @param {Description} scene
 * @param {Pose[]} poses
 * @param {number} frame
 */
function findTouching(scene, poses, frame) {
  const pair = (/** @type {number} */ a, /** @type {number} */ b) =>
    Math.min(a, b) * scene.bodies.length + Math.max(a, b);
  const joined = new Set(
    scene.joints
      .filter(({ collide, end }) => !collide && frame < end)
      .map(({ a, b }) => pair(a, b)),
  );
  const pieces = placePieces(scene, poses);
  /** @type {Contact[]} */
  const contacts = [];
  pieces.forEach((a, i) => {
    for (let j = i + 1; j < pieces.length && pieces[j].box[0] <= a.box[2]; j++) {
      const b = pieces[j];
      if (a.body === b.body || b.box[1] > a.box[3] || a.box[1] > b.box[3]) continue;
      if (scene.bodies[a.body].type !== "dynamic" && scene.bodies[b.body].type !== "dynamic")
        continue;
      if (!filtersCollide(a, b) || joined.has(pair(a.body, b.body))) continue;
      // A circle meets anything at one point, which its centre finds.
      if (a.vertices.length > 1 || b.vertices.length === 1) addTouchingVertices(contacts, a, b);
      if (b.vertices.length > 1) addTouchingVertices(contacts, b, a);
    }
  });
  return contacts;
}

/**
 * The engine's contacts if the page holds them. It reports none for sleepers, nor does a trace.
 * @param {Description} scene
 * @param {Run} run
 * @param {number} sample
 */
export function contactsOf(scene, run, sample) {
  const frame = run.frames[sample];
  const poses = posesAt(scene, run, frame);
  const reported = run.contactsAt(sample);
  if (!reported) return findTouching(scene, poses, frame);
  if (!poses.some(({ status }) => status === ASLEEP)) return reported;
  const loaded = new Set(reported.flatMap(({ a, b }) => [a, b]));
  const unreported = (/** @type {number} */ body) =>
    poses[body].status === ASLEEP && !loaded.has(body);
  const found = findTouching(scene, poses, frame);
  return reported.concat(found.filter(({ a, b }) => unreported(a) || unreported(b)));
}
