// Small helpers over the document. Text only ever enters it through textContent.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const element = (id) => typed(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 */
export function append(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  child.className = className;
  return child;
}

/**
 * Clears a canvas, matches its pixels to the screen's, and scales it to CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blankCanvas(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const columns = Math.round(width * devicePixelRatio);
  const rows = Math.round(height * devicePixelRatio);
  if (canvas.width !== columns || canvas.height !== rows) {
    canvas.width = columns;
    canvas.height = rows;
  }
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineJoin = pen.lineCap = "round";
  pen.font = "11px system-ui, sans-serif";
  return { pen, width, height };
}

/**
 * Three significant digits, without trailing zeros.
 * @param {number} value
 */
export const brief = (value) => String(Number(value.toPrecision(3)));

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
