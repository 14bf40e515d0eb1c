// The picture of the scene, and the pointer's work on it.

import { blankCanvas, brief, typed } from "player/dom.js";
import { drawBodies, drawGhost, pickBody } from "player/figures.js";
import { drawContacts, drawJoints, drawTrails, drawVelocities } from "player/overlays.js";
import { colours } from "player/theme.js";

/** @import { Point } from "./description.js" */
/** @import { Camera } from "player/camera.js" */
/** @import { Pen } from "player/figures.js" */
/** @import { Player } from "player/player.js" */

const LEAST_GRID_PIXELS = 48;
/** A press that moves less than this, in pixels, is a click. */
const CLICK_TRAVEL = 4;

const canvas = typed("stage", HTMLCanvasElement);

/**
 * 1, 2 or 5 times a power of ten, in metres.
 * @param {Camera} camera
 */
function gridSpacing(camera) {
  const least = LEAST_GRID_PIXELS / camera.scale;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 */
function drawGrid(pen, camera) {
  const gap = gridSpacing(camera) * camera.scale;
  const [left, top] = camera.toScreen([0, 0]);
  pen.fillStyle = colours.grid;
  for (let x = left % gap; x < camera.width; x += gap) pen.fillRect(x | 0, 0, 1, camera.height);
  for (let y = top % gap; y < camera.height; y += gap) pen.fillRect(0, y | 0, camera.width, 1);
}

/**
 * @param {Pen} pen
 * @param {Player} player
 */
function drawScaleBar(pen, { camera, shows, arrowSeconds }) {
  const arrows = shows.velocities ? ` · an arrow is ${arrowSeconds} s of travel` : "";
  const spacing = gridSpacing(camera);
  pen.fillStyle = colours.quiet;
  pen.fillRect(14, camera.height - 14, spacing * camera.scale, 2);
  pen.fillText(`${brief(spacing)} m${arrows}`, 14, camera.height - 20);
}

/** @param {Player} player */
export function drawStage(player) {
  const { camera, shows } = player;
  const { pen, width, height } = blankCanvas(canvas);
  camera.resize(width, height);
  const followed = shows.follow && player.selectedCentre();
  if (followed) camera.centreOn(followed);
  const poses = player.poses();
  drawGrid(pen, camera);
  if (shows.trails) drawTrails(pen, player, poses);
  drawBodies(pen, player, poses);
  drawGhost(pen, player);
  drawJoints(pen, player, poses);
  if (shows.contacts) drawContacts(pen, player);
  if (shows.velocities) drawVelocities(pen, player, poses);
  drawScaleBar(pen, player);
}

/**
 * One pointer pans; two pan and zoom.
 * @param {Camera} camera
 * @param {Point} from
 * @param {Point} to
 * @param {Point | undefined} other
 */
function drag(camera, from, to, other) {
  if (!other) return camera.pan(to[0] - from[0], to[1] - from[1]);
  const span = (/** @type {Point} */ [x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
  camera.zoom(span(to) / span(from), other);
}

/** @param {Player} player */
export function connectStage(player) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let travel = 0;
  /** @type {(event: MouseEvent) => Point} */
  const place = (event) => [event.offsetX, event.offsetY];

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    travel = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, place(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), place(event)];
    if (!from) return;
    travel += Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (travel < CLICK_TRAVEL) return;
    pressed.set(event.pointerId, to);
    player.shows.follow = false;
    drag(player.camera, from, to, [...pressed].find(([id]) => id !== event.pointerId)?.[1]);
    player.changed();
  });
  canvas.addEventListener("pointerup", (event) => {
    const pen = canvas.getContext("2d");
    if (pressed.delete(event.pointerId) && pen && travel < CLICK_TRAVEL) {
      player.select(pickBody(pen, player, place(event)));
    }
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    player.camera.zoom(Math.exp(-pixels / 500), place(event));
    player.changed();
  });
  new ResizeObserver(player.changed).observe(canvas);
}
