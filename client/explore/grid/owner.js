// Whose code is running: that of the page in which slot. Undefined means nobody's, such as the service's own.

/** @type {number | undefined} */
let entered;

const findOne = document.querySelector.bind(document), findAll = document.querySelectorAll.bind(document);
const listen = EventTarget.prototype.addEventListener;
const slots = settings.parts.flatMap((part, slot) => (part ? [slot] : []));

/** The slots whose pages load a file. @param {string} address */
function slotsLoading(address) {
  const path = decodeURIComponent(URL.parse(address)?.pathname.slice(1).replace(/%(?![0-9a-f]{2})/gi, '%25') ?? '');
  return slots.filter(slot => settings.parts[slot]?.files.includes(path));
}

/** @param {unknown} node */
function slotOf(node) {
  const element = node instanceof Element ? node : node instanceof Node ? node.parentElement : null;
  const slot = element?.getAttribute('data-vernier-sheet') ?? element?.closest('vernier-slot')?.getAttribute('data-vernier-slot');
  return slot ? Number(slot) : undefined;
}

/** Code after an await, or in a module, is known only by the files on its stack. */
function slotOnStack() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 50;
  const stack = String(new Error().stack);
  Error.stackTraceLimit = limit;
  for (const [, address] of stack.matchAll(/(https?:\/\/\S+):\d+:\d+/g)) {
    const marked = /vernier-slot=(\d)$/.exec(address), owners = marked ? [Number(marked[1])] : slotsLoading(address);
    if (owners.length === 1) return owners[0];
  }
  return undefined;
}

const owner = () => entered ?? slotOf(document.currentScript) ?? slotOnStack();

/** Makes a callback run as a slot's, whenever it is called. @param {number | undefined} slot @param {any} callback */
function owned(slot, callback) {
  if (slot === undefined || typeof callback !== 'function') return callback;
  return /** @this {unknown} @param {unknown[]} args */ function (...args) {
    const before = entered;
    entered = slot;
    try {
      return callback.apply(this, args);
    } finally {
      entered = before;
    }
  };
}

/**
 * Has a page's calls of a function or a constructor go through replace. Nobody's calls go straight on.
 * @param {any} holder @param {string} name
 * @param {(slot: number, args: any[], proceed: (...args: any[]) => any, receiver: any) => any} replace
 */
function intercept(holder, name, replace) {
  /** @param {any[]} args @param {(...args: any[]) => any} proceed @param {any} [receiver] */
  const route = (args, proceed, receiver) => {
    const slot = owner();
    return slot === undefined ? proceed(...args) : replace(slot, args, proceed, receiver);
  };
  holder[name] &&= new Proxy(holder[name], {
    apply: (target, receiver, args) => route(args, (...given) => Reflect.apply(target, receiver, given), receiver),
    construct: (target, args, made) => route(args, (...given) => Reflect.construct(target, given, made)),
  });
}

/**
 * As intercept, for one half of a property.
 * @param {object} holder @param {string} name @param {'get' | 'set'} half @param {Parameters<typeof intercept>[2]} replace
 */
function interceptProperty(holder, name, half, replace) {
  const descriptor = Object.getOwnPropertyDescriptor(holder, name) ?? {};
  intercept(descriptor, half, replace);
  Object.defineProperty(holder, name, descriptor);
}

for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame', 'requestIdleCallback', 'queueMicrotask', 'ResizeObserver']) {
  intercept(window, name, (slot, [callback, ...rest], proceed) => proceed(owned(slot, callback), ...rest));
}
intercept(Promise.prototype, 'then', (slot, callbacks, proceed) => proceed(...callbacks.map(callback => owned(slot, callback))));

/** @param {number} slot @param {string} tag One of html, head and body. @returns {HTMLElement | null} */
const standIn = (slot, tag) => findOne(`[data-vernier-slot="${slot}"] vernier-${tag}`);
