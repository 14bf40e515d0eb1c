// What the timeline marks: events, the worst frame of each measure, and where two runs part.

import { ABSENT, ASLEEP, AWAKE, STATUS } from "player/run.js";

/** @import { Description, Happening } from "./description.js" */
/** @import { Run } from "player/run.js" */
/**
 * @typedef {object} Mark
 * @property {number} frame
 * @property {Happening["kind"] | "status" | "worst" | "parting"} kind
 * @property {string} text
 * @property {number} a
 * @property {number} b
 */

/** From the least important to the most. */
const KINDS = ["contact", "status", "trigger", "action", "break", "worst", "parting"];

/**
 * @param {number} before
 * @param {number} after
 */
function statusChange(before, after) {
  if (after === ABSENT) return "is removed";
  if (before === ABSENT) return "appears";
  if (after === ASLEEP) return "falls asleep";
  if (after === AWAKE) return before === ASLEEP ? "wakes" : "is finite again";
  return "stops being finite";
}

/**
 * @param {Description} scene
 * @param {Run} run
 * @returns {Mark[]} By frame, and within one the most important first.
 */
export function collectMarks(scene, run) {
  /** @type {Mark[]} */
  const marks = [...scene.events];
  scene.bodies.forEach(({ id, track }, a) => {
    if (track < 0) return;
    const status = run.series(track, STATUS);
    for (let i = 1; i < status.length; i++) {
      if (status[i] === status[i - 1]) continue;
      const text = `${id} ${statusChange(status[i - 1], status[i])}`;
      marks.push({ frame: run.frames[i], kind: "status", text, a, b: -1 });
    }
  });
  for (const { name, value, frame, body } of scene.measures) {
    if (frame >= 0) marks.push({ frame, kind: "worst", text: `${name}: ${value}`, a: body, b: -1 });
  }
  if (scene.parting && scene.parting.frame >= 0) {
    const { frame, body } = scene.parting;
    marks.push({ frame, kind: "parting", text: "the runs part", a: body, b: -1 });
  }
  return marks
    .filter(({ frame }) => frame >= run.first && frame <= run.last)
    .sort((a, b) => a.frame - b.frame || byImportance(a, b));
}

/**
 * @param {Mark} a
 * @param {Mark} b
 */
export const byImportance = (a, b) => KINDS.indexOf(b.kind) - KINDS.indexOf(a.kind);

/**
 * With a body selected, only its own events are of interest.
 * @param {Mark[]} marks
 * @param {number} body
 */
export function marksFor(marks, body) {
  if (body < 0) return marks;
  return marks.filter(
    ({ kind, a, b }) => a === body || b === body || kind === "worst" || kind === "parting",
  );
}

/**
 * A few lines, and a count of the rest.
 * @param {string[]} lines
 */
export function summarise(lines, shown = 4) {
  if (lines.length <= shown) return lines.join("\n");
  return [...lines.slice(0, shown - 1), `and ${lines.length - shown + 1} more`].join("\n");
}
