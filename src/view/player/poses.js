// Where every body is at one moment, which may lie between two samples.

import { ABSENT, ANGLE, AWAKE, isPresent, STATUS, X, Y } from "player/run.js";

/** @import { Description, Point } from "./description.js" */
/** @import { Run } from "player/run.js" */
/** @typedef {{ x: number, y: number, angle: number, status: number }} Pose */

/**
 * @param {Pose} pose
 * @param {Point} point In the body's frame.
 * @returns {Point}
 */
export function toWorld({ x, y, angle }, [u, v]) {
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  return [x + cosine * u - sine * v, y + sine * u + cosine * v];
}

/**
 * @param {Description} scene
 * @param {Run} run
 * @param {number} frame
 * @returns {Pose[]} One a body.
 */
export function posesAt(scene, run, frame) {
  const { before, after, share } = run.bracket(frame);
  return scene.bodies.map(({ track, pose }) => {
    if (pose) return { x: pose[0], y: pose[1], angle: pose[2], status: AWAKE };
    const weight = isPresent(run.value(track, STATUS, after)) ? share : 0;
    const mix = (/** @type {number} */ field) => {
      const start = run.value(track, field, before);
      return start + weight * (run.value(track, field, after) - start);
    };
    return { x: mix(X), y: mix(Y), angle: mix(ANGLE), status: run.value(track, STATUS, before) };
  });
}

/**
 * The ghost's poses. Between its samples it follows the main run at a distance that changes
 * evenly, so that a sparse trace does not seem to stray from a run that it agrees with.
 * @param {Description} scene
 * @param {Run} run
 * @param {Run} ghost
 * @param {number} frame
 */
export function ghostPosesAt(scene, run, ghost, frame) {
  const poses = posesAt(scene, ghost, frame);
  if (frame < ghost.first || frame > ghost.last) {
    for (const pose of poses) pose.status = ABSENT;
    return poses;
  }
  const { before, after, share } = ghost.bracket(frame);
  if (share === 0) return poses;
  const [start, now, end] = [ghost.frames[before], frame, ghost.frames[after]].map((moment) =>
    posesAt(scene, run, moment),
  );
  poses.forEach((pose, body) => {
    if (![start, now, end].every((moment) => isPresent(moment[body].status))) return;
    for (const key of /** @type {const} */ (["x", "y", "angle"])) {
      pose[key] += now[body][key] - (1 - share) * start[body][key] - share * end[body][key];
    }
  });
  return poses;
}
