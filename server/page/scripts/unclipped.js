// A viewport that does not clip ignores wheels and keys. They still reach the page and its inner scrollers, and what
// those leave unspent is done here.

/** @typedef {{x: number, y: number, pages: number}} ViewportScroll by CSS px, and by pages downwards */

const LINE_PX = 40;
const PAGE_OF_VIEWPORT = 0.875;
const TO_THE_END_PX = 1e9;

/** @type {Record<string, Partial<ViewportScroll>>} */
const KEY_SCROLLS = {
  ArrowUp: { y: -LINE_PX }, ArrowDown: { y: LINE_PX }, ArrowLeft: { x: -LINE_PX }, ArrowRight: { x: LINE_PX },
  PageUp: { pages: -1 }, PageDown: { pages: 1 }, ' ': { pages: 1 }, Home: { y: -TO_THE_END_PX }, End: { y: TO_THE_END_PX },
};

/** The last wheel or key, and where the scrollers on its way stood. @type {{event: Event, path: Element[], offsets: string} | undefined} */
let lastScrollInput;

/** @param {Element[]} path */
const offsetsOf = path => path.map(element => [element.scrollLeft, element.scrollTop]).join();

/** @param {Event} event */
function noteScrollInput(event) {
  if (!event.isTrusted) return;
  const path = event.composedPath().filter(at => at instanceof Element);
  lastScrollInput = { event, path, offsets: offsetsOf(path) };
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} target
 */
function scrollOfKey({ key, shiftKey, altKey, metaKey }, target) {
  const typesOrChooses = target.matches(':read-write, select, video, audio, input:not([type=checkbox], [type=button], [type=submit])');
  if (altKey || metaKey || typesOrChooses || (key === ' ' && target.matches('button, input, summary'))) return undefined;
  if (shiftKey) return key === ' ' ? KEY_SCROLLS.PageUp : undefined;
  return KEY_SCROLLS[key];
}

/** @returns {ViewportScroll | null} */
function takeUnspentScroll() {
  const { event, path = [], offsets } = lastScrollInput ?? {};
  lastScrollInput = undefined;
  if (!event || event.defaultPrevented || offsetsOf(path) !== offsets) return null;
  const scroll = event instanceof WheelEvent ? { x: event.deltaX, y: event.deltaY } : event instanceof KeyboardEvent && path[0] && scrollOfKey(event, path[0]);
  return scroll ? { x: 0, y: 0, pages: 0, ...scroll } : null;
}

/** @param {ViewportScroll} scroll */
function scrollViewport({ x, y, pages }) {
  const root = getComputedStyle(document.documentElement);
  const { overflowX, overflowY } = root.overflow === 'visible' && document.body ? getComputedStyle(document.body) : root;
  const unlessLocked = (/** @type {string} */ overflow, /** @type {number} */ px) => ['hidden', 'clip'].includes(overflow) ? 0 : px;
  const top = y + pages * Math.floor(innerHeight * PAGE_OF_VIEWPORT);
  viewportScroller().scrollBy({ left: unlessLocked(overflowX, x), top: unlessLocked(overflowY, top), behavior: 'instant' });
}

if (settings.unclipped) {
  // A passive listener could hear of a wheel only after its scroll.
  for (const type of ['wheel', 'keydown']) nativeListen.call(self, type, noteScrollInput, { capture: true, passive: false });
}
