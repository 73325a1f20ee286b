// How we stand between a page and the browser, and how we speak to the service.

/** The global object, for reaching what only some realms have. @type {Record<string, any>} */
const realm = self;
const inWorker = typeof document === 'undefined';

const binding = realm.__vernierTell;
delete realm.__vernierTell;

/**
 * @param {'work' | 'swap' | 'poll' | 'uncontrolled' | 'unplayable' | 'note' | 'sounded' | 'play' | 'sound-bytes'} kind
 * @param {string} [text]
 */
function tell(kind, text = '') {
  binding?.(`${kind} ${text}`);
}

/** @type {Set<string>} */
const toldUncontrolled = new Set();

/** @param {string} what keeps real time */
function tellUncontrolled(what) {
  if (!settings.virtual || toldUncontrolled.has(what)) return;
  toldUncontrolled.add(what);
  tell('uncontrolled', what);
}

/**
 * Replaces a method, where this realm has it. A proxy keeps its name, length and native look.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, receiver: any, args: any[]) => unknown} replacement
 */
function wrapMethod(owner, name, replacement) {
  if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], { apply: replacement });
}

/**
 * Hears of each call to a method, just ahead of it.
 * @param {any} owner
 * @param {string} name
 * @param {(args: any[]) => void} called
 */
function watchMethod(owner, name, called) {
  wrapMethod(owner, name, (original, receiver, args) => {
    called(args);
    return Reflect.apply(original, receiver, args);
  });
}

/**
 * Replaces the making of a global class's instances, where this realm has it.
 * @param {string} name
 * @param {(original: Function, args: any[], kind: Function) => object} construct
 */
function wrapConstructor(name, construct) {
  const original = realm[name];
  if (original) realm[name] = original.prototype.constructor = new Proxy(original, { construct });
}

/**
 * Sees each instance that a global class makes.
 * @param {string} name
 * @param {(instance: any, args: any[]) => void} made
 */
function watchConstructor(name, made) {
  wrapConstructor(name, (original, args, kind) => {
    const instance = Reflect.construct(original, args, kind);
    made(instance, args);
    return instance;
  });
}

/** @typedef {{get: (receiver: any) => any, set: (receiver: any, value: any) => void}} Accessor */

/**
 * Replaces an accessor's getter, setter or both, and gives the browser's own.
 * @param {any} owner
 * @param {string} name
 * @param {(native: Accessor) => Partial<Accessor>} replace
 * @returns {Accessor}
 */
function wrapAccessor(owner, name, replace) {
  const original = owner && Object.getOwnPropertyDescriptor(owner, name);
  /** @type {Accessor} */
  const native = { get: receiver => original?.get?.call(receiver), set: (receiver, value) => original?.set?.call(receiver, value) };
  if (!original) return native;
  const { get = native.get, set = native.set } = replace(native);
  Object.defineProperty(owner, name, {
    get() { return get(this); },
    set: original.set && /** @this {any} */ function (/** @type {unknown} */ value) { set(this, value); },
  });
  return native;
}

/**
 * Hears of each read of an accessor.
 * @param {any} owner
 * @param {string} name
 * @param {() => void} read
 */
function watchGetter(owner, name, read) {
  wrapAccessor(owner, name, native => ({
    get(receiver) {
      read();
      return native.get(receiver);
    },
  }));
}

const nativeListen = EventTarget.prototype.addEventListener;

/**
 * Listens ahead of the page, and without counting as one of its listeners.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 */
function overhear(target, type, listener) {
  nativeListen.call(target, type, listener, true);
}
