// Where a text's glyphs are, how large, and in what colour.

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
const textRange = document.createRange();

/** Made when first needed, as that takes several ms. @type {Intl.Segmenter | undefined} */
let graphemes;

/** @type {Map<string, TextMetrics>} */
const knownMetrics = new Map();

/** The fonts that had loaded when those were taken. @type {FontFace[]} */
let measuredFonts = [];

function forgetMetricsOfOldFonts() {
  const MOST_KEPT = 20_000;
  const loaded = [...document.fonts].filter(font => font.status === 'loaded');
  if (knownMetrics.size > MOST_KEPT || loaded.length !== measuredFonts.length || loaded.some((font, i) => font !== measuredFonts[i])) knownMetrics.clear();
  measuredFonts = loaded;
}

/** @type {(style: CSSStyleDeclaration) => string} */
const fontOf = style => `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;

/**
 * @param {string} font
 * @param {string} words
 */
function metricsOf(font, words) {
  let metrics = knownMetrics.get(font + words);
  if (!metrics) {
    pen.font = font;
    knownMetrics.set(font + words, metrics = pen.measureText(words));
  }
  return metrics;
}

/**
 * A function that trims the box that the DOM gives some of a text's words, which is as tall as the font, to their ink.
 * @param {Texts.Found} text
 * @returns {(rect: DOMRect, words: string) => Texts.Edges}
 */
function inkTrimmer({ style, upright }) {
  if (!upright) return edgesOf;
  const font = fontOf(style);
  const recased = style.textTransform !== 'none' || style.fontVariantCaps !== 'normal';
  return (rect, words) => {
    const metrics = metricsOf(font, style.textTransform === 'uppercase' ? words.toUpperCase() : recased ? words.toUpperCase() + words.toLowerCase() : words);
    const scale = rect.height / (metrics.fontBoundingBoxAscent + metrics.fontBoundingBoxDescent) || 0;
    const baseline = rect.top + metrics.fontBoundingBoxAscent * scale;
    return [rect.left, baseline - metrics.actualBoundingBoxAscent * scale, rect.right, baseline + metrics.actualBoundingBoxDescent * scale];
  };
}

/**
 * @param {Text} node
 * @param {number} from
 * @param {number} to
 */
function rectsOf(node, from, to) {
  textRange.setStart(node, from);
  textRange.setEnd(node, to);
  return [...textRange.getClientRects()].filter(rect => rect.width > 0 && rect.height > 0);
}

/** A line that ends in an ellipsis is given twice, whole and shortened. @param {Text} node */
function lineRects(node) {
  const rects = rectsOf(node, node.data.search(/\S/), node.data.trimEnd().length);
  /** @type {(a: DOMRect, b: DOMRect | undefined) => boolean} */
  const shortens = (a, b) => !!b && a.top === b.top && a.left >= b.left && a.right <= b.right;
  return rects.filter((rect, i) => !shortens(rect, rects[i - 1]));
}

/**
 * The box of each character but spaces.
 * @param {Texts.Found} text
 */
function characterBoxes(text) {
  const trim = inkTrimmer(text);
  const spacing = text.upright ? Math.max(0, parseFloat(text.style.letterSpacing) || 0) * text.scale : 0;
  return text.nodes.flatMap(node => {
    const characters = /^[\0-\u02ff]*$/.test(node.data) ? [...node.data].map((segment, index) => ({ segment, index }))
      : [...(graphemes ??= new Intl.Segmenter()).segment(node.data)];
    return characters.flatMap(({ segment, index }) => {
      const rect = /\S/.test(segment) && rectsOf(node, index, index + segment.length).at(-1);
      if (!rect) return [];
      const edges = trim(rect, segment);
      edges[2] -= Math.min(spacing, rect.width / 2);
      return [edges.map(px => Math.round(px * 16) / 16)];
    });
  });
}

/**
 * The DOM gives no box for a pseudo-element. This one holds it, with room to spare.
 * @param {Element} element
 * @param {Texts.Part} part
 * @param {CSSStyleDeclaration} style the pseudo-element's
 * @param {Texts.Place} place
 * @returns {Texts.Edges}
 */
function roomFor(element, part, style, place) {
  const em = parseFloat(style.fontSize);
  const own = edgesOf(element.getBoundingClientRect());
  if (part === '::marker') {
    const start = style.direction === 'rtl' ? own[2] : own[0] - 3 * em;
    return [start, own[1], start + 3 * em, Math.min(own[3], own[1] + 3 * em)];
  }
  if (!part || part === '::placeholder') return own;
  if (style.position === 'fixed') return EVERYWHERE;
  const [left, top, width, height] = [style.left, style.top, style.width, style.height].map(px => parseFloat(px) || 0);
  const moved = style.transform !== 'none' || style.translate !== 'none' || !!place.matrix;
  if (style.position !== 'absolute') return grownEdges(own, Math.max(Math.abs(left), Math.abs(top)) + (moved ? 2 * em : em / 4));
  const holds = getComputedStyle(element).position !== 'static' || getComputedStyle(element).transform !== 'none';
  const holder = holds || !(element instanceof HTMLElement) ? element : element.offsetParent ?? document.documentElement;
  const holderBox = holder === document.body && getComputedStyle(holder).position === 'static' ?
    new DOMRect(-scrollX, -scrollY) : holder.getBoundingClientRect();
  if (place.matrix && !(place.matrix.a === 1 && place.matrix.d === 1)) return grownEdges(edgesOf(holderBox), Math.max(width, height) + em);
  const [x, y] = [holderBox.x + holder.clientLeft + left + parseFloat(style.marginLeft), holderBox.y + holder.clientTop + top + parseFloat(style.marginTop)];
  const [right, bottom] = [x + width + 2 * parseFloat(style.paddingLeft), y + height + 2 * parseFloat(style.paddingTop)];
  return grownEdges([x, y, right, bottom], moved ? Math.max(right - x, bottom - y) + em : em / 2);
}

/**
 * How transforms, zoom and perspective draw a text.
 * @param {Element} element
 * @param {Text | undefined} node its first
 * @param {CSSStyleDeclaration} style
 * @param {Texts.Place} place
 */
function projectionOf(element, node, style, place) {
  const drawn = element instanceof SVGGraphicsElement ? element : element.closest('foreignObject');
  const screen = drawn instanceof SVGGraphicsElement ? drawn.getScreenCTM() : null;
  const { a, b, c, d } = screen ?? place.matrix ?? { a: 1, b: 0, c: 0, d: 1 };
  const zoom = screen ? 1 : element.currentCSSZoom;
  const [across, down, area] = [Math.hypot(a, b), Math.hypot(c, d), Math.abs(a * d - b * c)];
  let nearness = 1;
  const at = node?.data.search(/\S/) ?? 0;
  const first = place.perspective && node && rectsOf(node, at, at + 1)[0];
  if (first) {
    const metrics = metricsOf(fontOf(style), node.data[at]);
    const height = metrics.fontBoundingBoxAscent + metrics.fontBoundingBoxDescent;
    const [seen, flat] = Math.abs(d) >= Math.abs(c)
      ? [first.height, Math.abs(b) * metrics.width + Math.abs(d) * height] : [first.width, Math.abs(a) * metrics.width + Math.abs(c) * height];
    nearness = Math.min(8, seen / (flat * zoom)) || 1;
  }
  const scale = (area / across || 0) * zoom * nearness;
  return {
    scale,
    // Tilting a heading away does not make it body text.
    nominal: place.perspective ? Math.max(across, down) * zoom : scale,
    squash: area / Math.max(across, down) ** 2 || 0,
    mirrored: a * d - b * c < 0,
    upright: a > 0 && d > 0 && Math.abs(b) < 1e-3 && style.writingMode === 'horizontal-tb' && !element.closest('textPath, text[rotate]'),
  };
}

/**
 * Levels of red, green and blue, and an alpha to 1. null for a gradient or a pattern.
 * @param {string} color a computed one
 */
function channelsOf(color) {
  if (color.startsWith('rgb')) return [...(color.match(/[\d.]+/g) ?? []).map(Number), 1].slice(0, 4);
  if (color === 'none') return [0, 0, 0, 0];
  if (!CSS.supports('color', color)) return null;
  const alpha = /\/ ([\d.e-]+)\)$/.exec(color);
  pen.fillStyle = alpha ? `${color.slice(0, alpha.index)})` : color;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3), Number(alpha?.[1] ?? 1)];
}

/**
 * What a text is drawn with.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function paintOf(element, style) {
  const svg = element instanceof SVGElement;
  const fill = channelsOf(svg ? style.fill : style.webkitTextFillColor);
  if (fill && svg) fill[3] *= Number(style.fillOpacity);
  const outlined = parseFloat(svg ? style.strokeWidth : style.webkitTextStrokeWidth) > 0 &&
    channelsOf(svg ? style.stroke : style.webkitTextStrokeColor)?.[3] !== 0;
  return { fill, outlined };
}

/**
 * Whether ::first-line or ::first-letter gives part of a text another colour.
 * @param {Element} element
 */
function startsInAnotherColor(element) {
  let block = element;
  while (block.parentElement && getComputedStyle(block).display === 'inline') block = block.parentElement;
  const { color } = getComputedStyle(block);
  return ['::first-line', '::first-letter'].some(part => getComputedStyle(block, part).color !== color);
}
