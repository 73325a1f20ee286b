({
  /**
   * When each endless animation next starts again, in ms from now.
   * @param {Element | null} canvas
   */
  wraps(canvas) {
    const onCanvas = (/** @type {Element | null} */ element) =>
      !canvas || !element || __vernier.encloses(canvas, element) || __vernier.encloses(element, canvas);
    return __vernier.allRoots().flatMap(root => root.getAnimations()).flatMap(({ effect, playState, playbackRate, currentTime, timeline }) => {
      if (!(effect instanceof KeyframeEffect && timeline instanceof DocumentTimeline)) return [];
      if (playState !== 'running' || playbackRate <= 0 || !onCanvas(effect.target)) return [];
      const { endTime, duration, delay = 0 } = effect.getComputedTiming();
      const [period, elapsed] = [Number(duration), Number(currentTime) - delay];
      return endTime === Infinity && period > 0 ? [(period - (elapsed < 0 ? elapsed : elapsed % period)) / playbackRate] : [];
    });
  },

  /** From now on a click moves the focus and the pointer as ever, and neither the page nor the browser acts on it. */
  muffle() {
    for (const type of ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'dblclick']) {
      addEventListener(type, event => {
        event.stopImmediatePropagation();
        if (type === 'click') event.preventDefault();
      }, true);
    }
  },
})
