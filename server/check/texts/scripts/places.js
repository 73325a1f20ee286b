// What the boxes around an element do to its text: clip it, turn it, fade it.

const FAR = 1e7;

/** @type {Texts.Edges} */
const EVERYWHERE = [-FAR, -FAR, FAR, FAR];

/** @type {(rect: DOMRect) => Texts.Edges} */
const edgesOf = rect => [rect.left, rect.top, rect.right, rect.bottom];

/** @type {(a: Texts.Edges, b: Texts.Edges) => Texts.Edges} */
const sharedEdges = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];

/** @type {(edges: Texts.Edges, by: number) => Texts.Edges} */
const grownEdges = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];

/** Over a pixel both ways, which is more than text for screen readers is given. @type {(a: Texts.Edges, b: Texts.Edges) => boolean} */
const edgesMeet = (a, b) => Math.min(a[2], b[2]) - Math.max(a[0], b[0]) > 1.01 && Math.min(a[3], b[3]) - Math.max(a[1], b[1]) > 1.01;

/** The element whose overflow is the viewport's. */
function viewportOwner() {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === 'visible' ? document.body ?? root : root;
}

/**
 * @param {number} width how far the canvas can reach past the outermost viewport, sideways
 * @param {number} height and up or down
 * @returns {Texts.Place}
 */
function viewportPlace(width, height) {
  const style = getComputedStyle(viewportOwner());
  const [x, y] = [style.overflowX, style.overflowY].map(overflow => overflow !== 'hidden' && overflow !== 'clip');
  const backwards = style.direction === 'rtl' || style.writingMode.endsWith('rl');
  /** @type {Texts.Edges} */
  const viewport = [0, 0, innerWidth, innerHeight];
  const cutters = [null, null, null, null];
  /** @type {Texts.Edges} */
  const bounds = [x ? (backwards ? -FAR : -scrollX) : 0, y ? -scrollY : 0, x ? FAR : innerWidth, y ? FAR : innerHeight];
  /** @type {Texts.Clip} */
  const flow = { window: self === top ? [-width, -height, innerWidth + width, innerHeight + height] : viewport, bounds, reach: bounds, cutters };
  return {
    clips: { flow, absolute: flow, fixed: { window: viewport, bounds: viewport, reach: viewport, cutters } },
    matrix: null, perspective: false, opacity: 1, recolored: false, stencil: null, backdrop: '',
    disabled: false, inert: false, unspoken: false, animated: false, looping: false, fixed: false, pinned: false,
  };
}

/**
 * The turning and scaling that a style asks for.
 * @param {CSSStyleDeclaration} style
 */
function ownMatrix({ transform, rotate, scale }) {
  const functions = [];
  if (rotate !== 'none') {
    const parts = rotate.split(' ');
    functions.push(parts.length === 4 ? `rotate3d(${parts})` : `rotate${parts.length === 2 ? parts[0] : ''}(${parts.at(-1)})`);
  }
  if (scale !== 'none') {
    const [x, y = x, z = 1] = scale.split(' ');
    functions.push(`scale3d(${x}, ${y}, ${z})`);
  }
  if (transform.startsWith('matrix')) functions.push(transform);
  return functions.length ? new DOMMatrix(functions.join(' ')) : null;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Texts.Clip} outer
 * @returns {Texts.Clip} for what is inside the element
 */
function clipWithin(element, style, outer) {
  const painted = /paint|strict|content/.test(style.contain);
  if (style.overflow === 'visible' && !painted) return outer;
  const boxless = element instanceof SVGElement ? !element.matches('svg:not(svg svg), foreignObject') : /^(inline|contents|table-row.*)$/.test(style.display);
  if (boxless || element === document.documentElement || element === viewportOwner()) return outer;

  const outside = edgesOf(element.getBoundingClientRect());
  const zoom = element instanceof HTMLElement ? Math.min(1, (outside[2] - outside[0]) / element.offsetWidth || 0) : 1;
  const margin = style.overflow === 'clip' ? parseFloat(style.overflowClipMargin) || 0 : 0;
  const borders = [style.borderLeftWidth, style.borderTopWidth, style.borderRightWidth, style.borderBottomWidth];
  const faded = style.maskImage !== 'none';
  const announced = [faded || (style.textOverflow !== 'clip' && !/flex|grid/.test(style.display)), faded || style.webkitLineClamp !== 'none'];
  /** @type {Texts.Clip} */
  const clip = { window: [...outer.window], bounds: [...outer.bounds], reach: [...outer.reach], cutters: [...outer.cutters] };
  const inReach = edgesMeet(outside, outer.reach);
  for (let side = 0; side < 4; side++) {
    const overflow = side % 2 ? style.overflowY : style.overflowX;
    if (overflow === 'visible' && !painted) continue;
    const inward = side < 2 ? 1 : -1;
    const edge = outside[side] + inward * (parseFloat(borders[side]) * zoom - margin);
    const scrolls = overflow === 'auto' || overflow === 'scroll';
    if (inward * (edge - clip.window[side]) > 0) clip.window[side] = edge;
    const hasMore = side % 2 ? element.scrollHeight > element.clientHeight : element.scrollWidth > element.clientWidth;
    if (scrolls && hasMore && inReach) clip.reach[side] = EVERYWHERE[side];
    else if (inward * (edge - clip.reach[side]) > 0) clip.reach[side] = edge;
    if (scrolls || announced[side % 2]) clip.bounds[side] = EVERYWHERE[side];
    else if (inward * (edge - clip.bounds[side]) > 0) [clip.bounds[side], clip.cutters[side]] = [edge, element];
  }
  return clip;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style the element's, or its pseudo-element's
 * @param {Texts.Place} outer
 * @param {boolean} pseudo
 * @returns {Texts.Place}
 */
function placeWithin(element, style, outer, pseudo) {
  const { position, filter, display } = style;
  const own = display === 'inline' || display === 'contents' ? null : ownMatrix(style);
  let matrix = own ? outer.matrix?.multiply(own) ?? own : outer.matrix;
  if (matrix && !matrix.is2D && style.transformStyle !== 'preserve-3d' && display !== 'contents') {
    matrix = new DOMMatrix([matrix.a, matrix.b, matrix.c, matrix.d, 0, 0]);
  }
  const hasPerspective = style.perspective !== 'none';
  const holdsFixed = !!own || hasPerspective || filter !== 'none' ||
    style.translate !== 'none' || style.contain !== 'none' || style.willChange.includes('transform');
  const around = position === 'fixed' || position === 'absolute' ? outer.clips[position] : outer.clips.flow;
  const flow = pseudo ? around : clipWithin(element, style, around);
  const stencil = style.backgroundClip.includes('text') ? element : outer.stencil;
  return {
    ...outer, matrix, stencil,
    clips: { flow, absolute: holdsFixed || position !== 'static' ? flow : outer.clips.absolute, fixed: holdsFixed ? flow : outer.clips.fixed },
    perspective: outer.perspective || hasPerspective || (!!own && !own.is2D),
    opacity: outer.opacity * (display === 'contents' ? 1 : Number(style.opacity)),
    recolored: outer.recolored || !!stencil || style.mixBlendMode !== 'normal' ||
      /(url|brightness|contrast|grayscale|hue-rotate|saturate|sepia)\(/.test(filter),
    disabled: outer.disabled || element.matches(':disabled') || element.getAttribute('aria-disabled') === 'true' ||
      (style.pointerEvents === 'none' && element.matches('.disabled:is(a, button, [role=button])')),
    inert: outer.inert || element.hasAttribute('inert'),
    unspoken: outer.unspoken || element.getAttribute('aria-hidden') === 'true',
    fixed: outer.fixed || position === 'fixed',
    pinned: outer.pinned || position === 'fixed' || position === 'sticky',
    backdrop: backdropWithin(style, outer.backdrop),
  };
}

/** @param {Pick<CSSStyleDeclaration, 'backgroundColor' | 'backgroundImage'>} style */
const hasBackground = style => style.backgroundColor !== 'rgba(0, 0, 0, 0)' || style.backgroundImage !== 'none';

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} outer
 */
function backdropWithin(style, outer) {
  const { backgroundColor, backgroundImage } = style;
  if (!hasBackground({ backgroundColor, backgroundImage })) return outer;
  return (backgroundColor.startsWith('rgb(') ? '' : outer) + backgroundColor + backgroundImage.slice(-80);
}
