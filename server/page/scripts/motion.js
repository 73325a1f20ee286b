// What a document declares about its movement.

const SMIL = 'animate, animateTransform, animateMotion, set';
const MOVES_BY_ITSELF = 'marquee, progress:not([value])';

/**
 * Those that page time drives: not paused, finished or tied to scrolling.
 * @param {(Document | ShadowRoot)[]} roots
 */
const runningAnimations = roots => roots.flatMap(root => root.getAnimations())
  .filter(animation => animation.playState === 'running' && animation.playbackRate && animation.timeline instanceof DocumentTimeline);

/** @param {(Document | ShadowRoot)[]} roots */
const smilAnimations = roots => roots.flatMap(root => /** @type {SVGAnimationElement[]} */ ([...root.querySelectorAll(SMIL)]));

/**
 * An animation's schedule in page ms from now.
 * @param {Animation} animation
 */
function scheduleOf(animation) {
  const timing = animation.effect?.getComputedTiming() ?? {};
  const rate = Math.abs(animation.playbackRate);
  const backwards = animation.playbackRate < 0;
  const now = Number(animation.currentTime);
  const iterationMs = Number(timing.duration) / rate;
  const startMs = backwards ? (now - Number(timing.endTime)) / rate : ((timing.delay ?? 0) - now) / rate - (timing.iterationStart ?? 0) * iterationMs;
  const endMs = backwards ? now / rate : (Number(timing.endTime) - now) / rate;
  const direction = timing.direction ?? 'normal';
  return { startMs, endMs, iterationMs, alternates: direction.startsWith('alternate'), reversed: direction.endsWith('reverse') !== backwards };
}

/**
 * @param {SVGAnimationElement} element
 * @returns {{startMs: number, endMs: number, iterationMs: number} | undefined}
 */
function smilScheduleOf(element) {
  try {
    const startMs = (element.getStartTime() - element.getCurrentTime()) * 1000;
    const iterationMs = Math.round(element.getSimpleDuration() * 1000);
    const repeats = [element.getAttribute('repeatCount'), element.getAttribute('repeatDur')];
    return { startMs, iterationMs, endMs: repeats.includes('indefinite') ? Infinity : startMs + iterationMs * (Number(repeats[0]) || 1) };
  } catch {
    return undefined; // it has no interval yet, or no duration
  }
}

/**
 * Whether something could start or change between two frames that we do not draw.
 * @param {(Document | ShadowRoot)[]} roots
 */
function motionMayChain(roots) {
  if (smilAnimations(roots).length || roots.some(root => root.querySelector(MOVES_BY_ITSELF))) return true;
  const animations = runningAnimations(roots);
  if (!animations.length) return false;
  /** @param {Animation} animation */
  const reveals = ({ effect }) => effect instanceof KeyframeEffect && effect.getKeyframes().some(frame => 'display' in frame || 'contentVisibility' in frame);
  return watchesFrames || hasUnseenTimers || listensFor(ANIMATION_EVENTS, roots) || animations.some(reveals) ||
    roots.some(root => root.querySelector('[loading=lazy]')) || stylesMention(/@container|content-visibility/, roots);
}

/**
 * Whether an element could move what the canvas shows: it is inside the canvas's element, or around it.
 * @param {Element | null} canvas
 * @param {Element | null | undefined} element
 */
const touchesCanvas = (canvas, element) => !canvas || !element || encloses(canvas, element) || encloses(element, canvas);

/** @param {Animation} animation */
const targetOf = ({ effect }) => effect instanceof KeyframeEffect ? effect.target : null;

/** @param {Element | null} canvas */
function describeMotion(canvas) {
  const roots = allRoots();
  /** @type {number[]} */
  const periodsMs = [];
  let settleMs = 0;
  /** @type {(schedule: {startMs: number, endMs: number}, periodMs: number) => void} */
  const add = ({ startMs, endMs }, periodMs) => {
    if (endMs === Infinity && periodMs > 0) periodsMs.push(periodMs);
    settleMs = Math.max(settleMs, (endMs === Infinity ? startMs : endMs) || 0);
  };
  const animations = runningAnimations(roots).filter(animation => touchesCanvas(canvas, targetOf(animation)));
  for (const schedule of animations.map(scheduleOf)) add(schedule, schedule.iterationMs * (schedule.alternates ? 2 : 1));
  const smil = smilAnimations(roots).filter(element => touchesCanvas(canvas, element));
  for (const schedule of smil.map(smilScheduleOf)) if (schedule) add(schedule, schedule.iterationMs);
  for (const video of roots.flatMap(root => [...root.querySelectorAll('video')])) {
    if (video.paused || !touchesCanvas(canvas, video) || !Number.isFinite(video.duration) || !video.playbackRate) continue;
    const msPerSecond = 1000 / video.playbackRate;
    add({ startMs: 0, endMs: video.loop ? Infinity : (video.duration - video.currentTime) * msPerSecond }, video.duration * msPerSecond);
  }
  const scripted = !settings.virtual || frameCallbacks.size > 0 || timers.size > 0 || leashes.size > 0;
  const chained = (animations.length > 0 && listensFor(ANIMATION_EVENTS, roots)) ||
    smil.some(element => /[a-z]\./i.test(element.getAttribute('begin') ?? '')) || roots.some(root => root.querySelector(MOVES_BY_ITSELF));
  return { periodsMs, settleMs, undeclared: scripted || chained, hovers: answersHover(roots) };
}
