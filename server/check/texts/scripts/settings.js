// What is painted around a text, as far as CSS says. While that and the text's own looks stay the same, so does its picture.

/** Those whose pixels can change with no sign in the document. */
const LIVE_PICTURES = 'canvas, video, iframe, embed, object';

let searches = 0;

/**
 * What an element, or one of its pseudo-elements, paints or does to what others paint.
 * @param {Element} element
 * @param {Texts.Part} part
 * @param {CSSStyleDeclaration} style
 * @param {Texts.Place} place
 * @returns {Texts.Coat[]} one or none
 */
function coatOf(element, part, style, place) {
  const { boxShadow, filter, backdropFilter } = style;
  const effects = boxShadow + filter + backdropFilter;
  const isPicture = !part && element.matches(PICTURES);
  if (!part && !isPicture && !hasBackground(style) && effects === 'nonenonenone') return [];
  const { backgroundColor, backgroundImage } = style;
  /** @type {unknown[]} */
  const looks = [backgroundColor, effects, place.opacity, style.mixBlendMode, style.zIndex, style.clipPath];
  if (backgroundImage !== 'none') looks.push(backgroundImage.length, backgroundImage.slice(-200), style.backgroundPosition, style.backgroundSize);
  if (part) looks.push(style.inset, style.width, style.height, style.transform, style.translate, style.scale, style.border); // the DOM gives it no box
  if (isPicture) looks.push(element.matches(LIVE_PICTURES) ? searches : element instanceof HTMLImageElement ? element.currentSrc.slice(-200) : style.fill);
  const opaque = !part && backgroundColor.startsWith('rgb(') && place.opacity === 1;
  const framed = isPicture || backgroundImage !== 'none';
  return [{ element, edges: edgesOf(element.getBoundingClientRect()), looks: looks.join(), pinned: place.pinned, opaque, framed }];
}

/**
 * The coats that meet a text, each placed from the text's corner. It does not change as the page scrolls, unless what shows behind the text does.
 * @param {Texts.Found} text
 * @param {Texts.Coat[]} coats
 */
function settingOf({ element, lines, place, style }, coats) {
  const hull = lines.reduce((a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])]);
  const met = coats.filter(coat => edgesMeet(coat.edges, hull));
  const floatsClear = place.pinned && !met.some(coat => coat.pinned && coat.opaque && __vernier.encloses(coat.element, element));
  const parts = met.flatMap(({ edges, looks, pinned, framed }) => {
    if (pinned !== place.pinned && !floatsClear) return areaOf(edges) >= innerWidth * innerHeight ? looks : [];
    return looks + (framed ? edges : sharedEdges(edges, hull)).map((px, side) => Math.round(px - hull[side % 2]));
  });
  return [style.textShadow, style.webkitTextStroke, style.fontWeight, ...parts].join(';');
}
