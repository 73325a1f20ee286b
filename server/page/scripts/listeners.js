// What the page is waiting to be told, which decides whether its time can be skipped and whether it has states.

const PRESS_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
const MOVE_EVENTS = ['mousemove', 'pointermove'];
const HOVER_EVENTS = ['mouse', 'pointer'].flatMap(kind => ['over', 'enter', 'move', 'out', 'leave'].map(what => kind + what));
const FOCUS_EVENTS = ['focus', 'blur', 'focusin', 'focusout', 'selectionchange'];
const ANIMATION_EVENTS = [
  'animationstart', 'animationiteration', 'animationend', 'animationcancel', 'webkitAnimationEnd', 'webkitTransitionEnd',
  'transitionrun', 'transitionstart', 'transitionend', 'transitioncancel', 'finish', 'beginEvent', 'repeatEvent', 'endEvent',
];

/** Every type of event that anything has listened for. @type {Set<string>} */
const typesHeard = new Set();

/** @type {WeakMap<EventTarget, Set<unknown>>} */
const pressListeners = new WeakMap();

/** @type {WeakMap<EventTarget, Set<unknown>>} */
const moveListeners = new WeakMap();

let viewportScrollListener = false;
const hearsViewportScroll = () => viewportScrollListener || !!(self.onscroll ?? document.onscroll ?? self.onscrollend ?? document.onscrollend);

wrapMethod(EventTarget.prototype, 'addEventListener', (original, target, args) => {
  viewportScrollListener ||= ['scroll', 'scrollend'].includes(args[0]) && [self, document, visualViewport].includes(target ?? self);
  typesHeard.add(args[0]);
  const listeners = PRESS_EVENTS.includes(args[0]) ? pressListeners : MOVE_EVENTS.includes(args[0]) ? moveListeners : undefined;
  listeners?.set(target ?? self, (listeners.get(target ?? self) ?? new Set()).add(args[1]));
  return Reflect.apply(original, target, args);
});

for (const owner of [self, Document.prototype, HTMLElement.prototype, SVGElement.prototype, Animation.prototype]) {
  for (const type of [...ANIMATION_EVENTS, ...HOVER_EVENTS, ...FOCUS_EVENTS]) {
    wrapAccessor(owner, `on${type.toLowerCase()}`, native => ({
      set(target, handler) {
        typesHeard.add(type);
        native.set(target, handler);
      },
    }));
  }
}
watchGetter(Animation.prototype, 'finished', () => typesHeard.add('finish'));

/** Whether the page has used something else that acts between frames. */
let watchesFrames = false;
let observerCalls = 0;
for (const name of ['ResizeObserver', 'IntersectionObserver']) {
  wrapConstructor(name, (original, [callback, ...options], kind) => {
    watchesFrames = true;
    const counted = typeof callback !== 'function' ? callback : new Proxy(callback, {
      apply(target, receiver, args) {
        observerCalls++;
        return Reflect.apply(target, receiver, args);
      },
    });
    return Reflect.construct(original, [counted, ...options], kind);
  });
}
watchMethod(Document.prototype, 'startViewTransition', () => { watchesFrames = true; });

/** Whether it has used something that acts after a delay that we do not see. */
let hasUnseenTimers = false;
for (const [owner, method] of [[realm.Scheduler?.prototype, 'postTask'], [realm.Scheduler?.prototype, 'yield'], [AbortSignal, 'timeout']]) {
  watchMethod(owner, method, () => { hasUnseenTimers = true; });
}

/**
 * @param {string[]} types
 * @param {(Document | ShadowRoot)[]} roots
 */
function listensFor(types, roots) {
  const attributes = types.map(type => `[on${type.toLowerCase()}]`).join();
  return types.some(type => typesHeard.has(type)) || roots.some(root => root.querySelector(attributes));
}

/** @param {EventTarget} target */
function listensForPress(target) {
  return pressListeners.has(target) || PRESS_EVENTS.some(type => Reflect.get(target, `on${type}`));
}

/** @param {EventTarget} target */
const listensForMoves = target => moveListeners.has(target);

/**
 * Whether presses go to no other code than moves do. A library wraps its one handler anew for each type, so the source is compared.
 * @param {EventTarget} target
 */
function hearsPressesAsMoves(target) {
  const sources = (/** @type {typeof pressListeners} */ listeners) => [...listeners.get(target) ?? []]
    .map(listener => typeof listener === 'function' ? String(listener) : listener);
  const forMoves = sources(moveListeners);
  return sources(pressListeners).every(source => forMoves.includes(source)) && !PRESS_EVENTS.some(type => Reflect.get(target, `on${type}`));
}

/** The text of a linked sheet's rules, which takes long to write out and changes only as rules are added. @type {WeakMap<CSSStyleSheet, string[]>} */
const linkedRules = new WeakMap();

/**
 * The text of each rule of a sheet and of those that it imports, with null for a sheet that we cannot read.
 * @param {CSSStyleSheet | null} sheet
 * @returns {(string | null)[]}
 */
function ruleTexts(sheet) {
  try {
    if (!sheet) return [];
    const known = linkedRules.get(sheet);
    if (known?.length === sheet.cssRules.length) return known;
    const rules = [...sheet.cssRules];
    const texts = rules.map(rule => rule.cssText);
    const imported = rules.flatMap(rule => rule instanceof CSSImportRule ? [rule.styleSheet] : []);
    if (sheet.href && !imported.length) linkedRules.set(sheet, texts);
    return [...texts, ...imported.flatMap(ruleTexts)];
  } catch {
    return [null];
  }
}

/** @param {(Document | ShadowRoot)[]} roots */
const allRuleTexts = roots => roots.flatMap(root => [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(ruleTexts));

/**
 * Whether any of the page's own style rules might match a pattern. One that we cannot read might.
 * @param {{test: (cssText: string) => boolean}} pattern
 * @param {(Document | ShadowRoot)[]} roots
 */
const stylesMention = (pattern, roots) => allRuleTexts(roots).some(text => text === null || pattern.test(text));

/** The screen's px for each CSS px. A frame from another origin cannot tell, and takes the page not to be zoomed. */
function touchZoom() {
  try {
    return navigator.maxTouchPoints && top ? screen.width / top.innerWidth : 1;
  } catch {
    return 1;
  }
}

// At a scale, the browser scrolls by the distance asked for, but divides it twice by the scale when it tells the page.
// It also divides it by the zoom of a page that is laid out wider than its touch screen.
for (const name of settings.scale === 1 && !navigator.maxTouchPoints ? [] : ['deltaX', 'deltaY']) {
  wrapAccessor(WheelEvent.prototype, name, native => ({
    get: event => event.isTrusted ? Math.fround(native.get(event) * settings.scale ** 2 * touchZoom()) : native.get(event),
  }));
}
