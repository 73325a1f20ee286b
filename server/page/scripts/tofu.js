// Characters that no font has, which are drawn as empty boxes.

/** Unicode promises never to assign this one, so it is drawn as any missing character is. */
const NEVER_ASSIGNED = '\u{10FFFF}';

/** Every font has ASCII, and spaces, controls and joiners are not drawn. */
const MAY_BE_MISSING = /[^\0-\x7F\p{White_Space}\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

/** The characters drawn on canvases, by font. @type {Map<string, Set<string>>} */
const canvasCharacters = new Map();

/**
 * @param {Map<string, Set<string>>} byFont
 * @param {string} text
 * @param {() => string | undefined} fontOf gives a family list, or nothing if the text does not show
 */
function collectCharacters(byFont, text, fontOf) {
  const characters = text.match(MAY_BE_MISSING);
  const font = characters && fontOf();
  if (!font) return;
  const known = byFont.get(font) ?? new Set();
  byFont.set(font, known);
  for (const character of characters) known.add(character);
}

for (const method of settings.virtual ? ['fillText', 'strokeText'] : []) {
  wrapMethod(CanvasRenderingContext2D.prototype, method, (original, context, args) => {
    if (typeof args[0] === 'string') collectCharacters(canvasCharacters, args[0], () => context.canvas.isConnected && context.font.replace(/[\d.]+px/, '32px'));
    return Reflect.apply(original, context, args);
  });
}

/** @param {Element | null} canvas */
function shownCharacters(canvas) {
  const byFont = new Map(canvasCharacters);
  for (const element of allElements()) {
    if ((canvas && !encloses(canvas, element)) || !element.checkVisibility({ visibilityProperty: true })) continue;
    const own = [...element.childNodes].map(node => node instanceof Text ? node.data : '').join('');
    const typed = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.value || element.placeholder : '';
    for (const pseudo of [null, '::before', '::after']) {
      const style = getComputedStyle(element, pseudo);
      const text = !pseudo ? own + typed : style.display === 'none' ? '' : style.content;
      collectCharacters(byFont, text, () => `${style.fontStyle} ${style.fontWeight} 32px ${style.fontFamily}`);
    }
  }
  return byFont;
}

/**
 * The code points on the canvas that are drawn just as one that no font can have.
 * @param {Element | null} canvas
 */
function missingCodePoints(canvas) {
  const SIDE = 64;
  const shown = shownCharacters(canvas);
  const context = shown.size && new OffscreenCanvas(SIDE, SIDE).getContext('2d', { willReadFrequently: true });
  if (!context) return [];
  const metricsOf = (/** @type {string} */ character) => {
    const { width, actualBoundingBoxAscent, actualBoundingBoxDescent } = context.measureText(character);
    return [width, actualBoundingBoxAscent, actualBoundingBoxDescent].join();
  };
  const pictureOf = (/** @type {string} */ character) => {
    context.clearRect(0, 0, SIDE, SIDE);
    context.fillText(character, SIDE / 4, SIDE * 3 / 4);
    return context.getImageData(0, 0, SIDE, SIDE).data.join();
  };
  return [...shown].flatMap(([font, characters]) => {
    context.font = font;
    const metrics = metricsOf(NEVER_ASSIGNED);
    const alike = [...characters].filter(character => metricsOf(character) === metrics);
    const picture = alike.length && pictureOf(NEVER_ASSIGNED);
    return alike.filter(character => pictureOf(character) === picture).map(character => character.codePointAt(0));
  });
}
