// What a baseline keeps of a document, to explain a later change by.
(() => {
  const MOST_ELEMENTS = 6000;
  const MOST_MOVERS = 300;
  const sides = (/** @type {string} */ pattern) => ['top', 'right', 'bottom', 'left'].map(side => pattern.replace('*', side));
  const PROPERTIES = [
    'display', 'position', 'color', 'background-color', 'background-image', 'background-size', 'opacity', 'visibility',
    'font-family', 'font-size', 'font-weight', 'font-style', 'line-height', 'letter-spacing', 'text-align', 'text-decoration-line', 'text-transform',
    'text-shadow', 'white-space', 'width', 'height', 'min-width', 'min-height', 'max-width', 'max-height',
    ...['padding-*', 'margin-*', 'border-*-width', 'border-*-color', '*'].flatMap(sides), 'border-style', 'border-radius', 'box-shadow', 'outline',
    'row-gap', 'column-gap', 'flex-direction', 'flex-wrap', 'flex-grow', 'justify-content', 'align-items', 'grid-template-columns',
    'transform', 'translate', 'rotate', 'scale', 'filter', 'z-index', 'overflow', 'object-fit', 'list-style-type', 'fill', 'stroke', 'stroke-width',
  ];
  const ATTRIBUTES = ['src', 'srcset', 'poster', 'placeholder', 'd', 'points', 'x', 'y', 'cx', 'cy', 'r'];

  /** Long values keep their start, and a checksum of the whole. @param {string} text */
  const brief = text => text.length <= 200 ? text :
    `${[...text.slice(0, 200)].slice(0, 180).join('')}… ${[...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 0).toString(36)}`;

  /** @param {Element} element */
  function edgesOf(element) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [left, top, right, bottom].map(px => Math.round(px * 100) / 100);
  }

  /** @param {Element} element */
  function contentOf(element) {
    /** @type {Record<string, string>} */
    const content = {};
    const text = [...element.childNodes].map(node => node instanceof Text ? node.data : ' ').join('').replace(/\s+/g, ' ').trim();
    if (text) content.text = brief(text);
    for (const name of ATTRIBUTES) if (element.hasAttribute(name)) content[name] = brief(element.getAttribute(name) ?? '');
    if (element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type)) content.checked = String(element.checked);
    else if (element.matches('input:not([type=password]), textarea, select')) content.value = brief(Reflect.get(element, 'value'));
    return content;
  }

  /** @typedef {{selector: string, name: string, facts: {name: string, value: string}[]}} Mover */

  /** The animations and the scripted elements that have been met, each as Go's mover. @type {Map<object, Mover>} */
  const movers = new Map();

  /** @type {Set<Element>} */
  const scripted = new Set();
  /** @type {MutationObserver | undefined} */
  let mutations;

  /** @param {Animation} animation */
  function noteAnimation(animation) {
    const { effect } = animation;
    if (movers.has(animation) || !(effect instanceof KeyframeEffect) || !effect.target) return;
    const { duration, delay, easing, iterations, direction } = effect.getComputedTiming();
    const keyframes = effect.getKeyframes();
    const easings = [...new Set([easing, ...keyframes.slice(0, -1).map(keyframe => keyframe.easing)])];
    const stated = keyframes.map(({ offset, computedOffset, easing, composite, ...style }) =>
      `${computedOffset * 100}% { ${Object.entries(style).map(entry => entry.join(': ')).join('; ')} }`);
    const facts = {
      duration: `${duration} ms`, delay: `${delay} ms`, easing: easings.filter(one => one !== 'linear').join(', ') || 'linear',
      iterations, direction, keyframes: brief(stated.join(' ')),
    };
    movers.set(animation, {
      selector: __vernier.selectorOf(effect.target) + (effect.pseudoElement ?? ''),
      name: Reflect.get(animation, 'animationName') ?? Reflect.get(animation, 'transitionProperty') ?? (animation.id || 'animation'),
      facts: Object.entries(facts).map(([name, value]) => ({ name, value: String(value) })),
    });
  }

  return {
    /**
     * @param {Element | null} canvas
     * @param {string[]} masks
     */
    elements(canvas, masks) {
      /** @type {Map<string, number>} */
      const styles = new Map();
      /** @type {Map<Element | null, number>} */
      const indexes = new Map();
      /** @type {object[]} */
      const elements = [];
      /** @param {string[]} values */
      const styleIndex = values => {
        const key = JSON.stringify(values.map(value => brief(value.replaceAll(`${location.origin}/`, '/'))));
        if (!styles.has(key)) styles.set(key, styles.size);
        return styles.get(key);
      };
      for (const element of __vernier.allElements()) {
        if (elements.length >= MOST_ELEMENTS) break;
        const parent = indexes.get(__vernier.parentOf(element)) ?? indexes.get(element.parentElement);
        const isTop = element === (canvas ?? document.documentElement);
        const isDrawn = element.checkVisibility() || getComputedStyle(element).display === 'contents';
        if ((!isTop && parent === undefined) || !isDrawn || masks.some(mask => element.matches(mask))) continue;
        // These are the values that the page's rules give, where getComputedStyle would give what layout made of them.
        const computed = element.computedStyleMap();
        const [selector, box, index] = [__vernier.selectorOf(element), edgesOf(element), elements.length];
        const id = element.getAttribute('id');
        indexes.set(element, index);
        elements.push({
          parent: isTop ? -1 : parent, name: element.localName + (id ? `#${id}` : ''), selector, box, content: contentOf(element),
          style: styleIndex(PROPERTIES.map(property => String(computed.get(property) ?? ''))),
        });
        for (const part of ['::before', '::after']) {
          const own = getComputedStyle(element, part);
          if (own.content === 'none') continue;
          const style = styleIndex(PROPERTIES.map(property => /^(width|height|top|right|bottom|left)$/.test(property) ? '' : own.getPropertyValue(property)));
          elements.push({ parent: index, name: part, selector: selector + part, box, content: { content: brief(own.content) }, style });
        }
      }
      return { properties: PROPERTIES, styles: [...styles.keys()].map(key => JSON.parse(key)), elements };
    },

    /**
     * @param {Element | null} _
     * @param {string[]} selectors
     * @returns {(number[][] | null)[]} the edges of what each matches, or null for one that is no selector
     */
    masks: (_, selectors) => selectors.map(selector => __vernier.isSelector(selector)
      ? __vernier.allRoots().flatMap(root => [...root.querySelectorAll(selector)]).filter(__vernier.isShown).map(edgesOf) : null),

    /**
     * Notes what moves at one moment of a strip.
     * @param {Element | null} _
     * @param {number} atMs
     */
    noteMoment(_, atMs) {
      const roots = __vernier.allRoots();
      if (!mutations) {
        mutations = new MutationObserver(records => {
          for (const { target } of records) scripted.add(target instanceof Element ? target : target.parentElement ?? document.documentElement);
        });
        for (const root of roots) mutations.observe(root, { subtree: true, attributes: true, childList: true, characterData: true });
      }
      for (const animation of roots.flatMap(root => root.getAnimations())) if (movers.size < MOST_MOVERS) noteAnimation(animation);
      for (const element of scripted) {
        if (!element.checkVisibility() || (!movers.has(element) && movers.size >= MOST_MOVERS)) continue;
        const mover = movers.get(element) ?? { selector: __vernier.selectorOf(element), name: '', facts: [] };
        const [left, top, right, bottom] = edgesOf(element);
        const { opacity } = getComputedStyle(element);
        const size = [right - left, bottom - top].map(px => Math.round(px * 100) / 100).join('×');
        const facts = { place: `${left},${top}`, size, opacity, text: contentOf(element).text ?? '', style: brief(element.getAttribute('style') ?? '') };
        mover.facts.push(...Object.entries(facts).map(([name, value]) => ({ name: `${name} at ${atMs} ms`, value })));
        movers.set(element, mover);
      }
    },

    /** @param {Element | null} canvas */
    countScrollers: canvas => __vernier.scrollersToTour(canvas, false).length,

    movers: () => [...movers.values()],
  };
})()
