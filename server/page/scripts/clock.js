// What a page reads as the time. Chrome's virtual clock moves it; this hides that clock's 0.1 ms of jitter.

const NativeDate = Date;
const nativeDateNow = Date.now;

/** A worker runs beside the page, so it is told the time at each tick instead of reading a clock in motion. */
let workerTimeMs = settings.startMs;

/** Set while rush.js keeps the page's clock behind Chrome's. @type {number | undefined} */
let rushedTickMs;

/** Whole ms since page time 0, the same in every frame. */
const pageTime = () => inWorker ? workerTimeMs : rushedTickMs ?? nativeDateNow() - settings.epochMs;

const bornAtMs = pageTime();

/** More reads than these at one instant are a busy-wait. */
const HONEST_READS = 100_000;
const READS_PER_MS = 1000;
let lastReadMs = -1;
let reads = 0;
let shownMs = 0;

/** Page time, which runs ahead for a busy-wait so that it ends, and never goes back. */
function readClock() {
  const now = pageTime();
  if (now !== lastReadMs) [lastReadMs, reads, shownMs] = [now, 0, Math.max(shownMs, now)];
  if (++reads >= HONEST_READS && reads % READS_PER_MS === 0) shownMs++;
  return shownMs;
}

/** @param {() => number} now ms since 1970 */
function replaceDate(now) {
  wrapMethod(NativeDate, 'now', now);
  realm.Date = NativeDate.prototype.constructor = new Proxy(NativeDate, {
    construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [now()], kind),
    apply: () => new NativeDate(now()).toString(),
  });
}

if (settings.virtual) {
  replaceDate(() => settings.epochMs + readClock());
  wrapMethod(Performance.prototype, 'now', () => readClock() - bornAtMs);
  wrapAccessor(Performance.prototype, 'timeOrigin', () => ({ get: () => settings.epochMs + bornAtMs }));

  // Input events are stamped in another process, by the real clock.
  /** @type {WeakMap<Event, number>} */
  const stamps = new WeakMap();
  wrapAccessor(Event.prototype, 'timeStamp', () => ({
    get(event) {
      if (!stamps.has(event)) stamps.set(event, pageTime() - bornAtMs);
      return stamps.get(event);
    },
  }));

  watchConstructor('SharedWorker', () => tellUncontrolled('a SharedWorker'));
} else if (settings.epochMs) {
  const shiftMs = settings.epochMs - settings.startMs;
  replaceDate(() => nativeDateNow() + shiftMs);
}
