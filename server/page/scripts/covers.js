// Boxes that stay put while an element is scrolled, such as a sticky header, and so come to cover it in our picture.

/** Each hidden box, and the animation that hides it. @type {Map<Element, Animation>} */
const hiddenCovers = new Map();

/** Where each neighbour lay, seen from the element, before we scrolled. @type {Map<Element, {x: number, y: number}>} */
let neighbourOffsets = new Map();

/** What was pinned to the screen before any step could scroll. @type {WeakSet<Element>} */
let pinnedAtLoad = new WeakSet();

/** @param {Element} element */
const isPinned = element => ['fixed', 'sticky'].includes(getComputedStyle(element).position);

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box | undefined}
 */
function overlapOf(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(a.x + a.width, b.x + b.width) - x, Math.min(a.y + a.height, b.y + b.height) - y];
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

const viewportBox = () => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

/** @param {Element} element */
const isOnScreen = element => !!overlapOf(boxOf(element), viewportBox());

function notePinnedAtLoad() {
  pinnedAtLoad = new WeakSet([...allElements()].filter(element => isPinned(element) && isOnScreen(element)));
}

/**
 * What may stay behind when an element scrolls: pinned boxes, and whatever lies beside it or beside one of its ancestors.
 * @param {Element} element
 */
function neighboursOf(element) {
  /** @type {Set<Element | null>} */
  const around = new Set();
  for (let at = parentOf(element); at; at = parentOf(at)) around.add(at);
  const others = [...allElements()].filter(other => other !== element && !around.has(other) && other.checkVisibility());
  return others.filter(other => around.has(parentOf(other)) || isPinned(other));
}

/**
 * @param {Element} element
 * @param {Element} other
 */
function offsetBetween(element, other) {
  const [from, to] = [boxOf(element), boxOf(other)];
  return { x: to.x - from.x, y: to.y - from.y };
}

/** @param {Element} element that we are about to scroll */
function noteNeighbours(element) {
  const neighbours = element === document.documentElement ? [] : neighboursOf(element);
  neighbourOffsets = new Map(neighbours.map(other => [other, offsetBetween(element, other)]));
}

/**
 * Whether a box is painted over an element, and is not its backdrop. One that only comes near may cast a shadow on it.
 * @param {Element} other
 * @param {Element} element
 */
function liesOver(other, element) {
  const overlap = overlapOf(boxOf(other), boxOf(element));
  const inView = overlap && overlapOf(overlap, viewportBox());
  const { zIndex, position } = getComputedStyle(other);
  if (!inView) return isPinned(other) && !(Number(zIndex) < 0);
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const stack = root.elementsFromPoint(inView.x + inView.width / 2, inView.y + inView.height / 2);
  const depth = stack.findIndex(hit => encloses(element, hit));
  const isOther = (/** @type {Element} */ hit) => encloses(other, hit) || (!!shadowOf(hit) && encloses(hit, other));
  return depth < 0 ? position !== 'static' && !(Number(zIndex) < 0) : stack.slice(0, depth).some(isOther);
}

/** @type {CSSStyleSheet | undefined} */
let solidSheet;

/**
 * Hides what lies over an element only because it has been scrolled. What moves with it, such as its own menu, stays.
 * @param {Element} element
 */
function hideCovers(element) {
  const scrolled = scrollersOf(element).some(scroller => scroller.scrollTop || scroller.scrollLeft);
  const stayedBehind = (/** @type {Element} */ other) => {
    const [before, now] = [neighbourOffsets.get(other), offsetBetween(element, other)];
    return (scrolled && pinnedAtLoad.has(other)) || !before || Math.hypot(now.x - before.x, now.y - before.y) >= 1;
  };
  const suspects = neighboursOf(element).filter(other => !hiddenCovers.has(other) && !encloses(element, other) && stayedBehind(other));
  if (!suspects.length) return;
  // A hit test finds only what takes the pointer.
  solidSheet ??= overridingSheet('* { pointer-events: auto !important }');
  const roots = allRoots();
  for (const root of roots) useSheet(root, solidSheet, true);
  const covers = suspects.filter(other => liesOver(other, element));
  for (const root of roots) useSheet(root, solidSheet, false);
  for (const cover of covers) hiddenCovers.set(cover, holdStyle(cover, { opacity: 0 }));
}

/**
 * Keeps sticky boxes within an element, such as a table's head, at their place in it, until the scrollers are back.
 * @param {Element} element
 */
function unstickWithin(element) {
  const moving = new Set(scrollersOf(element));
  for (const inner of allElements()) {
    if (getComputedStyle(inner).position !== 'sticky' || inner === element || !encloses(element, inner)) continue;
    if (moving.has(scrollersOf(inner)[0])) wayHome.push(forceStyle(inner, 'inset', 'auto'));
  }
}

/** Hides fixed boxes that wait outside the viewport, such as a closed drawer. No reader sees them, and a tile would. */
function hideOffCanvas() {
  for (const element of allElements()) {
    const waits = isFixedItself(element) && isShown(element) && ![element, ...allElements(element)].some(isOnScreen);
    if (waits && !hiddenCovers.has(element)) hiddenCovers.set(element, holdStyle(element, { opacity: 0 }));
  }
}

/** @param {(cover: Element) => boolean} [which] */
function showCovers(which = () => true) {
  for (const [cover, hiding] of hiddenCovers) {
    if (!which(cover)) continue;
    hiding.cancel();
    hiddenCovers.delete(cover);
  }
}
