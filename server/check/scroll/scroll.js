(() => {
  const { allElements, boxOf, encloses, findElement, isSelector, isShown, parentOf, selectorOf } = __vernier;
  const MOST_LANDMARKS = 2000;
  /** offsetTop is in whole px from a parent that changes as transforms come and go. */
  const ROUNDING_PX = 2;

  let scroller = document.documentElement;
  /** Held weakly, so that looking keeps nothing alive. @type {{element: WeakRef<HTMLElement>, top: number, text: string}[]} */
  let landmarks = [];
  /** @type {WeakRef<HTMLElement> | undefined} */
  let shifted;
  let furthestPx = 0;
  /** Where the top is: a page that snaps may rest below 0. */
  let home = 0;

  const rangeOf = (/** @type {Element} */ element) => element.scrollHeight - element.clientHeight;
  const textOf = (/** @type {Element} */ element) => element.firstChild instanceof Text ? element.firstChild.data.slice(0, 40) : '';

  /** Where layout puts an element. Transforms, which reveals and parallax use on purpose, do not count. @param {HTMLElement} element */
  function topOf(element) {
    let top = 0;
    for (let at = /** @type {Element | null} */ (element); at instanceof HTMLElement; at = at.offsetParent) top += at.offsetTop;
    return top;
  }

  /** Blocks in the flow of the page: those that only a change of size above them can move. */
  function blocksInFlow() {
    /** @type {Set<Element | null>} */
    const flowing = new Set([scroller, document.body]);
    return [...allElements()].filter(/** @returns {element is HTMLElement} */ element => {
      if (!(element instanceof HTMLElement) || !flowing.has(parentOf(element)) || !encloses(scroller, element)) return false;
      if (!inFlow(element)) return false;
      flowing.add(element);
      return isShown(element) && !getComputedStyle(element).display.startsWith('inline');
    });
  }

  /** @param {Element} element */
  function inFlow(element) {
    const { position, top } = getComputedStyle(element);
    return position === 'static' || (position === 'relative' && top === '0px');
  }

  /** @param {Element} canvas */
  function findScroller(canvas) {
    const page = document.scrollingElement ?? document.documentElement;
    const locked = [document.documentElement, document.body].some(element => element && /hidden|clip/.test(getComputedStyle(element).overflowY));
    const boxes = [...allElements()].filter(element =>
      rangeOf(element) > 1 && element !== page && encloses(canvas, element) && /auto|scroll/.test(getComputedStyle(element).overflowY));
    const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight;
    const [largest] = boxes.sort((a, b) => area(b) - area(a));
    // An application's shell may overflow by a margin's worth, around the pane that holds its content.
    const isPane = largest && (locked || rangeOf(page) < 1 || canvas !== document.documentElement || (rangeOf(page) < 50 && rangeOf(largest) > rangeOf(page)));
    return isPane ? largest : page;
  }

  return {
    root: (/** @type {Element | null} */ canvas) => [canvas ?? document.documentElement],

    /** @type {(canvas: Element, selector: string) => object} */
    begin(canvas, selector) {
      const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
      const loadMs = navigation?.loadEventEnd || performance.now();
      const chosen = selector ? isSelector(selector) && findElement(selector) : findScroller(canvas);
      if (!chosen) return { loadMs, fault: 'matches nothing' };
      if (selector && rangeOf(chosen) < 1) return { loadMs, fault: 'has nothing to scroll' };
      scroller = /** @type {HTMLElement} */ (chosen);
      scroller.scrollTo({ top: 0, behavior: 'instant' });
      const blocks = blocksInFlow();
      const stride = Math.ceil(blocks.length / MOST_LANDMARKS);
      landmarks = blocks.filter((_, i) => i % stride === 0).map(element => ({ element: new WeakRef(element), top: topOf(element), text: textOf(element) }));
      home = scroller.scrollTop;
      return { loadMs, range: rangeOf(scroller), height: Math.min(scroller.clientHeight, innerHeight) };
    },

    position: () => ({
      top: scroller.scrollTop - home, left: rangeOf(scroller) - scroller.scrollTop, snaps: getComputedStyle(scroller).scrollSnapType !== 'none',
    }),

    /**
     * Does what a wheel does. The browser's own wheel can hang a frame in which an iframe comes or goes.
     * @type {(canvas: Element, px: number, force: boolean) => void}
     */
    turnWheel(_canvas, px, force) {
      const under = scroller === document.documentElement ? document.body ?? scroller : scroller;
      const free = under.dispatchEvent(new WheelEvent('wheel', { deltaY: px, bubbles: true, cancelable: true, composed: true }));
      if (free || force) scroller.scrollBy({ top: px, behavior: 'instant' });
    },

    /** @type {(canvas: Element, atTop: boolean) => object} */
    furthestShift(_canvas, atTop) {
      let worst = { px: 0, selector: '', scrolled: false };
      for (const { element: held, top, text } of landmarks) {
        const element = held.deref();
        // A row that a virtual list has given other text is another row, and a bar that has become fixed has left the flow.
        if (!element?.isConnected || textOf(element) !== text || !isShown(element)) continue;
        const px = topOf(element) - top;
        if (Math.abs(px) <= Math.max(Math.abs(worst.px), ROUNDING_PX) || !staysInFlow(element)) continue;
        worst = { px, selector: selectorOf(element), scrolled: false };
        if (Math.abs(px) > furthestPx) [shifted, furthestPx] = [held, Math.abs(px)];
      }
      const fromHome = Math.floor(scroller.scrollTop - home);
      if (atTop && fromHome > Math.abs(worst.px)) worst = { px: fromHome, selector: selectorOf(scroller), scrolled: true };
      return { ...worst, examined: landmarks.length + 1 };
    },

    showShifted() {
      const element = shifted?.deref();
      element?.scrollIntoView({ block: 'center', behavior: 'instant' });
      return element && boxOf(element);
    },
  };

  /** @param {Element} element */
  function staysInFlow(element) {
    for (let at = /** @type {Element | null} */ (element); at && at !== scroller && at !== document.body; at = parentOf(at)) if (!inFlow(at)) return false;
    return true;
  }
})()
