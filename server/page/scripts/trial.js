// Doing something to a page as a visitor who does not wait: when its answer is over, and where it holds still on the way.

/**
 * @typedef {object} Trial
 * @property {Set<Animation>} ownAnimations those that ran before, and keep their time
 * @property {boolean} looped frame callbacks ran before
 * @property {Set<Timer>} oldTimers
 * @property {number} changedMs when an element last changed
 * @property {boolean} unseen something has changed since the page last held still
 */

/** @type {Trial | undefined} */
let trial;

/** What a page shows for this long, in ms, can be seen. */
const HOLD_MS = 100;

/** An animation of words that ends within this long, in ms, is their way in or out. A longer one has to be watched. */
const BRIEF_MS = 1000;

function beginTrial() {
  const roots = allRoots();
  const ownAnimations = new Set(roots.flatMap(root => root.getAnimations()));
  trial = { ownAnimations, looped: frameCallbacks.size > 0, oldTimers: new Set(timers.values()), changedMs: -Infinity, unseen: true };
  for (const root of roots) pageChanges.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

const pageChanges = new MutationObserver(records => {
  if (!trial || records.every(record => record.attributeName?.startsWith('data-vernier'))) return;
  Object.assign(trial, { changedMs: pageTime(), unseen: true });
  disturbed = true;
});

/** It is true where there is no trial to say otherwise. */
const trialChangedElements = () => trial?.changedMs !== -Infinity;

/** Whether finishing an animation could hide words that it shows only on its way. @param {Animation} animation */
function mustBeWatched(animation) {
  const { effect } = animation;
  if (!(effect instanceof KeyframeEffect) || !effect.target) return false;
  const words = effect.pseudoElement ? /"[^"]/.test(getComputedStyle(effect.target, effect.pseudoElement).content) : /\S/.test(effect.target.textContent ?? '');
  if (!words) return false;
  const frames = animation instanceof CSSTransition ? [] : effect.getKeyframes();
  const vanishes = Number(frames.at(-1)?.opacity) === 0 || frames.at(-1)?.visibility === 'hidden';
  return scheduleOf(animation).endMs > BRIEF_MS || vanishes || frames.length > 3;
}

/**
 * Finishes the animations that the trial has started, and says how long to wait for its scripts.
 * @param {number} leftMs the most that it may still take
 */
function pauseTrial(leftMs) {
  if (!trial) return { lasting: true }; // the document came with the trial
  const { ownAnimations, oldTimers, looped, changedMs } = trial;
  const started = runningAnimations(allRoots()).filter(animation => !ownAnimations.has(animation));
  if (started.some(mustBeWatched)) return { lasting: true };
  const brief = started.filter(animation => scheduleOf(animation).endMs < Infinity);
  for (const animation of brief) animation.finish();
  if (brief.length) return { finished: trial.unseen = true };

  const now = pageTime();
  const moving = now - changedMs < QUIET_MS;
  const awaited = (/** @type {Timer} */ timer) => !oldTimers.has(timer) || (moving && !!timer.everyMs && timer.everyMs <= QUIET_MS);
  const ticks = frameCallbacks.size > 0 && (!looped || moving);
  const waitMs = ticks ? 1 : Math.max(1, Math.ceil(Math.min(...[...timers.values()].filter(awaited).map(timer => timer.dueMs)) - now));
  if (waitMs > leftMs) return { lasting: moving && waitMs <= QUIET_MS };
  const held = trial.unseen && now + waitMs - changedMs >= HOLD_MS;
  trial.unseen &&= !held;
  return { waitMs, held };
}
