// Frame callbacks, idle callbacks and timers: when they run, and whether any is waiting.

/** Those that loop were asked for from within a frame. @type {Map<number, {callback: FrameRequestCallback, loops: boolean}>} */
const frameCallbacks = new Map();
const nativeRequestFrame = realm.requestAnimationFrame?.bind(self);
let lastCallbackId = 0;
let lastTickRun = -1;
let frameRequested = false;

/** Whether frame callbacks, or promises that they settled, are running. catchUp follows each frame, and ends it. */
let withinFrame = false;

/** When a timer or a frame callback last ran, or something scrolled. */
let stirredMs = -Infinity;

/** Set by a step, until the next frame. @type {{last: boolean} | undefined} */
let stepToAnswer;

/**
 * Runs frame callbacks once for each tick of the display, however often it is drawn. A picture between two
 * ticks brings the later one forward, so that timestamps are exact and counts do not depend on what was sampled.
 * What a step's handlers asked for runs even if its tick has been, as a browser would not paint without it.
 */
function runFrameCallbacks() {
  const now = pageTime();
  const tick = Math.max(0, Math.ceil((now - 0.5) * settings.refreshHz / 1000));
  const [isNewTick, step] = [tick > lastTickRun, stepToAnswer];
  stepToAnswer = undefined;
  if (!frameCallbacks.size || (!isNewTick && !step)) return;
  lastTickRun = Math.max(tick, lastTickRun);
  [withinFrame, stirredMs] = [true, now];
  for (const [id, { callback, loops }] of [...frameCallbacks]) {
    if ((isNewTick || !loops) && frameCallbacks.delete(id)) runReportingErrors(() => callback(now - bornAtMs));
  }
  tickGsap(!isNewTick && !!step?.last);
}

/** @param {boolean} last no other step follows at once */
function answerStep(last) {
  stepToAnswer = frameCallbacks.size ? { last } : undefined;
}

/** @param {() => void} callback */
function runReportingErrors(callback) {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}

function requestFrame() {
  if (inWorker || frameRequested || !frameCallbacks.size) return;
  frameRequested = true;
  nativeRequestFrame(() => {
    frameRequested = false;
    runFrameCallbacks();
    requestFrame();
  });
}

/** @typedef {{dueMs: number, everyMs?: number, run: () => void}} Timer */

/** @type {Map<number, Timer>} */
const timers = new Map();
let timersSet = 0;

/** The page time of the earliest timer. */
function nextTimerMs() {
  let earliest = Infinity;
  for (const timer of timers.values()) earliest = Math.min(earliest, timer.dueMs);
  return earliest;
}

/**
 * A document's timers stay Chrome's own, on its virtual time; we only note when they are due.
 * A worker's would wait in real time, so runWorkerTimers runs them.
 * @param {boolean} repeats
 * @returns {(original: Function, receiver: unknown, args: any[]) => number}
 */
const notingTimers = repeats => (original, receiver, [handler, delay, ...rest]) => {
  const delayMs = Math.max(repeats || (inWorker && timerDepth > 4) ? 1 : 0, delay | 0);
  /** @type {Timer} */
  const timer = {
    dueMs: pageTime() + delayMs,
    everyMs: repeats ? delayMs : undefined,
    run() {
      stirredMs = pageTime();
      if (repeats) timer.dueMs = pageTime() + delayMs;
      else timers.delete(id);
      if (typeof handler === 'function') handler.apply(self, rest);
      else realm.eval(handler);
    },
  };
  const id = inWorker && settings.virtual ? ++lastCallbackId : Reflect.apply(original, receiver, [timer.run, delay]);
  timers.set(id, timer);
  timersSet++;
  return id;
};

/** How many of a worker's timers have run at this ms. Past a few, a chain of them must let time pass. */
let timerDepth = 0;

/**
 * Moves a worker's clock to the page's, stopping at each timer on the way.
 * @param {number} untilMs
 * @param {() => Promise<void>} finishWork waits for what a timer started
 */
async function runWorkerTimers(untilMs, finishWork) {
  for (let dueMs; (dueMs = nextTimerMs()) <= untilMs;) {
    timerDepth = dueMs > workerTimeMs ? 0 : timerDepth + 1;
    workerTimeMs = Math.max(workerTimeMs, dueMs);
    const timer = [...timers.values()].find(candidate => candidate.dueMs === dueMs);
    if (timer) runReportingErrors(timer.run);
    await finishWork();
  }
  workerTimeMs = untilMs;
}

wrapMethod(realm, 'setTimeout', notingTimers(false));
wrapMethod(realm, 'setInterval', notingTimers(true));
for (const name of ['clearTimeout', 'clearInterval']) {
  wrapMethod(realm, name, (original, receiver, args) => {
    timers.delete(Number(args[0]));
    return Reflect.apply(original, receiver, args);
  });
}

if (settings.virtual) {
  wrapMethod(realm, 'requestAnimationFrame', (original, receiver, [callback]) => {
    if (typeof callback !== 'function') return Reflect.apply(original, receiver, [callback]); // throws
    frameCallbacks.set(++lastCallbackId, { callback, loops: withinFrame });
    noteGsapTicker(callback, withinFrame);
    requestFrame();
    return lastCallbackId;
  });
  wrapMethod(realm, 'cancelAnimationFrame', (_original, _receiver, [id]) => void frameCallbacks.delete(id));

  // Chrome finds idle time by the real clock.
  const { setTimeout: later, clearTimeout: cancel } = self;
  wrapMethod(realm, 'requestIdleCallback', (_original, _receiver, [callback]) => later(() => {
    const endMs = readClock() + 5;
    callback({ didTimeout: false, timeRemaining: () => Math.max(0, endMs - readClock()) });
  }, 1));
  wrapMethod(realm, 'cancelIdleCallback', (_original, _receiver, [id]) => cancel(id));
}
