// What smoke asks of a document.
({
  place: () => ({ x: scrollX, y: scrollY }),

  describe() {
    const root = document.scrollingElement ?? document.documentElement;
    const elements = [...__vernier.allElements()];
    const overflow = root ? Math.max(0, root.scrollWidth - root.clientWidth) : 0;
    /** How far an element reaches past either side of the viewport, were nothing scrolled. @param {Element} element */
    const reach = element => {
      const { left, right } = element.getBoundingClientRect();
      return getComputedStyle(root).direction === 'rtl' ? -left - scrollX : right + scrollX - root.clientWidth;
    };
    // What reaches further than the document is clipped by something, and so is not the cause.
    const widest = overflow ? elements.find(element => Math.abs(reach(element) - overflow) <= 1) : undefined;
    /** @param {Element} element */
    const named = element => ({ selector: __vernier.selectorOf(element), box: __vernier.boxOf(element) });
    const words = () => {
      const MOST_LINES = 20;
      const said = [];
      const lines = [];
      const range = new Range();
      for (const element of elements) {
        for (const node of element.childNodes) {
          if (lines.length >= MOST_LINES || !(node instanceof Text) || !/[\p{L}\p{N}]/u.test(node.data)) continue;
          range.selectNode(node);
          const inView = [...range.getClientRects()].filter(line => line.height > 4 && line.bottom > 0 && line.top < innerHeight);
          if (inView.length) said.push(node.data);
          lines.push(...inView.map(({ x, y, width, height }) => ({ x, y, width, height })));
        }
      }
      const waits = (/** @type {string} */ text) => /^\s*(loading|please wait)\b|(…|\.\.\.)\s*$/i.test(text);
      return said.every(waits) ? [] : lines;
    };
    return {
      overflow,
      words: words(),
      widest: widest && named(widest),
      atFragment: !!document.querySelector(':target'),
      canvases: elements.filter(element => element.localName === 'canvas' && __vernier.isShown(element)).map(named),
    };
  },

  /**
   * Shows a canvas as one colour, in a way that leaves the order of painting alone.
   * @param {Element | null} _
   * @param {string[]} selectors
   * @param {string} color
   */
  cover(_, selectors, color) {
    for (const element of __vernier.allElements()) {
      if (element.localName !== 'canvas' || !selectors.includes(__vernier.selectorOf(element))) continue;
      // An animation outranks the page's styles, and no observer of attributes hears of it.
      element.animate({ objectPosition: ['99999px 0', '99999px 0'], backgroundColor: [color, color] }, { fill: 'both' });
    }
  },
});
