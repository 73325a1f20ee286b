// What a reader can scroll, for a tour that brings all of it into view.

/**
 * Whether a reader can scroll an element sideways, and up and down. The root stands for the viewport.
 * @param {Element} element
 * @returns {[boolean, boolean]}
 */
function scrollableAxes(element) {
  const isRoot = element === document.documentElement;
  let style = getComputedStyle(element);
  if (isRoot && style.overflow === 'visible' && document.body) style = getComputedStyle(document.body);
  if (!isRoot && !clipsOverflow(element, style)) return [false, false];
  const scroller = isRoot ? viewportScroller() : element;
  const lets = (/** @type {string} */ overflow) => overflow !== 'hidden' && overflow !== 'clip' && (isRoot || overflow !== 'visible');
  const [width, height] = isRoot ? [innerWidth, innerHeight] : [scroller.clientWidth, scroller.clientHeight];
  return [lets(style.overflowX) && scroller.scrollWidth > width + 1, lets(style.overflowY) && scroller.scrollHeight > height + 1];
}

/**
 * @param {Element | null} within the canvas's element, if this document holds it
 * @param {boolean} main whether to give the outermost document's root, or all the rest
 */
function scrollersToTour(within, main) {
  const root = document.documentElement;
  const elements = main ? [root] : [...allElements()].filter(element => element !== root || self !== top);
  return elements.filter(element => element && scrollableAxes(element).includes(true) && (!within || encloses(within, element)) &&
    (element === root || isShown(element)));
}

/**
 * All that a reader can bring into an element's view.
 * @param {Element} element
 * @returns {Box} in this frame's viewport
 */
function scrolledExtentOf(element) {
  const isRoot = element === document.documentElement;
  const { scale, ...port } = scrollportOf(isRoot ? viewportScroller() : element);
  const [sideways, upAndDown] = scrollableAxes(element);
  const extent = isRoot ? extentOf(element) : { ...port, width: element.scrollWidth * scale, height: element.scrollHeight * scale };
  if (!isRoot) {
    // Offsets run below zero where content grows leftward or upward, so the least is found by going there.
    const { scrollLeft: left, scrollTop: top } = element;
    element.scrollTo({ left: -element.scrollWidth, top: -element.scrollHeight, behavior: 'instant' });
    extent.x += (element.scrollLeft - left) * scale;
    extent.y += (element.scrollTop - top) * scale;
    element.scrollTo({ left, top, behavior: 'instant' });
  }
  return { ...extent, ...!sideways && { x: port.x, width: port.width }, ...!upAndDown && { y: port.y, height: port.height } };
}

/** @param {Element} element */
function center(element) {
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
}
