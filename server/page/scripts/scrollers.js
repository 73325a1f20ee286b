// The scrollers around an element: what they let show of it, moving them, and putting them back.

/** @typedef {{moves: boolean, pastViewport: boolean, tour?: boolean}} Scrolling */

/** The element whose scroll offsets are the viewport's. */
const viewportScroller = () => document.scrollingElement ?? document.documentElement;

/**
 * An element's box. The root's is the whole document, which begins left of the viewport's origin if it runs right to left.
 * @param {Element} element
 * @returns {Box} in this frame's viewport
 */
function extentOf(element) {
  if (element !== document.documentElement) return boxOf(element);
  const scroller = viewportScroller();
  const [width, height] = [Math.max(scroller.scrollWidth, innerWidth), Math.max(scroller.scrollHeight, innerHeight)];
  const { direction, writingMode } = getComputedStyle(document.body ?? element);
  const horizontal = writingMode === 'horizontal-tb';
  const growsLeft = horizontal ? direction === 'rtl' : writingMode.endsWith('-rl');
  const growsUp = !horizontal && direction === 'rtl';
  return { x: -scrollX - (growsLeft ? width - innerWidth : 0), y: -scrollY - (growsUp ? height - innerHeight : 0), width, height };
}

/** @param {CSSStyleDeclaration} style */
function containsFixed(style) {
  const effects = [style.transform, style.translate, style.rotate, style.scale, style.perspective, style.filter, style.backdropFilter];
  return effects.some(effect => effect !== 'none') || /paint|layout|strict|content/.test(style.contain) || /transform|filter/.test(style.willChange);
}

/**
 * Whether an element's overflow is its own. The root's, and often the body's, is handed to the viewport.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function clipsOverflow(element, style) {
  if (style.overflow === 'visible' || element === document.documentElement || ['inline', 'contents'].includes(style.display)) return false;
  return element !== document.body || getComputedStyle(document.documentElement).overflow !== 'visible';
}

/**
 * The ancestors that clip an element, the innermost first. A positioned box escapes those that do not contain it.
 * @param {Element} element
 */
function clippersOf(element) {
  /** @type {Element[]} */
  const clippers = [];
  let { position } = getComputedStyle(element);
  for (let inner = element, at = parentOf(element); at && !inner.matches(':modal, :popover-open'); inner = at, at = parentOf(at)) {
    const style = getComputedStyle(at);
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (escapes && !containsFixed(style)) continue;
    position = style.position;
    if (clipsOverflow(at, style)) clippers.push(at);
  }
  return clippers;
}

/**
 * Where a scroller shows its content, and by how much it is scaled there.
 * @param {Element} scroller
 */
function scrollportOf(scroller) {
  if (scroller === viewportScroller()) return { x: 0, y: 0, width: innerWidth, height: innerHeight, scale: 1 };
  const box = boxOf(scroller);
  const style = getComputedStyle(scroller);
  const laidOut = scroller instanceof HTMLElement ? scroller.offsetWidth : 0;
  const scale = laidOut && Math.abs(box.width - laidOut) >= 1 ? box.width / laidOut : 1;
  const [left, right, top, bottom] = ['left', 'right', 'top', 'bottom'].map(side => parseFloat(style.getPropertyValue(`border-${side}-width`)) * scale);
  const port = { x: box.x + left, y: box.y + top, width: box.width - left - right, height: box.height - top - bottom, scale };
  const FAR = 1e7;
  if (style.overflowX === 'visible') Object.assign(port, { x: -FAR, width: 2 * FAR });
  if (style.overflowY === 'visible') Object.assign(port, { y: -FAR, height: 2 * FAR });
  return port;
}

/**
 * The scroller that stands in for a viewport that has nothing to scroll, as in many an application, and how much it keeps out of view.
 * @returns {{selector: string, hiddenPx: number} | null}
 */
function applicationScroller() {
  const middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  if (!middle || viewportScroller().scrollHeight > innerHeight) return null;
  const scroller = [middle, ...clippersOf(middle)].find(at => ['auto', 'scroll'].includes(getComputedStyle(at).overflowY) &&
    at.scrollHeight > at.clientHeight + 1 && at.clientWidth * at.clientHeight > innerWidth * innerHeight / 2);
  return scroller ? { selector: selectorOf(scroller), hiddenPx: scroller.scrollHeight - scroller.clientHeight } : null;
}

/** Shadows, fades and round corners lie this near an inner scroller's edges, in px, and would repeat in a picture. */
const EDGE_PX = 24;

/** Sticky headers and frozen columns reach this far into a scroller, in px. */
const PINNED_PX = 120;

/** Scrolling by multiples of this many CSS px moves by whole pixels at every usual scale. */
const WHOLE_PIXELS_PX = 4;

const AXES = /** @type {const} */ ([['x', 'width', 'left', 'scrollLeft'], ['y', 'height', 'top', 'scrollTop']]);

/**
 * The part of a box that one scroller lets show, once it has brought the box's start into view if it may.
 * @param {Element} scroller
 * @param {Box} box
 * @param {Scrolling} how
 */
function clipByScroller(scroller, box, { moves, tour }) {
  const port = scrollportOf(scroller);
  const shown = { ...box };
  for (const [start, length, side, offset] of AXES) {
    let [from, to] = [port[start], port[start] + port[length]];
    if (moves && (shown[start] < from || shown[start] + shown[length] > to)) {
      const plainEdge = scroller === viewportScroller() ? 0 : Math.min(EDGE_PX, port[length] / 8);
      const edge = tour ? Math.min(port[length] / 4, PINNED_PX) : plainEdge;
      const wanted = Math.floor((shown[start] - from - edge) / port.scale / WHOLE_PIXELS_PX) * WHOLE_PIXELS_PX;
      const before = scroller[offset];
      scroller.scrollBy({ [side]: wanted, behavior: 'instant' });
      const moved = scroller[offset] - before;
      shown[start] -= moved * port.scale;
      const mayGoOn = !tour && moved >= wanted && shown[start] + shown[length] > to && shown[start] < to - 2 * edge && canScrollOn(scroller, side, offset);
      if (mayGoOn) to -= edge;
    }
    const end = Math.min(shown[start] + shown[length], to);
    shown[start] = Math.max(shown[start], from);
    shown[length] = Math.max(0, end - shown[start]);
  }
  return shown;
}

/**
 * @param {Element} scroller
 * @param {'left' | 'top'} side
 * @param {'scrollLeft' | 'scrollTop'} offset
 */
function canScrollOn(scroller, side, offset) {
  const before = scroller[offset];
  scroller.scrollBy({ [side]: 1, behavior: 'instant' });
  const can = scroller[offset] > before;
  scroller.scrollTo({ [side]: before, behavior: 'instant' });
  return can;
}

/**
 * The part of a box on an element that the element's scrollers and this frame's viewport let show.
 * @param {Element} element
 * @param {Box} box
 * @param {Scrolling} how
 */
function clipByScrollers(element, box, how) {
  const clippers = [...how.tour ? ownScroller(element) : [], ...clippersOf(element)];
  const shown = clippers.reduce((part, scroller) => clipByScroller(scroller, part, how), box);
  return how.pastViewport && self === top ? shown : clipByScroller(viewportScroller(), shown, { ...how, moves: how.moves && !isFixedToViewport(element) });
}

/** A fixed box in a transformed one moves with that, and has it as its offsetParent. @param {Element} element */
const isFixedItself = element => element instanceof HTMLElement && getComputedStyle(element).position === 'fixed' && !element.offsetParent;

/** @type {(element: Element | null) => boolean} */
const isFixedToViewport = element => !!element && (isFixedItself(element) || isFixedToViewport(parentOf(element)));

/** @param {Element} element */
const scrollersOf = element => [...clippersOf(element), viewportScroller()];

/** The element itself, if its overflow is its own. @param {Element} element */
const ownScroller = element => clipsOverflow(element, getComputedStyle(element)) ? [element] : [];

/** What returnHome has to undo. @type {(() => void)[]} */
const wayHome = [];

/**
 * Remembers where the scrollers around an element stand, and keeps them from snapping until they are back.
 * @param {Element} element
 */
function leaveHome(element) {
  const hiddenBefore = new Set(hiddenCovers.keys());
  noteNeighbours(element);
  for (const scroller of [...ownScroller(element), ...scrollersOf(element)]) {
    const { scrollLeft: left, scrollTop: top } = scroller;
    const snapping = scroller === viewportScroller() ? document.documentElement : scroller;
    const snapsAgain = getComputedStyle(snapping).scrollSnapType === 'none' ? undefined : forceStyle(snapping, 'scroll-snap-type', 'none');
    wayHome.push(() => {
      scroller.scrollTo({ left, top, behavior: 'instant' });
      snapsAgain?.();
    });
  }
  wayHome.push(() => showCovers(cover => !hiddenBefore.has(cover)));
}

function returnHome() {
  for (const undo of wayHome.splice(0)) undo();
}
