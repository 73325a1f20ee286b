// The styles that we add: the host's, those that hide things, and those that take the backdrop away.

function addHostStyles() {
  const style = Object.assign(document.createElementNS('http://www.w3.org/1999/xhtml', 'style'), { textContent: settings.css });
  const arrival = new MutationObserver(() => {
    const parent = document.head ?? (document.documentElement instanceof SVGElement ? document.documentElement : null);
    if (!parent) return;
    parent.prepend(style);
    arrival.disconnect();
  });
  arrival.observe(document, { childList: true, subtree: true });
}

/** Important rules in a layer outrank all of a page's own but its inline ones. @param {string} rules */
function overridingSheet(rules) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer { ${rules} }`);
  return sheet;
}

/**
 * @param {Document | ShadowRoot} root
 * @param {CSSStyleSheet} sheet
 * @param {boolean} on
 */
function useSheet(root, sheet, on) {
  if (root.adoptedStyleSheets.includes(sheet) === on) return;
  root.adoptedStyleSheets = on ? [...root.adoptedStyleSheets, sheet] : root.adoptedStyleSheets.filter(other => other !== sheet);
}

const nativeAnimate = Element.prototype.animate;

/**
 * Gives an element a style with no mark on it, and without starting its transitions. Cancelling the animation undoes it.
 * @param {Element} element
 * @param {Keyframe} style
 * @param {string | null} [pseudoElement]
 * @returns {Animation}
 */
const holdStyle = (element, style, pseudoElement) => nativeAnimate.call(element, [style, style], { fill: 'both', pseudoElement });

/**
 * Overrides a property that cannot be animated.
 * @param {Element} element
 * @param {string} property
 * @param {string} value
 * @returns {() => void} undoes it
 */
function forceStyle(element, property, value) {
  const mark = `data-vernier-${property}`;
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const sheet = overridingSheet(`[${mark}] { ${property}: ${value} !important }`);
  element.setAttribute(mark, '');
  useSheet(root, sheet, true);
  return () => {
    element.removeAttribute(mark);
    useSheet(root, sheet, false);
  };
}

/** @param {string} selector */
const isSelector = selector => selector.split(',').length > 1 ? CSS.supports(`selector(:not(${selector}))`) : CSS.supports(`selector(${selector})`);

const hidingSheet = settings.hide.length
  ? overridingSheet(settings.hide.filter(isSelector).map(selector => `${selector} { opacity: 0 !important; transition: none !important }`).join(''))
  : undefined;

/** Done before each picture, as a page may replace its adopted sheets or parse new shadow roots. */
function applyHiding() {
  if (hidingSheet) for (const root of allRoots()) useSheet(root, hidingSheet, true);
}

const BEHIND = 'data-vernier-behind';
const CANVAS = 'data-vernier-canvas';
const BARE = 'data-vernier-bare';
const AROUND_CANVAS = `:is([${BEHIND}], :host([${BEHIND}])) > :not([${BEHIND}], [${CANVAS}]), [${BEHIND}]::before, [${BEHIND}]::after`;
const UNDECORATED = `[${BEHIND}], [${BARE}]`;
const ROOTS = ':root, :root > body';

/** @type {{backdropless: CSSStyleSheet, instant: CSSStyleSheet} | undefined} */
let layerSheets;

/** The roots that hold the canvas or something behind it. @type {Set<Document | ShadowRoot>} */
const canvasRoots = new Set([document]);

/** @type {Element[]} */
let marked = [];

/**
 * Marks the element that is the canvas, or the frame that leads to it. null leaves the whole document.
 * @param {Element | null} element
 */
function markCanvas(element) {
  for (const old of marked.splice(0)) for (const mark of [BEHIND, CANVAS, BARE]) old.removeAttribute(mark);
  for (let at = element; at; at = parentOf(at)) {
    at.setAttribute(at === element ? CANVAS : BEHIND, '');
    canvasRoots.add(/** @type {Document | ShadowRoot} */ (at.getRootNode()));
    marked.push(at);
  }
  // A container's own background is the canvas's backdrop. A leaf's is all that it paints.
  if (element instanceof HTMLIFrameElement || element?.childElementCount || (element && shadowOf(element))) element.setAttribute(BARE, '');
}

/** @param {boolean} on */
function showBackdrop(on) {
  layerSheets ??= {
    backdropless: overridingSheet(`
      ${ROOTS} { background: none !important }
      ${UNDECORATED} { background: none !important; border-color: transparent !important; outline-color: transparent !important; box-shadow: none !important }
      ${AROUND_CANVAS} { opacity: 0 !important }`),
    instant: overridingSheet(`${ROOTS}, ${UNDECORATED}, ${AROUND_CANVAS} { transition-duration: 0s !important; transition-delay: 0s !important }`),
  };
  // The change must not start the page's transitions.
  for (const root of canvasRoots) {
    useSheet(root, layerSheets.instant, true);
    useSheet(root, layerSheets.backdropless, !on);
  }
  document.documentElement?.getBoundingClientRect();
  for (const root of canvasRoots) useSheet(root, layerSheets.instant, false);
}

if (settings.css && location.href !== 'about:blank') addHostStyles();
