// Boxes that may lie over a text by mistake. Those that are meant to, such as an open menu, are told apart by what they are and where.

const PICTURES = 'img, video, canvas, iframe, embed, object, rect, circle, ellipse, path, polygon, image, use';
const OPENED = `${DIALOGS}, ${POPUPS}, [role=alert], [role=status], [popover], details[open] > *, [aria-expanded=true] ~ *`;
const OPENED_NAMES = /menu|dropdown|pop-?(up|over)|tooltip|modal|dialog|drawer|toast|snackbar|offcanvas|suggest|cookie|consent/i;

/** @type {(edges: Texts.Edges) => number} */
const areaOf = ([left, top, right, bottom]) => Math.max(0, right - left) * Math.max(0, bottom - top);

/** @type {(box: Texts.PaintedBox, element: Element) => boolean} */
const hidesMostOf = (box, element) => {
  const edges = edgesOf(element.getBoundingClientRect());
  return areaOf(edges) > 0 && areaOf(sharedEdges(box.edges, edges)) >= 0.8 * areaOf(edges);
};

/** @param {CSSStyleDeclaration} style */
const floats = style => style.position === 'absolute' || style.position === 'fixed';

/**
 * The box that an element, or one of its pseudo-elements, paints.
 * @param {Element} element
 * @param {Texts.Part} part
 * @param {CSSStyleDeclaration} style
 * @param {Texts.Place} place
 * @returns {Texts.PaintedBox[]} one or none
 */
function paintedBoxOf(element, part, style, place) {
  const paints = hasBackground(style) || (!part && element.matches(PICTURES));
  if (!paints || place.perspective || place.looping || place.opacity < 0.8 || (part && style.position !== 'absolute')) return [];
  let edges = edgesOf(element.getBoundingClientRect());
  if (part) {
    const [left, top, width, height] = [style.left, style.top, style.width, style.height].map(parseFloat);
    edges = [edges[0] + left, edges[1] + top, edges[0] + left + width, edges[1] + top + height];
  }
  return edgesMeet(edges, place.clips.flow.window) ? [{ element, part, edges, place }] : [];
}

/**
 * Whether a box is there to hide what is under it.
 * @param {Texts.PaintedBox} box
 * @param {Texts.Found} text
 * @param {boolean} untouched nothing has been done to the page, so nothing has been opened
 */
function isMeantToCover(box, text, untouched) {
  let shared = /** @type {Element | null} */ (box.element);
  for (; shared && !__vernier.encloses(shared, text.element); shared = __vernier.parentOf(shared)) {
    const style = getComputedStyle(shared);
    const named = OPENED_NAMES.test(`${shared.id} ${shared.getAttribute('class')}`);
    if (shared.matches(DIALOGS) || (floats(style) && (!untouched || named || shared.matches(OPENED)))) return true;
  }
  if (box.place.fixed && areaOf(sharedEdges(box.edges, [0, 0, innerWidth, innerHeight])) >= 0.9 * innerWidth * innerHeight) return true;
  if (box.place.pinned && !text.place.pinned) return !untouched || !isHeaderOver(box);
  if (box.part && !untouched) return true;
  if (shared && hidesMostOf(box, shared)) return true; // a veil over a whole component
  // The next card or slide of a stack is about the size of the one that it hides.
  for (let at = /** @type {Element | null} */ (text.element); at && at !== shared; at = __vernier.parentOf(at)) {
    const style = getComputedStyle(at);
    const isPanel = hasBackground(style) || (floats(style) && at !== text.element);
    if (isPanel && hidesMostOf(box, at) && areaOf(box.edges) <= 2 * areaOf(edgesOf(at.getBoundingClientRect()))) return true;
  }
  return false;
}

/** Scrolling frees text from under any pinned box but a bar across the top of an unscrolled page. @param {Texts.PaintedBox} box */
const isHeaderOver = ({ edges: [left, top, right, bottom], place }) =>
  place.fixed && scrollY === 0 && top <= 1 && bottom < innerHeight / 3 && right - left > innerWidth / 2;

/**
 * Whether a pointer meets a text before a box, and so the text is painted over it. False where either cannot be met.
 * @param {Texts.PaintedBox} box
 * @param {Texts.Found} text
 */
function liesBeneath(box, text) {
  if (text.part || box.element === text.element || getComputedStyle(box.element, box.part).pointerEvents === 'none') return false;
  const root = /** @type {Document | ShadowRoot} */ (text.element.getRootNode());
  return text.lines.filter(line => edgesMeet(line, box.edges)).every(line => {
    const [left, top, right, bottom] = sharedEdges(line, box.edges);
    const met = root.elementsFromPoint((left + right) / 2, (top + bottom) / 2);
    return met.includes(text.element) && met.indexOf(text.element) < met.indexOf(box.element);
  });
}

/**
 * @param {Texts.Found} text
 * @param {Texts.PaintedBox[]} boxes
 * @param {boolean} untouched
 */
function boxesOver(text, boxes, untouched) {
  if (text.place.perspective) return [];
  return boxes.filter(box => text.lines.some(line => edgesMeet(line, box.edges)) && (box.part || !__vernier.encloses(box.element, text.element)) &&
    !isMeantToCover(box, text, untouched) && !liesBeneath(box, text));
}
