// Keeps what is far from the viewport as a reader saw it. Many pages hide again what has been scrolled past.

/**
 * @typedef {object} Sighting
 * @property {Map<string, string | null>} before the attributes that changed while we scrolled, as they were at first
 * @property {Map<string, string | null>} seen the same, when the element was nearest the middle of the screen
 * @property {number} distance from that middle, in px
 * @property {boolean} [revealed] it was invisible at first, and visible then
 */

/** @type {Map<Element, Sighting>} */
const sightings = new Map();

/** What each scroll-driven animation showed when its element was nearest the middle. @type {Map<Animation, {distance: number, style: Keyframe}>} */
const drivenSightings = new Map();

/** @param {(Document | ShadowRoot)[]} roots */
const scrollDrivenAnimations = roots => roots.flatMap(root => root.getAnimations())
  .filter(({ timeline }) => timeline && !(timeline instanceof DocumentTimeline));

/** @param {Element} element */
const isInvisible = element => !element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

/** @type {WeakSet<Element>} */
let invisibleAtFirst = new WeakSet();

function noteWhatIsInvisible() {
  invisibleAtFirst = new WeakSet([...allElements()].filter(element => element.checkVisibility() && isInvisible(element)));
}

/** @param {MutationRecord} record */
function noteAttributeChange({ target, attributeName, attributeNamespace, oldValue }) {
  if (!attributeName || attributeNamespace || !(target instanceof Element)) return;
  const sighting = sightings.get(target) ?? { before: new Map(), seen: new Map(), distance: Infinity };
  sightings.set(target, sighting);
  if (!sighting.before.has(attributeName)) sighting.before.set(attributeName, oldValue);
}

/**
 * How far an element is from the middle of the screen. What is out of view, or moves with the screen, is infinitely far.
 * @param {Element} element
 */
function distanceFromMiddle(element) {
  const { y, height } = boxOf(element);
  if (y >= innerHeight || y + height <= 0) return Infinity;
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) if (isPinned(at)) return Infinity;
  return Math.abs(y + height / 2 - innerHeight / 2);
}

function rememberWhatShows() {
  for (const [element, sighting] of sightings) {
    const distance = distanceFromMiddle(element);
    if (distance === Infinity || distance > sighting.distance) continue;
    const seen = new Map([...sighting.before.keys()].map(name => [name, element.getAttribute(name)]));
    Object.assign(sighting, { distance, seen, revealed: invisibleAtFirst.has(element) && !isInvisible(element) });
  }
  for (const animation of scrollDrivenAnimations(allRoots())) {
    const { effect } = animation;
    if (!(effect instanceof KeyframeEffect) || !effect.target) continue;
    const distance = distanceFromMiddle(effect.target);
    if (distance >= (drivenSightings.get(animation)?.distance ?? Infinity)) continue;
    const computed = getComputedStyle(effect.target, effect.pseudoElement);
    const properties = effect.getKeyframes().flatMap(Object.keys).filter(name => name in computed && name !== 'offset');
    drivenSightings.set(animation, { distance, style: Object.fromEntries(properties.map(name => [name, Reflect.get(computed, name)])) });
  }
}

/**
 * Whether the screen as it stands is a reader's view of an element: all of it shows, or some in the upper half.
 * @param {Element} element
 */
function showsNow(element) {
  const { y, height } = boxOf(element);
  return (y >= 0 && y + height <= innerHeight) || (y < innerHeight / 2 && y + height > 0);
}

/** @type {Animation[]} */
const heldAsSeen = [];

const PAINTED = 'data-vernier-painted';
/** @type {CSSStyleSheet | undefined} */
let paintedSheet;

/**
 * Has the browser paint what content-visibility lets it skip, with the containment that it has when on screen.
 * @param {Element | null} within
 * @returns {boolean} whether there was any
 */
function paintSkipped(within) {
  const skipped = [...allElements()].filter(element => skipsWhenFar(element) && touchesCanvas(within, element));
  for (const element of skipped) {
    paintedSheet ??= overridingSheet(`[${PAINTED}] { content-visibility: visible !important; contain: content !important }
      [${PAINTED}=sized] { contain: strict !important }`);
    element.setAttribute(PAINTED, /(^| )(size|strict)/.test(getComputedStyle(element).contain) ? 'sized' : '');
    useSheet(/** @type {Document | ShadowRoot} */ (element.getRootNode()), paintedSheet, true);
  }
  return skipped.length > 0;
}

/** Puts back what the page has undone since it was seen. A change that went on, such as a late image's, stands. */
function showAsSeen() {
  const roots = allRoots();
  const running = new Set(runningAnimations(roots));
  for (const [element, { before, seen, revealed }] of sightings) {
    if (showsNow(element)) continue;
    const hiddenAgain = revealed && isInvisible(element);
    for (const [name, value] of seen) {
      const now = element.getAttribute(name);
      const undone = hiddenAgain || (now ?? '') === (before.get(name) ?? '');
      if (now === value || !undone) continue;
      if (value === null) element.removeAttribute(name);
      else element.setAttribute(name, value);
    }
  }
  for (const animation of runningAnimations(roots)) if (!running.has(animation) && scheduleOf(animation).endMs < Infinity) animation.finish();
  for (const held of heldAsSeen.splice(0)) held.cancel();
  for (const [{ effect }, { style }] of drivenSightings) {
    if (effect instanceof KeyframeEffect && effect.target && !showsNow(effect.target)) heldAsSeen.push(holdStyle(effect.target, style, effect.pseudoElement));
  }
}
