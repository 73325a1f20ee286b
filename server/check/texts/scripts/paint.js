// Draws the texts that were found in other colours, with all else standing still, and puts everything back.

const TEXT_MARK = 'data-vernier-text';
const ALL_PARTS = '*, ::before, ::after, ::marker, ::placeholder, ::file-selector-button';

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

const paintSheet = new CSSStyleSheet();
const instantSheet = new CSSStyleSheet();

/** Whether the texts that are not marked are left as they are, which spares the page a restyling of every element. */
let paintsAlone = false;

/** @type {(Document | ShadowRoot)[]} */
let paintedRoots = [];

/** @type {Map<Element, string>} */
const textMarks = new Map();

/**
 * Each way in which some text is to be painted, by the word that marks it.
 * @type {Map<string, {part: string, svg: boolean, outlined: boolean, layer: number, widen: number}>}
 */
const brushes = new Map();

/**
 * @param {Element | null} _
 * @param {Record<string, [index: number, layer: number][]>} layers by document
 * @param {number} widenPx how much wider to draw every stroke of a glyph, in CSS px as drawn
 */
function markTexts(_, layers, widenPx) {
  /** @type {(element: Element, word: string) => unknown} */
  const mark = (element, word) => textMarks.set(element, `${textMarks.get(element) ?? ''} ${word}`);
  for (const [index, layer] of layers[documentName] ?? []) {
    const { element, part, style, scale, place, boxes = [] } = foundTexts[index];
    for (const box of boxes) mark(box.element, box.element.matches(PICTURES) ? 'picture' : `box${box.part}`);
    const svg = element instanceof SVGElement;
    const { outlined } = paintOf(element, style);
    const widen = outlined ? 0 : Number((widenPx / Math.max(scale, svg ? 0.01 : 0.25)).toPrecision(2));
    const word = [part, svg, outlined, layer, widen].join();
    // A marker cannot be given a fill, and takes its element's.
    brushes.set(word, { part: part === '::marker' ? '' : part, svg, outlined, layer, widen });
    mark(element, word);
    if (style.backgroundClip.includes('text')) mark(element, `stencil${part}`);
    else if (place.stencil) mark(place.stencil, 'stencil');
  }
  for (const [element, words] of textMarks) element.setAttribute(TEXT_MARK, words);
  const changing = paintsAlone ? ['', ' *'].flatMap(inner => ['', '::before', '::after'].map(part => `[${TEXT_MARK}]${inner}${part}`)) : ALL_PARTS;
  instantSheet.replaceSync(`@layer { ${changing} { transition-duration: 0s !important; transition-delay: 0s !important } }`);
  paintedRoots = __vernier.allRoots();
  for (const root of paintedRoots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, instantSheet, paintSheet];
}

/**
 * Draws the texts of one layer in a colour, and no others. The color property stays, and with it shadows, borders and icons.
 * @param {Element | null} _
 * @param {number} layer
 * @param {string} color
 * @param {boolean} uncovered whether the boxes that may lie over texts paint nothing
 */
function paintTexts(_, layer, color, uncovered) {
  /** @type {(selector: string, declarations: string[]) => string} */
  const rule = (selector, declarations) => `${selector} { ${declarations.map(one => `${one} !important`).join(';')} }`;
  const rules = paintsAlone ? [] : [
    rule(ALL_PARTS, ['-webkit-text-fill-color: transparent', '-webkit-text-stroke-color: transparent']),
    ...['', '::before', '::after'].map(part => rule(`[${TEXT_MARK}~="stencil${part}"]${part}`, ['background-image: none', 'background-color: transparent'])),
  ];
  if (uncovered) {
    const unpainted = ['background: none', 'border-color: transparent', 'box-shadow: none', 'backdrop-filter: none'];
    rules.push(...['', '::before', '::after'].map(part => rule(`[${TEXT_MARK}~="box${part}"]${part}`, unpainted)));
    rules.push(rule(`[${TEXT_MARK}~="picture"]`, ['visibility: hidden']));
  }
  for (const [word, { part, svg, outlined, widen, layer: own }] of [...brushes].sort(([, a], [, b]) => Number(a.layer === layer) - Number(b.layer === layer))) {
    const paint = own === layer ? color : 'transparent';
    const [fill, stroke, width] = svg ? ['fill', 'stroke', 'stroke-width'] :
      ['-webkit-text-fill-color', '-webkit-text-stroke-color', '-webkit-text-stroke-width'];
    const declarations = [`${fill}: ${paint}`, `${stroke}: ${widen || outlined ? paint : 'transparent'}`];
    if (widen) declarations.push(`${width}: ${widen}px`);
    if (svg) declarations.push('fill-opacity: 1', 'stroke-opacity: 1');
    rules.push(rule(`[${TEXT_MARK}~="${word}"]${part}`, declarations));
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
  paintsAlone = true;
  markTexts(null, layers, widenPx);
  paintTexts(null, 0, color, false);
}

function unpaintTexts() {
  paintsAlone = false;
  if (!paintedRoots.length) return;
  paintSheet.replaceSync('');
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
