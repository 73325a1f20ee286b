// When declared animations are likeliest to be at an extreme. These only say where to look: pixels decide.

/**
 * Where an easing leaves the range from 0 to 1, or turns round, as fractions of its duration.
 * @param {string} easing
 * @returns {number[]}
 */
function easingPeaks(easing) {
  if (!/^(cubic-bezier|linear)\(/.test(easing)) return [];
  const SAMPLES = 200;
  const probe = new Animation(new KeyframeEffect(null, null, { duration: SAMPLES, easing, fill: 'both' }), null);
  const progress = Array.from({ length: SAMPLES + 1 }, (_, at) => {
    probe.currentTime = at;
    return probe.effect?.getComputedTiming().progress ?? 0;
  });
  return [Math.min(...progress), Math.max(...progress)].filter(peak => peak < 0 || peak > 1).map(peak => progress.indexOf(peak) / SAMPLES);
}

/**
 * An effect's keyframes and the peaks between them, as fractions of one iteration.
 * @param {KeyframeEffect} effect
 * @param {(easing: string) => number[]} peaksOf
 */
function turningPoints(effect, peaksOf) {
  const frames = effect.getKeyframes();
  const offsets = [...new Set([0, ...frames.map(frame => frame.computedOffset), 1])].sort((a, b) => a - b);
  const between = frames.flatMap(({ computedOffset: from, easing }) => {
    const to = offsets.find(offset => offset > from) ?? from;
    const held = /^step/.test(easing) ? [0.5] : [];
    return [...peaksOf(easing), ...held].map(peak => from + peak * (to - from));
  });
  const easing = effect.getTiming().easing ?? 'linear';
  return [...[...offsets, ...between].map(offset => whenEasingReaches(offset, easing)), ...peaksOf(easing)];
}

/**
 * @param {number} progress
 * @param {string} easing of a whole effect, which moves its keyframes in time
 */
function whenEasingReaches(progress, easing) {
  if (easing === 'linear' || progress === 0 || progress === 1) return progress;
  const probe = new Animation(new KeyframeEffect(null, null, { duration: 1, easing, fill: 'both' }), null);
  let [low, high] = [0, 1];
  while (high - low > 1e-5) {
    const middle = probe.currentTime = (low + high) / 2;
    if ((probe.effect?.getComputedTiming().progress ?? 0) < progress) low = middle;
    else high = middle;
  }
  return high;
}

/**
 * @param {Animation[]} animations
 * @param {number} untilMs
 * @returns {{boxed: number[], unboxed: number[]}} ms from now, apart by whether an element's box would show the change
 */
function keyMoments(animations, untilMs) {
  /** @type {Map<string, number[]>} */
  const peaks = new Map();
  const peaksOf = (/** @type {string} */ easing) => peaks.get(easing) ?? peaks.set(easing, easingPeaks(easing)).get(easing) ?? [];
  const BOXED = new RegExp('^(offset|computedOffset|easing|composite|transform|translate|rotate|scale|' +
    'width|height|top|left|right|bottom|margin.*|padding.*|inset.*|color|backgroundColor)$');
  const moments = { boxed: new Set(), unboxed: new Set() };
  for (const animation of animations) {
    const { effect } = animation;
    const { startMs, endMs, iterationMs, alternates, reversed } = scheduleOf(animation);
    if (!(effect instanceof KeyframeEffect) || !(iterationMs > 0) || !Number.isFinite(startMs)) continue;
    const boxed = !effect.pseudoElement && effect.getKeyframes().every(frame => Object.keys(frame).every(key => BOXED.test(key)));
    const points = turningPoints(effect, peaksOf);
    const first = Math.max(0, Math.floor(-startMs / iterationMs));
    for (let iteration = first; iteration < first + 2; iteration++) {
      const flipped = reversed !== (alternates && iteration % 2 === 1);
      for (const point of points) {
        const fraction = flipped ? 1 - point : point;
        const atMs = Math.round(startMs + (iteration + fraction) * iterationMs) - (fraction === 1 ? 1 : 0); // its end is the next one's start
        if (atMs >= 0 && atMs <= Math.min(untilMs, endMs)) moments[boxed ? 'boxed' : 'unboxed'].add(atMs);
      }
    }
  }
  return { boxed: [...moments.boxed], unboxed: [...moments.unboxed] };
}

/**
 * Scrubs the animations through some times, without drawing, and gives those at which their boxes reach furthest
 * or least far on each side.
 * @param {Animation[]} animations
 * @param {number[]} timesMs from now
 * @param {Element[]} elements that they move
 */
function extremeMoments(animations, timesMs, elements) {
  const saved = animations.map(animation => ({ animation, startTime: animation.startTime, now: Number(animation.currentTime) }));
  const reaches = timesMs.map(atMs => {
    for (const { animation, now } of saved) animation.currentTime = now + atMs * animation.playbackRate;
    const boxes = elements.map(element => element.getBoundingClientRect()).filter(box => box.width || box.height);
    return [boxes.map(box => -box.left), boxes.map(box => -box.top), boxes.map(box => box.right), boxes.map(box => box.bottom)]
      .map(side => Math.round(Math.max(...side) * 20));
  });
  for (const { animation, startTime, now } of saved) {
    animation.currentTime = now;
    if (startTime !== null) animation.startTime = startTime;
  }
  return [0, 1, 2, 3].flatMap(side => {
    const reach = reaches.map(sides => sides[side]);
    return [Math.max(...reach), Math.min(...reach)].map(extreme => timesMs[reach.indexOf(extreme)]);
  });
}

/**
 * At most count of some numbers, spread evenly over them.
 * @param {number[]} numbers
 * @param {number} count
 */
function thinned(numbers, count) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return sorted.length <= count ? sorted : Array.from({ length: count }, (_, i) => sorted[Math.round(i * (sorted.length - 1) / (count - 1))]);
}

/**
 * @param {Element | null} canvas
 * @param {number} untilMs from now
 */
function findMoments(canvas, untilMs) {
  const MAX_KEY_MOMENTS = 48;
  const MAX_BOX_READS = 12_000;
  const roots = allRoots();
  const animations = runningAnimations(roots).filter(animation => touchesCanvas(canvas, targetOf(animation)));
  const { boxed, unboxed } = keyMoments(animations, untilMs);
  for (const element of smilAnimations(roots)) {
    const schedule = smilScheduleOf(element);
    const count = element.getAttribute('values')?.split(';').length ?? 2;
    const fractions = element.getAttribute('keyTimes')?.split(';').map(Number) ?? Array.from({ length: count }, (_, i) => i / (count - 1));
    if (schedule) unboxed.push(...fractions.map(fraction => Math.round(schedule.startMs + fraction * schedule.iterationMs) - (fraction === 1 ? 1 : 0)));
  }
  const inRange = unboxed.filter(atMs => atMs >= 0 && atMs <= untilMs);
  const timesMs = thinned(inRange, MAX_KEY_MOMENTS);
  timesMs.push(...thinned(boxed, Math.max(12, MAX_KEY_MOMENTS - timesMs.length)));
  let leftOut = Math.max(0, inRange.length - MAX_KEY_MOMENTS);

  const targets = animations.flatMap(animation => targetOf(animation) ?? []);
  const moved = [...new Set(targets.flatMap(target => [target, ...allElements(target)]))].slice(0, 2000);
  if (moved.length) {
    const affordable = Math.max(24, Math.floor(MAX_BOX_READS / (moved.length + animations.length) / 2));
    const steps = Math.min(affordable, 240, Math.ceil(untilMs / 16));
    const even = Array.from({ length: steps + 1 }, (_, i) => Math.round(untilMs * i / Math.max(1, steps)));
    timesMs.push(...extremeMoments(animations, [...thinned(boxed, affordable), ...even], moved));
    leftOut += Math.max(0, boxed.length - Math.max(affordable, MAX_KEY_MOMENTS));
  }
  return { timesMs, leftOut };
}
