(() => {
  const { allElements, allRoots, boxOf, clipByScrollers, encloses, parentOf } = __vernier;

  /** Motion that ends within this many ms is the usual way of honouring reduced motion. */
  const INSTANT_MS = 50;
  /** A brief fade lasts at most the first, and is over within the second, in ms. */
  const FADE_MS = 500, FADED_BY_MS = 1000;
  /** A tour waits for timers up to about the first, and none past the second is of interest, in ms. */
  const AWAITED_MS = 300, WATCHED_MS = 4000;
  /** A script that changes an element in this many frames after one scroll is animating it. */
  const ANIMATED_FRAMES = 3;
  const FADING = /^(offset|computedOffset|easing|composite|opacity|visibility|display|color|.+Color|fill|stroke)$/;
  const SELF_MOVING = 'marquee, progress:not([value]), img[src*=".gif" i], img[src^="data:image/gif"], svg:has(animate, animateTransform, animateMotion, set)';

  /**
   * An element as another load can find it.
   * @typedef {object} Suspect
   * @property {string} address of its document
   * @property {number} index among the elements that the document had at first; for a later one, that of its nearest ancestor there
   * @property {[number, number][]} offsets how far it and each of its ancestors was scrolled
   */

  /** @param {Element} element itself first */
  function* lineOf(element) {
    for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) yield at;
  }
  const running = () => allRoots().flatMap(root => root.getAnimations())
    .filter(({ playState, playbackRate, timeline }) => playState === 'running' && playbackRate && timeline instanceof DocumentTimeline);
  const targetOf = (/** @type {Animation} */ { effect }) => effect instanceof KeyframeEffect && effect.target || [];
  const leftMs = (/** @type {Animation} */ animation) => Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);

  /** One change of opacity or colour is what a page should put in the place of motion. @param {Animation} animation */
  function isBriefFade(animation) {
    const { effect } = animation;
    if (!(effect instanceof KeyframeEffect)) return false;
    const { duration, iterations = 1 } = effect.getComputedTiming();
    const frames = effect.getKeyframes();
    return iterations <= 1 && Number(duration) <= FADE_MS && leftMs(animation) <= FADED_BY_MS && frames.length <= 2 &&
      frames.flatMap(Object.keys).every(name => FADING.test(name));
  }

  /** Libraries put a transform that does nothing beside a fade, to get a layer. @param {Animation} animation */
  const goesNowhere = ({ effect }) => effect instanceof KeyframeEffect && effect.getKeyframes().every(({ transform }) =>
    /^(none|translate\w*\((0(px)?,? ?)+\))$/.test(String(transform)));

  /** @param {Animation} animation */
  function moves(animation) {
    if (animation instanceof CSSTransition && goesNowhere(animation)) return false;
    const { activeDuration } = animation.effect?.getComputedTiming() ?? {};
    return Number(activeDuration) > INSTANT_MS && !isBriefFade(animation);
  }

  /** @type {Element[]} */
  let atFirst = [];
  /** @type {Element | null} */
  let canvas = null;
  let pastViewport = false;
  let begun = false;
  /** True while a tour scrolls and the page answers it. Otherwise the page is left alone, and any change is suspect. */
  let arriving = false;
  let leftAtMs = 0;
  let timerMs = 0;
  /** @type {Set<Element>} */
  const suspects = new Set();
  /** Those that have been watched, or will be. @type {Set<Element>} */
  const settled = new Set();
  /** The page times at which each element has changed on this arrival. @type {Map<Element, Set<number>>} */
  const changes = new Map();
  /** The suspects that this load was scrolled to. @type {Element[]} */
  let watched = [];

  /** How much of an element is in view, from 0 to 1. One without size may hold others, and counts as a point. @param {Element} element */
  function shareInView(element) {
    if (!element.isConnected || !element.checkVisibility() || (canvas && !encloses(canvas, element))) return 0;
    const { x, y, width, height } = boxOf(element);
    const box = { x, y, width: Math.max(1, width), height: Math.max(1, height) };
    const shown = clipByScrollers(element, box, { moves: false, pastViewport });
    return shown.width * shown.height / (box.width * box.height);
  }

  /** A bar that shrinks as the page scrolls answers the reader, as a hover does, and has not been scrolled to. @param {Element} element */
  const isBar = element => /fixed|sticky/.test(getComputedStyle(element).position) && boxOf(element).height < innerHeight / 2;

  /** @param {Element} element */
  function suspect(element) {
    if (!suspects.has(element) && !(arriving && lineOf(element).some(isBar))) suspects.add(element);
  }

  /** @param {Element} element */
  function noteChange(element) {
    if (suspects.has(element)) return;
    const times = (changes.get(element) ?? new Set()).add(Math.round(performance.now()));
    changes.set(element, times);
    if (!arriving || times.size === ANIMATED_FRAMES) suspect(element);
  }

  function noteAnimations() {
    for (const element of running().filter(moves).flatMap(targetOf)) suspect(element);
  }

  /** What a mutation could have changed the look of. @param {MutationRecord} record @returns {Node[]} */
  function changedBy({ type, target, attributeName, oldValue, addedNodes }) {
    if (type === 'childList' && addedNodes.length) return arriving ? [target] : [...addedNodes];
    if (!attributeName || !(target instanceof Element)) return [target];
    const unfaded = (/** @type {string | null} */ value) => arriving ? value?.replace(/(opacity|display|visibility):[^;]*;?|\s/g, '') ?? '' : value;
    return unfaded(oldValue) === unfaded(target.getAttribute(attributeName)) ? [] : [target];
  }

  /**
   * Hears of each call of some methods.
   * @param {any} owner
   * @param {string[]} names
   * @param {(receiver: any, args: any[], result: any) => void} hear
   */
  function overhear(owner, names, hear) {
    for (const name of names.filter(one => owner?.[one])) {
      owner[name] = new Proxy(owner[name], {
        apply(original, receiver, args) {
          const result = Reflect.apply(original, receiver, args);
          hear(receiver, args, result);
          return result;
        },
      });
    }
  }

  function begin() {
    if (begun) return;
    begun = true;
    atFirst = [...allElements()];
    noteAnimations();
    const observer = new MutationObserver(records => {
      for (const node of records.flatMap(changedBy)) {
        const element = node instanceof Element ? node : node.parentElement;
        if (element) noteChange(element);
      }
      if (arriving) noteAnimations(); // before the tour ends them
    });
    for (const root of allRoots()) observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
    addEventListener('contentvisibilityautostatechange', noteAnimations, true);
    overhear(Element.prototype, ['animate'], (element, _, animation) => moves(animation) && suspect(element));
    const drawing = ['clearRect', 'fillRect', 'fillText', 'fill', 'stroke', 'drawImage', 'putImageData', 'drawArrays', 'drawElements'];
    for (const kind of [CanvasRenderingContext2D, WebGLRenderingContext, WebGL2RenderingContext]) {
      overhear(kind.prototype, drawing, context => context.canvas.isConnected && noteChange(context.canvas));
    }
    overhear(self, ['setTimeout', 'setInterval'], (_, [, delayMs]) => {
      const answersScroll = arriving && performance.now() - leftAtMs <= INSTANT_MS;
      if (answersScroll && delayMs > AWAITED_MS && delayMs <= WATCHED_MS) timerMs = Math.max(timerMs, delayMs);
    });
  }

  /** Adds what moves without any change that a script could hear of. */
  function noteWhatPlays() {
    noteAnimations();
    for (const element of allElements()) {
      if (element.matches(SELF_MOVING) || (element instanceof HTMLVideoElement && !element.paused)) suspect(element);
    }
  }

  /** The images and canvases that are new in view. A JPEG cannot move. */
  const pictures = () => [...allElements()].filter(element => {
    const source = element instanceof HTMLImageElement ? element.currentSrc : getComputedStyle(element).backgroundImage.match(/url\(.*/)?.[0];
    const mayMove = element.matches('canvas, object, embed') || (source && !/\.jpe?g\b|^(url\(")?data:image\/jpeg/i.test(source));
    return mayMove && !settled.has(element) && shareInView(element) > 0;
  });

  const isWhollyInView = (/** @type {Element} */ element) => shareInView(element) > 0.99;

  function setOut() {
    [arriving, leftAtMs, timerMs] = [true, performance.now(), 0];
    changes.clear();
  }

  /** @param {Element} element @returns {Suspect} */
  function describe(element) {
    const known = lineOf(element).find(at => atFirst.includes(at)) ?? document.documentElement;
    return { address: location.href, index: atFirst.indexOf(known), offsets: [...lineOf(known)].map(at => [at.scrollLeft, at.scrollTop]) };
  }

  return {
    /** @type {(within: Element | null, whole: boolean) => void} whole says that pictures reach past the viewport */
    begin(within, whole) {
      [canvas, pastViewport] = [within, whole];
      begin();
    },

    /** Takes out of the picture what is no motion. A caret blinks whatever the page wants. */
    excuse() {
      for (const animation of running().filter(isBriefFade)) animation.finish();
      const focused = allRoots().map(root => root.activeElement).findLast(element => element && element !== document.body);
      focused?.animate({ caretColor: ['transparent', 'transparent'] }, { fill: 'forwards' });
    },

    hideIgnored: () => __vernier.ignoredElements().map(element => {
      element.animate({ opacity: [0, 0] }, { fill: 'forwards' });
      return __vernier.selectorOf(element);
    }),

    leaveFirstScreen() {
      noteWhatPlays();
      for (const element of [...suspects, ...pictures()].filter(isWhollyInView)) settled.add(element);
      setOut();
    },

    arrive() {
      begin(); // a lazy frame is new
      arriving = false;
      return { timerMs, pictures: pictures().length > 0 };
    },

    /** Gives the suspects of this stop. @type {(within: Element | null, picturesMove: boolean) => Suspect[]} */
    leave(_, picturesMove) {
      noteWhatPlays();
      const shown = pictures();
      const here = [...new Set([...suspects, ...picturesMove ? shown : []])].filter(element => !settled.has(element) && shareInView(element) > 0);
      // What is in view only in part is looked at again at the next stop, unless it is the whole page.
      for (const element of [...here, ...shown]) if (isWhollyInView(element) || element.matches('html, body')) settled.add(element);
      setOut();
      return here.map(describe);
    },

    /**
     * Scrolls as the tour had, with the bars hidden, and says whether any suspect is in view.
     * @type {(within: Element | null, screen: Suspect[]) => boolean}
     */
    scrollTo(_, screen) {
      const own = screen.filter(({ address, index }) => address === location.href && atFirst[index]);
      if (!watched.length) {
        const bars = atFirst.filter(element => isBar(element) && !own.some(({ index }) => encloses(element, atFirst[index])));
        for (const bar of bars) bar.animate({ opacity: [0, 0] }, { fill: 'forwards' });
        for (const { index, offsets } of own) {
          for (const [i, at] of [...lineOf(atFirst[index])].slice(0, offsets.length).entries()) {
            at.scrollTo({ left: offsets[i][0], top: offsets[i][1], behavior: 'instant' });
          }
        }
      }
      watched = own.map(({ index }) => atFirst[index]);
      const isInView = (/** @type {Element} */ element) => shareInView(element) > 0;
      if (self !== top || !watched.some(isInView)) watched[0]?.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      return watched.some(isInView);
    },

    /** Where the watched elements draw. */
    boxes: () => watched.filter(element => element.isConnected).flatMap(element => {
      const contents = new Range();
      contents.selectNodeContents(element);
      return [element.getBoundingClientRect(), contents.getBoundingClientRect()].filter(({ x, y, width, height }) => x || y || width || height)
        .map(({ x, y, width, height }) => ({ x, y, width, height }));
    }),
  };
})()
