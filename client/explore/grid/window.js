// What a page has to itself by being a page: its root, head and body, its window's events and corner, and its random numbers.

for (const [name, tag] of [['documentElement', 'html'], ['head', 'head'], ['body', 'body']]) {
  interceptProperty(Document.prototype, name, 'get', (slot, _, proceed, receiver) => (receiver === document && standIn(slot, tag)) || proceed());
}
for (const [name, side] of /** @type {const} */ ([['clientWidth', 'innerWidth'], ['clientHeight', 'innerHeight']])) {
  const size = Object.getOwnPropertyDescriptor(Element.prototype, name)?.get;
  Object.defineProperty(Element.prototype, name, { get() { return this.localName === 'vernier-html' ? window[side] : size?.call(this); } });
}

intercept(Element.prototype, 'getBoundingClientRect', (slot, _, proceed) => {
  const box = proceed();
  return new DOMRect(box.x - (slot % 2) * innerWidth, box.y - (slot >> 1) * innerHeight, box.width, box.height);
});
intercept(window, 'IntersectionObserver', (slot, [callback, options], proceed) =>
  proceed(owned(slot, callback), { ...options, root: options?.root ?? standIn(slot, 'html')?.parentElement }));

// One page that scrolls or leaves would take the others along. The service scrolls through the grid, which no page alone would hear.
for (const name of ['scroll', 'scrollTo', 'scrollBy']) intercept(window, name, () => {});
intercept(Element.prototype, 'scrollIntoView', () => {});
intercept(HTMLElement.prototype, 'focus', (_, [options], proceed) => proceed({ ...options, preventScroll: true }));
listen.call(/** @type {any} */ (window).navigation, 'navigate', event => event.preventDefault());
listen.call(window, 'scroll', event => event.isTrusted && event.target === document && event.stopImmediatePropagation(), true);

/** @type {WeakMap<object, EventListener>[]} */
const listenersOfSlot = settings.parts.map(() => new WeakMap());

/** A listener on the window or the document hears nothing of what happens in other slots. @param {number} slot @param {any} listener @param {unknown} target */
function ownListener(slot, listener, target) {
  if (typeof listener !== 'function' || (target && target !== window && target !== document)) return listener;
  const known = listenersOfSlot[slot], run = owned(slot, listener);
  if (!known.has(listener)) {
    known.set(listener, /** @this {unknown} */ function (event) { if ((slotOf(event.target) ?? slot) === slot) run.call(this, event); });
  }
  return known.get(listener);
}

for (const name of ['addEventListener', 'removeEventListener']) {
  intercept(EventTarget.prototype, name, (slot, [type, listener, options], proceed, target) => proceed(type, ownListener(slot, listener, target), options));
}

/** Each page's window.onload. @type {any[]} */
const loadHandlers = [];
interceptProperty(window, 'onload', 'set', (slot, [handler]) => { loadHandlers[slot] = handler; });
interceptProperty(window, 'onload', 'get', slot => loadHandlers[slot] ?? null);
for (const slot of slots) {
  listen.call(window, 'load', owned(slot, (/** @type {Event} */ event) => {
    const body = standIn(slot, 'body');
    (loadHandlers[slot] ?? body?.onload)?.call(window, event);
  }));
}

// A script that two pages share has declared its names by the time the second loads it.
listen.call(window, 'error', event => {
  if (event instanceof ErrorEvent && event.message.includes('has already been declared') && slotsLoading(event.filename).length > 1) event.preventDefault();
});

/** How many random numbers each page has drawn. */
const drawn = settings.parts.map(() => 0);

/** 32 bits that depend on the seed and on the page's own count alone (MurmurHash3's finaliser). @param {number} slot */
function drawBits(slot) {
  let bits = Math.imul(settings.seed, 0x632be5ab) + Math.imul(++drawn[slot], 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

intercept(Math, 'random', slot => drawBits(slot) / 2 ** 32);
intercept(Crypto.prototype, 'getRandomValues', (slot, [array], proceed) => {
  new Uint8Array(proceed(array).buffer, array.byteOffset, array.byteLength).forEach((_, at, bytes) => { bytes[at] = drawBits(slot); });
  return array;
});
intercept(Crypto.prototype, 'randomUUID', slot => 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => (drawBits(slot) % 16).toString(16)));
