// Light and dark. The colours live in page.css; the canvases need them as strings.

function readColours() {
  const style = getComputedStyle(document.documentElement);
  const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  return {
    panel: colour("panel"),
    stage: colour("stage"),
    grid: colour("grid"),
    text: colour("text"),
    quiet: colour("quiet"),
    accent: colour("accent"),
    ghost: colour("ghost"),
    contact: colour("contact"),
    worst: colour("worst"),
    trigger: colour("trigger"),
    scenery: colour("scenery"),
    sceneryEdge: colour("scenery-edge"),
    kinematic: colour("kinematic"),
    asleep: colour("asleep"),
    edge: colour("edge"),
    bodies: colour("bodies").split(/\s+/),
  };
}

export let colours = readColours();

/** @param {boolean} dark */
function setDark(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  colours = readColours();
}

export function switchTheme() {
  setDark(document.documentElement.dataset.theme !== "dark");
}

/** @param {() => void} changed */
export function followSystemTheme(changed) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  setDark(system.matches);
  system.addEventListener("change", () => {
    setDark(system.matches);
    changed();
  });
}
