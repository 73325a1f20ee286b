// Scrolling through a document as a reader does: whether it needs that, and how long it takes to answer at each stop.

/** What observers watch and no reader has yet scrolled past. @type {Set<WeakRef<Element>>} */
const unreadTargets = new Set();

/** Whether the page has been told of a scroll, or of something coming into view, at this stop. */
let heardOfStop = false;

realm.IntersectionObserver = IntersectionObserver.prototype.constructor = new Proxy(IntersectionObserver, {
  construct(target, [callback, ...rest], kind) {
    const hearing = typeof callback !== 'function' ? callback : new Proxy(callback, {
      apply(original, receiver, args) {
        heardOfStop = true;
        return Reflect.apply(original, receiver, args);
      },
    });
    return Reflect.construct(target, [hearing, ...rest], kind);
  },
});
wrapMethod(IntersectionObserver.prototype, 'observe', (original, observer, args) => {
  Reflect.apply(original, observer, args);
  unreadTargets.add(new WeakRef(args[0]));
});

/** The document as it was when it had last been scrolled through. @type {{address: string, height: number} | undefined} */
let lastRead;

/** @param {Element} element */
const skipsWhenFar = element => getComputedStyle(element).contentVisibility === 'auto';

/** Whether scrolling could bring out something that the last time did not. */
function waitsToBeSeen() {
  const unloaded = (/** @type {Element} */ lazy) => lazy.checkVisibility() && (lazy instanceof HTMLImageElement ? !lazy.complete : !lastRead);
  const observed = [...unreadTargets].some(target => target.deref()?.isConnected);
  const roots = allRoots();
  if (observed || roots.some(root => [...root.querySelectorAll('[loading=lazy]')].some(lazy => unloaded(lazy) && !seenLazy.has(lazy)))) return true;
  const isNew = !lastRead || lastRead.address !== location.href || viewportScroller().scrollHeight > lastRead.height + innerHeight / 2;
  return isNew && (hearsViewportScroll() || scrollDrivenAnimations(roots).length > 0 || [...allElements()].some(skipsWhenFar));
}

/** Lazy images that scrolling did not load, as in a carousel. @type {WeakSet<Element>} */
const seenLazy = new WeakSet();

/**
 * @typedef {object} Reading
 * @property {Set<Animation>} ownAnimations those that ran before, and keep their time
 * @property {boolean} looped frame callbacks ran before
 * @property {Set<Timer>} oldTimers those set before this stop
 * @property {number} stopMs when this stop began
 * @property {number} changedMs when an element last changed
 * @property {MutationObserver} changes
 */

/** @type {Reading | undefined} */
let reading;

const hearScroll = () => { heardOfStop ||= hearsViewportScroll(); };

function beginReading() {
  noteWhatIsInvisible();
  const roots = allRoots();
  const changes = new MutationObserver(records => {
    if (reading) reading.changedMs = pageTime();
    for (const record of records) noteAttributeChange(record);
  });
  for (const root of roots) changes.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  const ownAnimations = new Set(roots.flatMap(root => root.getAnimations()));
  reading = { ownAnimations, looped: frameCallbacks.size > 0, oldTimers: new Set(timers.values()), stopMs: pageTime(), changedMs: -Infinity, changes };
  heardOfStop = false;
  nativeListen.call(self, 'scroll', hearScroll);
}

/** A script that looks for scrolling this often, in ms, is given a turn at each stop. */
const SLOWEST_WATCH_MS = 300;

/** A frame loop that has changed nothing for this long, in ms, is not answering a scroll. */
const QUIET_MS = 50;

/**
 * How long the page's scripts still need for their answer to this stop.
 * @param {Reading} reading
 * @param {number} leftMs
 */
function answerMs({ oldTimers, looped, stopMs, changedMs }, leftMs) {
  if (!heardOfStop || leftMs <= 0) return 0;
  const now = pageTime();
  const moving = now - changedMs < QUIET_MS && (now > stopMs || !settings.virtual);
  if (frameCallbacks.size ? !looped || moving || now - stopMs < QUIET_MS : moving && !settings.virtual) return 1;
  const awaited = (/** @type {Timer} */ timer) => timer.everyMs
    ? timer.everyMs <= SLOWEST_WATCH_MS && (timer.dueMs - timer.everyMs <= stopMs || moving)
    : !oldTimers.has(timer);
  const dueMs = Math.min(...[...timers.values()].filter(awaited).map(timer => timer.dueMs));
  return dueMs - now <= leftMs ? Math.max(1, dueMs - now) : 0;
}

/**
 * Finishes the animations that scrolling has started, and says how long to wait for scripts.
 * @param {number} leftMs the most that this stop may still take
 */
function pauseToRead(leftMs) {
  if (!reading) return { finished: false, waitMs: 0 };
  const { ownAnimations } = reading;
  const started = runningAnimations(allRoots()).filter(animation => !ownAnimations.has(animation) && scheduleOf(animation).endMs < Infinity);
  for (const animation of started) animation.finish();
  return { finished: started.length > 0, waitMs: answerMs(reading, leftMs) };
}

/** Ends a stop. */
function rememberView() {
  if (!reading) return;
  rememberWhatShows();
  Object.assign(reading, { oldTimers: new Set(timers.values()), stopMs: pageTime() });
  heardOfStop = false;
}

function endReading() {
  reading?.changes.disconnect();
  reading = undefined;
  self.removeEventListener('scroll', hearScroll);
  unreadTargets.clear();
  for (const root of allRoots()) for (const lazy of root.querySelectorAll('[loading=lazy]')) if (lazy.checkVisibility()) seenLazy.add(lazy);
  lastRead = { address: location.href, height: viewportScroller().scrollHeight };
}
