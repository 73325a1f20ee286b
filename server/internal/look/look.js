// What look asks of a document.
(() => {
  /** Where everything was scrolled to, for each screen of the album. @type {Map<Element, [number, number]>[]} */
  const screens = [];
  /** Those that have been seen scrolled. @type {Set<Element>} */
  const scrollers = new Set();

  const SAMPLES = 'code, pre, kbd, samp, var, tt, xmp, textarea, [role=code], [contenteditable]:not([contenteditable=false])';
  const SAMPLE_CLASS = /(^|[\s_-])(code|hljs|highlight|language|editor|CodeMirror|console|terminal)([\s_-]|$)/;
  const SUSPECT = /NaN|undefined|null|Infinity|Invalid Date|\[object |\{\{|\$\{/;

  /** @type {(element: Element | null) => boolean} */
  const inSample = element => !!element && element !== document.body &&
    (element.matches(SAMPLES) || SAMPLE_CLASS.test(element.getAttribute('class') ?? '') || inSample(__vernier.parentOf(element)));

  /** Code is often told only by its font. A page that is all in that font tells nothing by it. @param {Element} element */
  function isMonospace(element) {
    const isSo = (/** @type {Element} */ one) => /mono|courier|consolas|menlo/i.test(getComputedStyle(one).fontFamily);
    return isSo(element) && !(document.body && isSo(document.body));
  }

  /** @param {Element} element */
  function ownWords(element) {
    if (element instanceof HTMLInputElement) {
      return ['hidden', 'password', 'checkbox', 'radio'].includes(element.type) ? '' : element.value || element.placeholder;
    }
    if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? '';
    if (element instanceof HTMLImageElement) return element.alt;
    return [...element.childNodes].map(node => node instanceof Text ? node.data : node instanceof Element ? ' ' : '').join('');
  }

  /** The heading of the column in which an element stands. @param {Element} element */
  function columnOf(element) {
    const cell = element.closest('td');
    return (cell && cell.closest('table')?.rows[0]?.cells[cell.cellIndex]?.textContent) ?? '';
  }

  /** @param {string} text */
  const tidy = text => text.replace(/\s+/g, ' ').trim().slice(0, 2000);

  /** The words of the line that an element is a part of. @param {Element} element */
  function sentenceAround(element) {
    let block = element;
    while (getComputedStyle(block).display === 'inline' && block.parentElement) block = block.parentElement;
    const lines = block instanceof HTMLElement && block !== document.body ? block.innerText.split('\n') : [];
    return lines.map(tidy).find(line => line.includes(tidy(ownWords(element)))) ?? '';
  }

  /** @param {string} selector with >>> into shadow roots */
  function find(selector) {
    try {
      let found = /** @type {Element | null | undefined} */ (undefined);
      for (const part of selector.replace(/::[\w-]+$/, '').split(' >>> ')) found = found === null ? null : __vernier.findElement(part, found);
      return found;
    } catch {
      return null; // it is of another document
    }
  }

  /** A block of words is as wide as its container, and they may fill little of it. @param {Element} element */
  function tightBoxOf(element) {
    const box = __vernier.boxOf(element);
    const hasWords = [...element.childNodes].some(node => node instanceof Text && /\S/.test(node.data));
    if (!hasWords || element.matches('button, a, label, textarea, select')) return box;
    const range = new Range();
    range.selectNodeContents(element);
    const { x, y, width, height } = range.getBoundingClientRect();
    return width && height ? { x, y, width, height } : box;
  }

  /** @param {number} index */
  function turnTo(index) {
    for (const scroller of scrollers) {
      const [left, top] = screens[index]?.get(scroller) ?? [0, 0];
      scroller.scrollTo({ left, top, behavior: 'instant' });
    }
  }

  return {
    /** The texts that have a word which a script can write by mistake. */
    suspects() {
      const MOST = 500;
      const elements = [...__vernier.allElements()];
      const texts = elements.filter(element => !element.matches('script, style, noscript, template') && SUSPECT.test(ownWords(element)) &&
        __vernier.isShown(element) && element.checkVisibility({ opacityProperty: true }) && !inSample(element) && !isMonospace(element));
      return {
        samples: elements.filter(element => element.matches('code, pre, samp')).length,
        examined: elements.length,
        title: self === top ? document.title : '',
        texts: texts.slice(0, MOST).map(element => ({
          selector: __vernier.selectorOf(element), words: tidy(ownWords(element)), around: sentenceAround(element), column: tidy(columnOf(element)),
        })),
      };
    },

    /**
     * Notes where everything is scrolled to, and gives how far down that is.
     * @param {Element | null} _
     * @param {number} index
     */
    noteScreen(_, index) {
      screens[index] = new Map();
      let down = 0;
      for (const element of __vernier.allElements()) {
        if (!element.scrollTop && !element.scrollLeft) continue;
        scrollers.add(element);
        screens[index].set(element, [element.scrollLeft, element.scrollTop]);
        down = Math.max(down, element.scrollTop);
      }
      return down;
    },

    /**
     * Scrolls as for a screen, with no frame drawn, and gives what shows of some elements there.
     * @param {Element | null} _
     * @param {number} index
     * @param {string[]} selectors
     * @returns {(Box | null)[]}
     */
    boxesOn(_, index, selectors) {
      for (const element of __vernier.allElements()) if (element.scrollTop || element.scrollLeft) scrollers.add(element);
      turnTo(index);
      return selectors.map(find).map(element => {
        const box = element && __vernier.clipByScrollers(element, tightBoxOf(element), { moves: false, pastViewport: false });
        return box && box.width > 0 && box.height > 0 ? box : null;
      });
    },
  };
})();
