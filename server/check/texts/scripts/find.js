// Finds a document's texts. A text is the glyphs of one element's own text nodes, of a form control or of a pseudo-element.

/** Tells this document from the others of a page. Every other source of chance is seeded alike in all of them. */
const documentName = URL.createObjectURL(new Blob());
URL.revokeObjectURL(documentName);

const DIALOGS = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';
const POPUPS = '[role=menu], [role=listbox], [role=tooltip]';

/** Glyphs may reach this far from their element's box, in px. */
const NEAR_VIEW_PX = 100;

/** The last search's texts, those in view first. Go refers to them by index. @type {Texts.Found[]} */
let foundTexts = [];

/** One walk through the flat tree. */
class TextSearch {
  /** @type {Texts.Found[]} */
  texts = [];
  /** The texts that scrolling would show. @type {Texts.Found[]} */
  away = [];
  /** @type {Texts.PaintedBox[]} */
  boxes = [];
  /** @type {Texts.Coat[]} */
  coats = [];
  /** Boxes that float over the page. @type {{element: Element, edges: Texts.Edges, spans: boolean, fixed: boolean}[]} */
  covers = [];
  /** @type {Element[]} */
  dialogs = [];
  /** @type {Element[] | undefined} */
  modals;
  /** @type {Element | undefined} */
  veil;
  /** @type {{element: Element, place: Texts.Place}[]} */
  frames = [];

  /**
   * @param {Element | null} canvas
   * @param {boolean} withSettings whether to tell each text's setting, in place of finding the boxes that may lie over it
   * @param {Set<Element> | null} only the elements to visit, if not all
   */
  constructor(canvas, withSettings, only) {
    this.only = only;
    this.withSettings = withSettings;
    const roots = __vernier.allRoots();
    this.canvas = canvas;
    this.shadows = new Map(roots.flatMap(root => root instanceof ShadowRoot ? [[root.host, root]] : []));
    this.labels = labelsOfDisabled(roots);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @returns {Node[]}
   */
  childrenOf(element, style) {
    if (element.matches(OPAQUE_ELEMENTS) || element instanceof HTMLOptionElement || style.contentVisibility === 'hidden') return [];
    if (element instanceof HTMLDetailsElement && !element.open) return [...element.querySelectorAll(':scope > summary')];
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length) return assigned;
    const children = []; // an iterator of childNodes is several times as slow
    for (let child = (this.shadows.get(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
    return children;
  }

  /**
   * @param {Element} element
   * @param {Texts.Place} outer
   * @param {string} key its path in the tree, which is the same in a fresh load and quicker to make than a selector
   * @param {boolean} onCanvas
   */
  visit(element, outer, key, onCanvas) {
    if (this.only && !this.only.has(element)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' || !display) return;
    const place = placeWithin(element, style, outer, false);
    if (place.opacity === 0) return;
    place.disabled ||= this.labels.has(element);
    place.animated ||= passingTargets.has(element);
    place.looping ||= loopingTargets.has(element);
    onCanvas ||= element === this.canvas;
    const children = this.childrenOf(element, style);
    if (style.visibility === 'visible') {
      this.noteCover(element, style);
      this.notePaint(element, '', style, place);
      if (element instanceof HTMLIFrameElement) this.frames.push({ element, place });
      if (onCanvas) this.addOwn(element, style, place, key, children);
    }
    if (onCanvas && element instanceof HTMLElement) this.addGenerated(element, style, place, key);
    let index = 0;
    for (const child of children) if (child instanceof Element) this.visit(child, place, `${key}/${index++}`, onCanvas);
  }

  /** @type {(element: Element, part: Texts.Part, style: CSSStyleDeclaration, place: Texts.Place) => void} */
  notePaint(element, part, style, place) {
    if (this.withSettings) this.coats.push(...coatOf(element, part, style, place));
    else this.boxes.push(...paintedBoxOf(element, part, style, place));
  }

  /**
   * @param {Node} node
   * @param {number} depth how many levels below it to look
   * @returns {boolean}
   */
  holdsPopup(node, depth) {
    if (!(node instanceof Element)) return false;
    return node.matches(POPUPS) || (depth > 0 &&
      this.childrenOf(node, getComputedStyle(node)).filter(child => child instanceof Element).slice(0, 3).some(child => this.holdsPopup(child, depth - 1)));
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  noteCover(element, style) {
    const { position } = style;
    if (position === 'static' || position === 'relative' || style.pointerEvents === 'none') return;
    const edges = edgesOf(element.getBoundingClientRect());
    if (!edgesMeet(edges, [0, 0, innerWidth, innerHeight])) return;
    if (element.matches(DIALOGS) || element.querySelector(':scope > :is([role=dialog], [role=alertdialog])')?.checkVisibility()) this.dialogs.push(element);
    const spans = edges[0] <= 1 && edges[1] <= 1 && edges[2] >= innerWidth - 1 && edges[3] >= innerHeight - 1;
    // A component's shadow is often on a box inside the one that is positioned.
    const shadowReach = style.boxShadow !== 'none' || this.holdsPopup(element, 4) ? 48 : 0;
    if (position !== 'absolute' || spans || shadowReach) {
      this.covers.push({ element, edges: grownEdges(edges, shadowReach), spans, fixed: position === 'fixed' });
    }
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Texts.Place} place
   * @param {string} key
   * @param {Node[]} children
   */
  addOwn(element, style, place, key, children) {
    const control = controlWords(element);
    if (control?.part) {
      const own = getComputedStyle(element, control.part);
      this.add(element, control.part, own, { ...place, opacity: place.opacity * Number(own.opacity) }, key, control.words, []);
    } else if (control) {
      const compound = element instanceof HTMLInputElement && COMPOUND_INPUTS.includes(element.type);
      this.add(element, '', style, { ...place, recolored: place.recolored || compound }, key, control.words, []);
    } else {
      const nodes = /** @type {Text[]} */ (children.filter(child => child instanceof Text && /\S/.test(child.data)));
      if (nodes.length) this.add(element, '', style, place, key, nodes.map(node => node.data).join(' '), nodes);
    }
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Texts.Place} place
   * @param {string} key
   */
  addGenerated(element, style, place, key) {
    const marked = style.display.includes('list-item') && style.listStylePosition === 'outside';
    for (const part of /** @type {Texts.Part[]} */ (['::before', '::after', ...marked ? ['::marker'] : []])) {
      const own = getComputedStyle(element, part);
      if (own.content === 'none') continue;
      const words = generatedWords(own, part);
      if (own.display === 'none' || own.visibility !== 'visible') continue;
      const within = placeWithin(element, own, place, true);
      this.notePaint(element, part, own, within);
      if (words) this.add(element, part, own, within, key, words, []);
    }
  }

  /**
   * @param {Element} element
   * @param {Texts.Part} part
   * @param {CSSStyleDeclaration} style
   * @param {Texts.Place} place
   * @param {string} key
   * @param {string} words
   * @param {Text[]} nodes
   */
  add(element, part, style, place, key, words, nodes) {
    words = words.replace(/\s+/g, ' ').trim();
    if (!words || place.opacity === 0 || parseFloat(style.fontSize) * (element instanceof SVGElement ? FAR : 1) <= 1) return;
    const lines = nodes.length ? nodes.flatMap(lineRects).map(edgesOf) : [roomFor(element, part, style, place)];
    const { window, reach } = place.clips.flow;
    /** @type {Texts.Found} */
    const text = { element, part, nodes, style, place, key: key + part, words, lines, scale: 1, upright: true };
    if (lines.some(line => edgesMeet(line, window))) this.texts.push(text);
    else if (!place.disabled && lines.some(line => edgesMeet(line, reach)) && isLanguage(text)) this.away.push(text);
  }

  /** Drops the covers that span the viewport with nothing above them: those are the page's own tint, not a dialog's. */
  keepRealCovers() {
    const floatingText = this.texts.some(text => text.place.fixed);
    this.covers = this.covers.filter(cover => !cover.spans || this.dialogs.length || (cover.fixed && floatingText));
    this.veil = this.covers.find(cover => cover.spans && cover.fixed && liesOver(cover, [cover.edges]))?.element;
  }

  /** No scrolling frees what is under a box over the whole viewport, such as a loading screen. @param {Element} element */
  isVeiled(element) {
    return !!this.veil && !__vernier.encloses(this.veil, element);
  }

  /**
   * What CSS says of a text's looks, which tells without a picture whether they have changed.
   * @param {Texts.Found} text
   */
  looksOf({ element, words, style, place }) {
    const own = [words.slice(0, 40), words.length, style.webkitTextFillColor, style.fill, style.fontSize];
    return [...own, place.opacity, place.disabled, place.backdrop, this.isVeiled(element)].join();
  }

  /**
   * @param {Element} element
   * @param {Texts.Place} place
   */
  isBehindDialog(element, place) {
    this.modals ??= this.dialogs.filter(dialog => dialog.matches(':modal, [aria-modal=true]') || dialog.querySelector(':scope > [aria-modal=true]'));
    return (place.inert || this.modals.length > 0) && !this.modals.some(modal => __vernier.encloses(modal, element));
  }

  /**
   * A text as Go reads it.
   * @param {Texts.Found} text
   */
  describe(text) {
    const { element, style, place, nodes } = text;
    const projection = projectionOf(element, nodes[0], style, place);
    const { fill, outlined } = paintOf(element, style);
    const fontPx = parseFloat(style.fontSize);
    Object.assign(text, { scale: projection.scale, upright: projection.upright });
    const trim = inkTrimmer(text);
    const lines = nodes.length ? nodes.flatMap(node => lineRects(node).map(rect => trim(rect, node.data.slice(0, 200)))) : text.lines;
    const covers = this.covers.filter(cover => lines.some(line => edgesMeet(line, cover.edges)) && !__vernier.encloses(cover.element, element));
    const { window, bounds, reach, cutters } = place.clips.flow;
    // A page is often kept from scrolling while something covers it.
    const locked = !place.fixed && covers.some(cover => cover.spans);
    return {
      key: text.key, looks: this.looksOf(text), words: [...text.words.slice(0, 200)].slice(0, 100).join(''), lines, window, reach,
      covers: covers.map(cover => cover.edges), overlaid: covers.some(cover => liesOver(cover, lines)),
      veiled: this.isVeiled(element), pinned: place.pinned, looping: place.looping, awaitsFont: awaitsFont(text),
      bounds: bounds.map((edge, side) => locked && !cutters[side] ? EVERYWHERE[side] : edge),
      exact: nodes.length > 0, upright: projection.upright, squash: projection.squash,
      drawnPx: fontPx * projection.scale, nominalPx: fontPx * projection.nominal, bold: Number(style.fontWeight) >= 700,
      setting: this.withSettings ? settingOf(text, this.coats) : '', shadowed: style.textShadow !== 'none',
      opacity: place.opacity, outlined, color: place.recolored || outlined ? null : fill,
      unpainted: fill?.[3] === 0 && !outlined && !place.stencil,
      language: isLanguage(text) && !(projection.mirrored && place.unspoken),
      ignored: __vernier.isIgnored(element),
      disabled: place.disabled, unspoken: place.unspoken, animated: place.animated, behind: this.isBehindDialog(element, place),
    };
  }
}

/** @param {Texts.Found} text */
const awaitsFont = ({ style, words }) => document.fonts.status === 'loading' &&
  !document.fonts.check(`${style.fontStyle} ${style.fontWeight} 16px ${style.fontFamily}`, words);

/**
 * Whether a cover is above some of a text's lines, and not a backdrop under them.
 * @param {{element: Element, edges: Texts.Edges}} cover
 * @param {Texts.Edges[]} lines
 */
function liesOver({ element, edges }, lines) {
  return lines.filter(line => edgesMeet(line, edges)).some(line => {
    const [left, top, right, bottom] = sharedEdges(sharedEdges(line, edges), [0, 0, innerWidth, innerHeight]);
    return __vernier.encloses(element, __vernier.elementAt((left + right) / 2, (top + bottom) / 2));
  });
}

/** The elements that are in the viewport or near it, and those around them. */
function elementsInView() {
  const near = grownEdges([0, 0, innerWidth, innerHeight], NEAR_VIEW_PX);
  /** @type {Set<Element>} */
  const found = new Set();
  for (const element of __vernier.allElements()) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    if (right < near[0] || bottom < near[1] || left > near[2] || top > near[3]) continue;
    for (let at = /** @type {Element | null} */ (element); at && !found.has(at); at = __vernier.parentOf(at)) found.add(at);
  }
  return found;
}

/** The last search. @type {TextSearch | undefined} */
let lastSearch;

/**
 * @param {Element | null} canvas
 * @param {number} width of the canvas
 * @param {number} height
 * @param {boolean} withSettings
 * @param {'' | 'view' | 'hover'} scope see scope in scroll.go
 */
function findTexts(canvas, width, height, withSettings, scope) {
  forgetMetricsOfOldFonts();
  searches++;
  const showsViewport = !canvas && width === innerWidth && height === innerHeight;
  const narrow = showsViewport && (scope === 'view' || (scope === 'hover' && !__vernier.trialChangedElements()));
  const search = new TextSearch(canvas, withSettings, narrow ? elementsInView() : null);
  const [beside, above] = showsViewport ? [NEAR_VIEW_PX, NEAR_VIEW_PX] : [width, height];
  if (document.documentElement) search.visit(document.documentElement, viewportPlace(beside, above), '', !canvas);
  search.keepRealCovers();
  const away = search.away.map(text => ({ key: text.key, looks: search.looksOf(text), behind: search.isBehindDialog(text.element, text.place) }));
  [lastSearch, foundTexts] = [search, [...search.texts, ...search.away]];
  return {
    name: documentName, away, texts: search.texts.map(text => search.describe(text)),
    frames: search.frames.map(({ element, place }) => ({
      selector: __vernier.selectorOf(element), opacity: place.opacity, recolored: place.recolored, behind: search.isBehindDialog(element, place),
    })),
  };
}

/**
 * Answers a question about some of the texts that were found.
 * @template T
 * @param {(text: Texts.Found, ...args: any[]) => T} answer
 * @returns {(canvas: Element | null, asked: Record<string, number[]>, ...args: unknown[]) => {name: string, answers: T[]}}
 */
const aboutTexts = answer => (_, asked, ...args) => ({
  name: documentName, answers: (asked[documentName] ?? []).map(index => answer(foundTexts[index], ...args)),
});

const textQuestions = {
  selectors: aboutTexts(({ element, part }) => __vernier.selectorOf(element) + part),
  cutters: aboutTexts(({ place }) => place.clips.flow.cutters.map(cutter => cutter ? __vernier.selectorOf(cutter) : '')),
  boxes: aboutTexts((text, untouched) => {
    text.boxes = boxesOver(text, lastSearch?.boxes ?? [], untouched);
    return text.boxes.map(({ element, part, edges }) => ({ edges, selector: __vernier.selectorOf(element) + part }));
  }),
  characters: aboutTexts(text => ({ boxes: characterBoxes(text), twoColors: text.nodes.length > 0 && startsInAnotherColor(text.element) })),
};
