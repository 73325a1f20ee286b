// Draws the texts that were found in other colours, with all else standing still, and puts everything back.

const TEXT_MARK = 'data-vernier-text';
const BOX_PARTS = ['', '::before', '::after'];
const ALL_PARTS = [...BOX_PARTS, '::marker', '::placeholder', '::file-selector-button'];

/** The elements with an animation or a transition that will end. @type {Set<Element | null>} */
const passingTargets = new Set();

/** The elements with an endless animation. @type {Set<Element | null>} */
const loopingTargets = new Set();

/** @type {{animation: Animation, rate: number, start: CSSNumberish}[]} */
const heldAnimations = [];

/**
 * Each picture of one moment is stamped a little later than the last, which would shift what moves between them.
 * @param {Element | null} canvas
 * @param {number} spareMs one-shot motion with no more than this to go counts as over
 * @returns {boolean} whether one-shot motion is under way
 */
function holdStill(canvas, spareMs) {
  passingTargets.clear();
  loopingTargets.clear();
  for (const animation of __vernier.allRoots().flatMap(root => root.getAnimations())) {
    const { effect, playbackRate: rate, startTime: start } = animation;
    if (animation.playState !== 'running' || !rate || !(animation.timeline instanceof DocumentTimeline) || !(effect instanceof KeyframeEffect)) continue;
    const now = Number(animation.currentTime);
    const leftMs = rate > 0 ? (Number(effect.getComputedTiming().endTime) - now) / rate : now / -rate;
    const near = !canvas || !effect.target || __vernier.encloses(canvas, effect.target) || __vernier.encloses(effect.target, canvas);
    if (near && leftMs > spareMs && leftMs < Infinity) passingTargets.add(effect.target);
    if (leftMs === Infinity) loopingTargets.add(effect.target);
    if (start === null || leftMs <= 0) continue;
    heldAnimations.push({ animation, rate, start });
    animation.playbackRate = 0;
  }
  return passingTargets.size > 0;
}

/** @type {(selectors: string[], declarations: string[]) => string} */
const overriding = (selectors, declarations) => `${selectors} { ${declarations.map(one => `${one} !important`).join(';')} }`;

/** @type {(mark: string, parts: string[]) => string[]} */
const allWithin = (mark, parts) => [mark, `${mark} *`].flatMap(element => parts.map(part => element + part));

/** @param {string} word */
const partsMarked = word => BOX_PARTS.map(part => `[${TEXT_MARK}~="${word}${part}"]${part}`);

const PAINT_RULES = [
  overriding([...allWithin(`[${TEXT_MARK}]`, ALL_PARTS), `:host-context([${TEXT_MARK}]) *`, `[${TEXT_MARK}]::slotted(*)`],
    ['transition-duration: 0s', 'transition-delay: 0s']),
  overriding(allWithin(`[${TEXT_MARK}~="apart"]`, ALL_PARTS), ['-webkit-text-fill-color: transparent', '-webkit-text-stroke-color: transparent']),
  overriding(partsMarked('stencil'), ['background-image: none', 'background-color: transparent']),
  overriding(partsMarked('box'), ['background: none', 'border-color: transparent', 'box-shadow: none', 'backdrop-filter: none']),
  overriding([`[${TEXT_MARK}~="picture"]`], ['visibility: hidden']),
];

/** Its rules match only what is marked, and it stays in the page: any change of sheets restyles every element. */
const paintSheet = new CSSStyleSheet();

/** The rule of each way in which some text has been painted, by the word that marks it. @type {Map<string, string>} */
const brushes = new Map();

/** @type {Set<Element>} */
const markedElements = new Set();

/**
 * The word that has a text drawn in a colour. The color property stays, and with it shadows, borders and icons.
 * @param {Texts.Found} text
 * @param {number} widenPx how much wider to draw every stroke of a glyph, in CSS px as drawn
 * @param {string} paint
 */
function brushFor({ element, part, style, scale }, widenPx, paint) {
  const svg = element instanceof SVGElement;
  const { outlined } = paintOf(element, style);
  const widen = outlined ? 0 : Number((widenPx / Math.max(scale, svg ? 0.01 : 0.25)).toPrecision(2));
  const word = [part, svg, outlined, widen, paint].join();
  if (brushes.has(word)) return word;
  const [fill, stroke, width] = svg ? ['fill', 'stroke', 'stroke-width'] :
    ['-webkit-text-fill-color', '-webkit-text-stroke-color', '-webkit-text-stroke-width'];
  const declarations = [`${fill}: ${paint}`, `${stroke}: ${widen || outlined ? paint : 'transparent'}`];
  if (widen) declarations.push(`${width}: ${widen}px`);
  if (svg) declarations.push('fill-opacity: 1', 'stroke-opacity: 1');
  // A marker cannot be given a fill, and takes its element's.
  brushes.set(word, overriding([`[${TEXT_MARK}~="${word}"]${part === '::marker' ? '' : part}`], declarations));
  return word;
}

/** How many of the brushes paintSheet has. */
let brushesWritten = -1;

/** @param {[Element, string][]} words */
function setMarks(words) {
  if (brushesWritten < brushes.size) {
    // An element and its marker share a fill, and the one that is drawn must win.
    const rules = [...brushes].sort(([a], [b]) => Number(b.endsWith('transparent')) - Number(a.endsWith('transparent'))).map(([, rule]) => rule);
    paintSheet.replaceSync(`@layer { ${[...PAINT_RULES, ...rules].join('\n')} }`);
    brushesWritten = brushes.size;
  }
  for (const root of __vernier.allRoots()) __vernier.useSheet(root, paintSheet, true);
  for (const [element, own] of Map.groupBy(words, ([element]) => element)) {
    element.setAttribute(TEXT_MARK, own.map(([, word]) => word).join(' '));
    markedElements.add(element);
  }
}

/** What markTexts has made ready. @type {{text: Texts.Found, layer: number, words: Record<string, string>, stencil: [Element, string][]}[]} */
let layeredTexts = [];

/**
 * Makes ready for paintTexts, while the texts still have their own styles.
 * @param {Element | null} _
 * @param {Record<string, [index: number, layer: number][]>} layers by document
 * @param {number} widenPx
 */
function markTexts(_, layers, widenPx) {
  layeredTexts = (layers[documentName] ?? []).map(([index, layer]) => {
    const text = foundTexts[index];
    const { element, part, style, place } = text;
    const words = Object.fromEntries(['transparent', 'black', 'white'].map(paint => [paint, brushFor(text, widenPx, paint)]));
    if (style.backgroundClip.includes('text')) return { text, layer, words, stencil: [[element, `stencil${part}`]] };
    return { text, layer, words, stencil: place.stencil ? [[place.stencil, 'stencil']] : [] };
  });
}

/**
 * Draws the marked texts of one layer in a colour, and none of the others.
 * @param {Element | null} _
 * @param {number} shown the layer
 * @param {'transparent' | 'black' | 'white'} color
 * @param {boolean} uncovered whether the boxes that may lie over texts paint nothing
 */
function paintTexts(_, shown, color, uncovered) {
  /** @type {[Element, string][]} */
  const marks = [];
  for (const { text: { element, boxes = [] }, layer, words, stencil } of layeredTexts) {
    marks.push([element, `apart ${words[layer === shown ? color : 'transparent']}`], ...stencil);
    if (uncovered) for (const box of boxes) marks.push([box.element, box.element.matches(PICTURES) ? 'picture' : `box${box.part}`]);
  }
  setMarks(marks);
}

/**
 * Draws some texts in a colour, and leaves the others be.
 * @param {Element | null} _
 * @param {Record<string, number[]>} indexes by document
 * @param {number} widenPx
 * @param {string} color
 */
function paintAlone(_, indexes, widenPx, color) {
  setMarks((indexes[documentName] ?? []).map(index => [foundTexts[index].element, brushFor(foundTexts[index], widenPx, color)]));
}

function unpaintTexts() {
  if (!markedElements.size) return;
  for (const element of markedElements) element.setAttribute(TEXT_MARK, '');
  document.documentElement.getBoundingClientRect(); // the colours go back while no transition can start, which the marks see to
  for (const element of markedElements) element.removeAttribute(TEXT_MARK);
  markedElements.clear();
}

function letGo() {
  unpaintTexts();
  for (const { animation, rate, start } of heldAnimations.splice(0)) {
    if (animation.playState !== 'running') continue;
    animation.playbackRate = rate;
    animation.startTime = start;
  }
}

const textTools = { holdStill, letGo, findTexts, markTexts, paintTexts, paintAlone, unpaintTexts, ...textQuestions };
