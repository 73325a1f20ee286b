// Running many ticks' frame callbacks in one frame. Chrome rasterises a 2D canvas after every task that paints it, and
// drops what is painted over within one. The page cannot tell as long as it does nothing but paint, which is checked afterwards.

/** The page has used something that every frame changes: a timeline's time, or a drawing buffer, which compositing clears. */
let needsEveryFrame = false;

/** Whether the page has done more than paint since the last rush began. */
let stirred = false;

/** Setting a canvas's size is the usual way to clear it. @param {MutationRecord} record */
const clearsCanvas = ({ target, attributeName }) => target instanceof HTMLCanvasElement && (attributeName === 'width' || attributeName === 'height');

const rushChanges = new MutationObserver(records => { stirred ||= !records.every(clearsCanvas); });

/** What acts between frames is counted, so that any of it during a rush shows. */
const callsBetweenFrames = () => timersSet + observerCalls;
let callsBeforeRush = 0;

/** @param {(Document | ShadowRoot)[]} roots */
const movesOnlyByFrameCallbacks = roots => !needsEveryFrame && !hasUnseenTimers && !smoothScrolls && !leashes.size && !playheads.size && !audioRuns() &&
  !runningAnimations(roots).length && !smilAnimations(roots).length && !roots.some(root => root.querySelector(MOVES_BY_ITSELF));

/**
 * Holds the page's clock until the next frame, which runs the callbacks of some ticks ahead of its own. Call it just after a frame.
 * @param {number[]} ticksMs the page times of those ticks
 * @param {number} frameMs that of the frame
 * @returns {boolean} false if it does nothing, since the page would tell
 */
function beginRush(ticksMs, frameMs) {
  if (!frameCallbacks.size || nextTimerMs() <= frameMs) return false;
  const roots = allRoots();
  if (!movesOnlyByFrameCallbacks(roots)) return false;
  [stirred, callsBeforeRush, rushedTickMs] = [false, callsBetweenFrames(), pageTime()];
  for (const root of roots) rushChanges.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  // Each has a callback of its own, after which the browser runs the promises that it settled.
  for (const tickMs of [...ticksMs, undefined]) {
    nativeRequestFrame(() => {
      rushedTickMs = tickMs;
      if (!stirred) runFrameCallbacks();
    });
  }
  return true;
}

/** Whether the page is as it would be after a frame for each tick. Call it once a further frame has delivered its events. */
function endRush() {
  rushChanges.disconnect();
  return !stirred && rushedTickMs === undefined && callsBetweenFrames() === callsBeforeRush && movesOnlyByFrameCallbacks(allRoots());
}

if (settings.virtual) {
  const stir = () => { stirred = true; };
  const needEveryFrame = () => { needsEveryFrame = true; };
  for (const type of ['message', 'hashchange', 'popstate']) overhear(self, type, stir);
  watchMethod(BroadcastChannel.prototype, 'postMessage', stir);
  watchGetter(AnimationTimeline.prototype, 'currentTime', needEveryFrame);
  watchMethod(HTMLCanvasElement.prototype, 'getContext', ([kind]) => kind === '2d' || needEveryFrame());
  for (const method of ['captureStream', 'transferControlToOffscreen']) watchMethod(HTMLCanvasElement.prototype, method, needEveryFrame);
}
