// GSAP leaves a new tween's first state to its ticker, which ignores a frame that comes within 1/240 s of the last.
// A browser's frames never come so soon, and ours do, so the ticker is then told to tick regardless.

const GSAP_IGNORES_MS = 5;

/** Each copy of GSAP's frame callback, and when it last woke and has yet to tick. @type {Map<Function, number>} */
const gsapTickers = new Map();

/**
 * A copy of GSAP, bundled or not, adds its version to a global list and then asks for a frame. Its callback ticks
 * without asking for another when given `true`.
 * @param {Function} callback
 * @param {boolean} loops it is asked for from within a frame
 */
function noteGsapTicker(callback, loops) {
  const isNew = realm.gsapVersions?.length > gsapTickers.size && /=== ?(true|!0)|(true|!0) ?===/.test(String(callback));
  if (!loops && (isNew || gsapTickers.has(callback))) gsapTickers.set(callback, pageTime());
}

/** @param {boolean} afterSteps input at this instant may have made new tweens */
function tickGsap(afterSteps) {
  for (const [ticker, wokeMs] of gsapTickers) {
    gsapTickers.set(ticker, -Infinity);
    const awake = [...frameCallbacks.values()].some(({ callback }) => callback === ticker);
    if (awake && (afterSteps || pageTime() - wokeMs < GSAP_IGNORES_MS)) runReportingErrors(() => ticker(true));
  }
}
