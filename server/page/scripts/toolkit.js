// All that the service calls in a document, as self.__vernier.

/**
 * @typedef {object} Status
 * @property {string[]} waiting work that ends by itself
 * @property {boolean} needsFrame some work ends only once a frame is drawn
 * @property {boolean} undrawn no frame has reached this main document
 * @property {boolean} needsPreparing a picture needs prepareForPicture() first
 * @property {boolean} loops a frame callback is waiting
 * @property {number} nowMs page time
 * @property {number} audioStopMs see nextAudioStopMs()
 */

/** Pending until a frame comes. Unlike a frame callback, it also works where a sandbox forbids scripts. */
const firstFrameWitness = settings.virtual && self === top ? new Animation(new KeyframeEffect(null, null, 1)) : null;
firstFrameWitness?.play();

/**
 * Moves workers and media to page time, and says what page time must wait for.
 * @param {boolean} requestEnded since the last call
 * @param {number} [atMs] the instant at which the page is held
 * @returns {Status}
 */
function catchUp(requestEnded, atMs = pageTime()) {
  heldInstant = { atMs, chromeMs: pageTime() };
  withinFrame = false;
  tickWorkers(requestEnded);
  tickMedia(false);
  if (!mediaBusy()) tickAudio(); // an element that loads may yet turn out to have begun
  const waiting = new Set([...openWork].filter(work => !work.needsFrame).map(work => work.name));
  if ((awaitsFirstFrame() && !abandonedWork.has('a media element')) || mediaBusy()) waiting.add('a media element');
  document.documentElement?.getBoundingClientRect(); // layout is what asks for fonts and background images
  if (document.fonts.status === 'loading' && !abandonedWork.has('a font')) waiting.add('a font');
  return {
    waiting: [...waiting],
    needsFrame: [...openWork].some(work => work.needsFrame),
    undrawn: !!firstFrameWitness?.pending,
    needsPreparing: canvasInWorker || playheads.size > 0 || audioRuns() || !!hidingSheet,
    loops: frameCallbacks.size > 0,
    nowMs: pageTime(),
    audioStopMs: nextAudioStopMs(),
  };
}

/**
 * Makes ready for a picture.
 * @returns {boolean} something lags, so page time must then wait as catchUp says
 */
function prepareForPicture() {
  applyHiding();
  tickMedia(true);
  return canvasInWorker || playheads.size > 0;
}

/**
 * How many ms from now no frame can change what follows: 0 where that cannot be shown, and -1 until something is done to the page.
 * Call it just after a frame.
 * @param {number} drawnMs for how long every tick has been drawn, with nothing done to the page
 */
function idleMs(drawnMs) {
  if (frameCallbacks.size || leashes.size || audioRuns() || [...playheads.keys()].some(media => !media.paused)) return 0;
  const untilTimer = Math.max(0, nextTimerMs() - pageTime());
  const mindsScrolling = typesHeard.has('scroll') || smoothScrolls;
  if (untilTimer < 50 || (mindsScrolling && (hasUnseenTimers || Math.min(drawnMs, pageTime() - stirredMs) < SCROLL_START_MS))) return 0;
  const roots = allRoots();
  // An animation that resizes a box can scroll what is around it.
  if (motionMayChain(roots) || runningAnimations(roots).some(animation => mindsScrolling || animation.pending)) return 0;
  if (untilTimer < Infinity) return untilTimer;
  return hasUnseenTimers ? Number.MAX_SAFE_INTEGER : -1;
}

/** A smooth scroll moves with frames, and declares nothing. */
let smoothScrolls = false;
overhear(self, 'scroll', () => { [smoothScrolls, stirredMs] = [true, pageTime()]; });

/** Within this long of the call that asks for it, in ms, a smooth scroll has moved and said so. */
const SCROLL_START_MS = 100;

const documentExtent = () => document.documentElement ? extentOf(document.documentElement) : viewportBox();

const filtersBackdrop = () => allElements().some(element => element.checkVisibility() && getComputedStyle(element).backdropFilter !== 'none');

/** The checks' own scripts, by name. @type {Map<string, object>} */
const loadedScripts = new Map();

const toolkit = {
  /**
   * @param {string} name
   * @param {(() => object) | null} load
   */
  checkScript(name, load) {
    if (load) loadedScripts.set(name, load());
    if (!loadedScripts.has(name)) throw new Error("the check's script is not loaded");
    return loadedScripts.get(name);
  },
  catchUp,
  answerStep,
  takeUnspentScroll,
  scrollViewport,
  prepareForPicture,
  hasVideos: () => videosMet.size > 0,
  findNewcomers,
  resendNewcomers,
  idleMs,
  beginRush,
  endRush,
  ignoresSize,
  /** @param {string[]} names of what page time will no longer wait for */
  abandon(names) {
    abandonWork();
    for (const name of names) abandonedWork.add(name);
  },
  echo() {},
  /** @param {unknown} value */
  same: value => value,
  watchValue,
  document: () => document,
  /** @param {string} address */
  resolveURL: address => URL.parse(address, location.href)?.href.match(/^https?:.*/)?.[0] ?? '',
  adoptShadowRoot,
  allElements,
  allRoots,
  parentOf,
  encloses,
  isShown,
  isSelector,
  setIgnored,
  partsLeftIn,
  isIgnored,
  ignoredElements,
  findElement,
  selectorOf,
  elementAt,
  boxOf,
  useSheet,
  markCanvas,
  showBackdrop,
  /** Whether any script could answer a move of the focus at once. */
  hearsFocus: () => frameCallbacks.size > 0 || listensFor(FOCUS_EVENTS, allRoots()),
  describeMotion,
  findMoments,
  missingCodePoints,
  findBrokenMedia,
  mayAnswerScheme,
  controlElements,
  describeControls,
  faceOf,
  aimAt,
  reveal,
  rootElement: () => document.documentElement,
  layoutWidth: () => viewportScroller()?.clientWidth ?? 0,
  extentOf,
  documentExtent,
  clipByScrollers,
  scrollersToTour,
  scrolledExtentOf,
  center,
  leaveHome,
  returnHome,
  notePinnedAtLoad,
  noteNeighbours,
  hideCovers,
  hideOffCanvas,
  applicationScroller,
  showCovers,
  unstickWithin,
  waitsToBeSeen,
  beginReading,
  pauseToRead,
  rememberView,
  endReading,
  beginTrial,
  pauseTrial,
  trialChangedElements,
  markRest,
  undoTrial,
  isAtRest,
  /** The document's box, or null if a part of it cannot be drawn alone: a backdrop filter takes in pixels from around it. */
  extentToTile: () => filtersBackdrop() ? null : documentExtent(),
  paintSkipped,
  showAsSeen,
  /** The frames that a browser paints only while they are in the viewport, and that are not. @param {Element | null} canvas */
  throttledFrames: canvas => [...allElements()].filter(element => element instanceof HTMLIFrameElement && !element.contentDocument &&
    isShown(element) && !isOnScreen(element) && (!canvas || encloses(canvas, element))),
  chooseOption,
  focusElement,
  /** Where a frame's document lies in its parent's viewport, and how it is scaled there. @param {HTMLElement} owner */
  placeFrame(owner) {
    const box = owner.getBoundingClientRect();
    const style = getComputedStyle(owner);
    const [scaleX, scaleY] = [box.width / owner.offsetWidth || 1, box.height / owner.offsetHeight || 1];
    return {
      selector: selectorOf(owner), shown: isShown(owner), scaleX, scaleY,
      x: box.x + (owner.clientLeft + parseFloat(style.paddingLeft)) * scaleX || 0,
      y: box.y + (owner.clientTop + parseFloat(style.paddingTop)) * scaleY || 0,
    };
  },
  /** The frame that an element is, or the only one that it holds if that fills most of it. @param {Element} element */
  frameFilling(element) {
    const frames = element.matches('iframe') ? [element] : [...element.querySelectorAll('iframe')].filter(isShown);
    const area = (/** @type {Box} */ box) => box.width * box.height;
    return frames.length === 1 && area(boxOf(frames[0])) > area(boxOf(element)) / 4 ? frames[0] : null;
  },
  describeDocument() {
    const root = document.scrollingElement ?? document.documentElement;
    return {
      elements: [...allElements()].length,
      scroll: { x: scrollX, y: scrollY },
      document: { width: root?.scrollWidth ?? 0, height: root?.scrollHeight ?? 0 },
    };
  },
};

if (settings.watchesSize) {
  watchLayoutQuestions();
  markOwnCalls(toolkit);
}

Object.defineProperty(self, '__vernier', { value: toolkit });
