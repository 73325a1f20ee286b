// Draws the texts that were found in other colours, with all else standing still, and puts everything back.

const TEXT_MARK = 'data-vernier-text';
const ALL_PARTS = '*, ::before, ::after, ::marker, ::placeholder, ::file-selector-button';
const BOX_PARTS = ['', '::before', '::after'];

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

const INSTANT = ['transition-duration: 0s', 'transition-delay: 0s'];

/** @type {(selector: string, declarations: string[]) => string} */
const overriding = (selector, declarations) => `${selector} { ${declarations.map(one => `${one} !important`).join(';')} }`;

const paintSheet = new CSSStyleSheet();
const instantSheet = new CSSStyleSheet();
instantSheet.replaceSync(`@layer { ${overriding(ALL_PARTS, INSTANT)} }`);

/** Its rules match only what is marked, and it stays in the page: any change of sheets restyles every element. */
const aloneSheet = new CSSStyleSheet();

/** The rules of aloneSheet, by the word that they look for. @type {Map<string, string>} */
const aloneRules = new Map();

/** @type {(Document | ShadowRoot)[]} */
let paintedRoots = [];

/** @type {Map<Element, string>} */
const textMarks = new Map();

/** @typedef {{part: string, svg: boolean, outlined: boolean, layer: number, widen: number}} Brush */

/** Each way in which some text is to be painted, by the word that marks it. @type {Map<string, Brush>} */
const brushes = new Map();

/**
 * @param {Record<string, [index: number, layer: number][]>} layers by document
 * @param {number} widenPx how much wider to draw every stroke of a glyph, in CSS px as drawn
 * @param {string} suffix of every brush's word
 */
function markElements(layers, widenPx, suffix) {
  /** @type {(element: Element, word: string) => unknown} */
  const mark = (element, word) => textMarks.set(element, `${textMarks.get(element) ?? ''} ${word}`);
  for (const [index, layer] of layers[documentName] ?? []) {
    const { element, part, style, scale, place, boxes = [] } = foundTexts[index];
    for (const box of boxes) mark(box.element, box.element.matches(PICTURES) ? 'picture' : `box${box.part}`);
    const svg = element instanceof SVGElement;
    const { outlined } = paintOf(element, style);
    const widen = outlined ? 0 : Number((widenPx / Math.max(scale, svg ? 0.01 : 0.25)).toPrecision(2));
    const word = [part, svg, outlined, layer, widen, suffix].join();
    // A marker cannot be given a fill, and takes its element's.
    brushes.set(word, { part: part === '::marker' ? '' : part, svg, outlined, layer, widen });
    mark(element, word);
    if (style.backgroundClip.includes('text')) mark(element, `stencil${part}`);
    else if (place.stencil) mark(place.stencil, 'stencil');
  }
  for (const [element, words] of textMarks) element.setAttribute(TEXT_MARK, words);
}

/**
 * Makes ready for paintTexts.
 * @param {Element | null} _
 * @param {Record<string, [index: number, layer: number][]>} layers
 * @param {number} widenPx
 */
function markTexts(_, layers, widenPx) {
  markElements(layers, widenPx, '');
  paintedRoots = __vernier.allRoots();
  for (const root of paintedRoots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, instantSheet, paintSheet];
}

/**
 * The color property stays, and with it shadows, borders and icons.
 * @param {string} word
 * @param {Brush} brush
 * @param {string} paint
 */
function brushRule(word, { part, svg, outlined, widen }, paint) {
  const [fill, stroke, width] = svg ? ['fill', 'stroke', 'stroke-width'] :
    ['-webkit-text-fill-color', '-webkit-text-stroke-color', '-webkit-text-stroke-width'];
  const declarations = [`${fill}: ${paint}`, `${stroke}: ${widen || outlined ? paint : 'transparent'}`];
  if (widen) declarations.push(`${width}: ${widen}px`);
  if (svg) declarations.push('fill-opacity: 1', 'stroke-opacity: 1');
  return overriding(`[${TEXT_MARK}~="${word}"]${part}`, declarations);
}

/**
 * Draws the texts of one layer in a colour, and no others.
 * @param {Element | null} _
 * @param {number} layer
 * @param {string} color
 * @param {boolean} uncovered whether the boxes that may lie over texts paint nothing
 */
function paintTexts(_, layer, color, uncovered) {
  /** @type {(word: string, declarations: string[]) => string[]} */
  const forParts = (word, declarations) => BOX_PARTS.map(part => overriding(`[${TEXT_MARK}~="${word}${part}"]${part}`, declarations));
  const rules = [
    overriding(ALL_PARTS, ['-webkit-text-fill-color: transparent', '-webkit-text-stroke-color: transparent']),
    ...forParts('stencil', ['background-image: none', 'background-color: transparent']),
  ];
  if (uncovered) {
    rules.push(...forParts('box', ['background: none', 'border-color: transparent', 'box-shadow: none', 'backdrop-filter: none']));
    rules.push(overriding(`[${TEXT_MARK}~="picture"]`, ['visibility: hidden']));
  }
  for (const [word, brush] of [...brushes].sort(([, a], [, b]) => Number(a.layer === layer) - Number(b.layer === layer))) {
    rules.push(brushRule(word, brush, brush.layer === layer ? color : 'transparent'));
  }
  paintSheet.replaceSync(`@layer { ${rules.join('\n')} }`);
}

/**
 * Draws some texts in a colour, and leaves the others be.
 * @param {Element | null} _
 * @param {Record<string, [index: number, layer: number][]>} layers by document, all of them 0
 * @param {number} widenPx
 * @param {string} color
 */
function paintAlone(_, layers, widenPx, color) {
  markElements(layers, widenPx, color);
  const known = aloneRules.size;
  for (const [word, brush] of brushes) aloneRules.set(word, brushRule(word, brush, color));
  if (aloneRules.size > known) {
    const marked = ['', ' *'].flatMap(inner => BOX_PARTS.map(part => `[${TEXT_MARK}]${inner}${part}`));
    aloneSheet.replaceSync(`@layer { ${overriding(marked.join(), INSTANT)} ${[...aloneRules.values()].join('\n')} }`);
  }
  for (const root of __vernier.allRoots()) __vernier.useSheet(root, aloneSheet, true);
}

function unpaintTexts() {
  if (!paintedRoots.length && !textMarks.size) return;
  if (paintedRoots.length) paintSheet.replaceSync('');
  for (const element of textMarks.keys()) element.setAttribute(TEXT_MARK, '');
  document.documentElement.getBoundingClientRect(); // the colours go back while no transition can start, which the marks see to
  for (const element of textMarks.keys()) element.removeAttribute(TEXT_MARK);
  for (const root of paintedRoots.splice(0)) root.adoptedStyleSheets = root.adoptedStyleSheets.filter(sheet => sheet !== paintSheet && sheet !== instantSheet);
  textMarks.clear();
  brushes.clear();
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
