// Keeps workers in step. Ticks travel among the page's own messages, so an answer proves that every message
// before it has been handled, and that every reply to those has arrived.

/**
 * @typedef {object} Leash
 * @property {number} toldMs the page time that it has been brought to
 * @property {boolean} behind it may have been given work since
 * @property {number} rounds exchanges at this page time
 * @property {(() => void) | undefined} answered ends the wait for its answer
 */

/** @type {Map<Worker, Leash>} */
const leashes = new Map();
const nativePostToWorker = realm.Worker?.prototype.postMessage;

/** A page and a worker that only ever answer each other are left until the next tick after this many exchanges. */
const MAX_ROUNDS = 50;

/** Whether a canvas has been handed to a worker, which then sends its pictures only when frames are drawn. */
let canvasInWorker = false;

/**
 * Brings each worker to the page's time.
 * @param {boolean} requestEnded and a worker may have been waiting for it
 */
function tickWorkers(requestEnded) {
  const now = pageTime();
  for (const [worker, leash] of leashes) {
    if (leash.answered || (leash.toldMs === now && !leash.behind && !requestEnded)) continue;
    leash.rounds = leash.toldMs === now ? leash.rounds + Number(leash.behind) : 0;
    if (leash.rounds > MAX_ROUNDS) {
      tellUncontrolled('a worker that exchanges messages without pause');
      continue;
    }
    Object.assign(leash, { toldMs: now, behind: false, answered: beginWork('a worker') });
    nativePostToWorker.call(worker, { vernierTick: now });
  }
}

/** @param {Worker} worker */
function unleash(worker) {
  leashes.get(worker)?.answered?.();
  leashes.delete(worker);
}

/** @param {Worker} worker */
function leashWorker(worker) {
  /** @type {Leash} */
  const leash = { toldMs: -1, behind: true, rounds: 0, answered: undefined };
  leashes.set(worker, leash);
  tell('work');
  overhear(worker, 'error', event => event instanceof ErrorEvent || unleash(worker)); // a bare event: it never started
  overhear(worker, 'message', event => {
    if (!event.data?.vernierAnswer) return;
    event.stopImmediatePropagation();
    if (event.data.vernierAnswer === 'closed') unleash(worker);
    leash.answered?.();
    leash.answered = undefined;
  });
}

function obeyTicks() {
  const answer = realm.postMessage.bind(self);
  const channel = new MessageChannel();
  const nextTask = () => new Promise(resolve => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(0);
  });
  const finishWork = async () => {
    for (await nextTask(); openWork.size; await nextTask()) await new Promise(resolve => onWorkDone.push(() => resolve(0)));
  };
  /** @param {number} untilMs */
  const obey = async untilMs => {
    await finishWork();
    await runWorkerTimers(untilMs, finishWork);
    runFrameCallbacks();
    tickWorkers(true);
    await finishWork();
    answer({ vernierAnswer: 'done' });
  };
  overhear(self, 'message', event => {
    if (event.data?.vernierTick === undefined) return;
    event.stopImmediatePropagation();
    obey(event.data.vernierTick);
  });
  wrapMethod(realm, 'close', (original, receiver, args) => {
    queueMicrotask(() => answer({ vernierAnswer: 'closed' }));
    return Reflect.apply(original, receiver, args);
  });
}

/**
 * A service worker keeps real time, but pages wait for it to start, so page time does too.
 * @param {ServiceWorkerRegistration} registration
 */
function awaitActivation(registration) {
  const worker = registration.installing;
  if (!worker) return registration;
  const end = beginWork('the start of a service worker');
  overhear(worker, 'statechange', () => {
    const queued = worker.state === 'installed' && registration.active;
    if (queued || worker.state === 'activated' || worker.state === 'redundant') end();
  });
  return registration;
}

if (settings.virtual) {
  wrapMethod(realm.ServiceWorkerContainer?.prototype, 'register', (original, container, args) => {
    tellUncontrolled('a service worker');
    return Reflect.apply(original, container, args).then(awaitActivation);
  });
  wrapMethod(realm.Worker?.prototype, 'postMessage', (original, worker, args) => {
    const leash = leashes.get(worker);
    if (leash) leash.behind = true;
    return Reflect.apply(original, worker, args);
  });
  wrapMethod(realm.Worker?.prototype, 'terminate', (original, worker, args) => {
    unleash(worker);
    return Reflect.apply(original, worker, args);
  });
  wrapMethod(realm.HTMLCanvasElement?.prototype, 'transferControlToOffscreen', (original, canvas, args) => {
    canvasInWorker = true;
    return Reflect.apply(original, canvas, args);
  });
  watchConstructor('Worker', leashWorker);
  if (inWorker) obeyTicks();
}
