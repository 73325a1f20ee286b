// Whether a document can tell that it was resized from being loaded at its new size. It cannot if only lengths in its
// styles depend on the size: those are worked out again, whereas a script or a rule may have decided something once.

/** What tells a script about the layout, or scrolls by it. */
const LAYOUT_MEMBERS = {
  self: /^((inner|outer)(Width|Height)|screen|visualViewport|viewport|getComputedStyle|scroll.*|page[XY]Offset|open|find|getSelection|onresize)$/,
  Document: /FromPoint$|^(getSelection|execCommand)$/,
  ShadowRoot: /FromPoint$|^getSelection$/,
  Element: /^(client|scroll)|Rects?$|^(computedStyleMap|checkVisibility|getBoxQuads)$/,
  HTMLElement: /^offset|^(focus|innerText|outerText)$/,
  HTMLBodyElement: /^onresize$/,
  HTMLImageElement: /^(width|height|x|y|srcset|sizes)$/,
  HTMLCanvasElement: /^(getContext|transferControlToOffscreen)$/, // a font's size may be in viewport units
  Range: /Rects?$/,
  Animation: /^commitStyles$/,
  KeyframeEffect: /^getKeyframes$/,
  SVGGraphicsElement: /^get/,
  SVGGeometryElement: /^(get|is)/,
  SVGTextContentElement: /^get/,
  SVGSVGElement: /Intersection|Enclosure/,
  SVGLength: /^(value|convertToSpecifiedUnits)$/,
};

const SIZE_QUERY = /width|height|orientation|aspect-ratio/i;
const DECIDES_BY_SIZE = 'iframe, frame, object, embed, video, [srcset], [imagesrcset], [loading=lazy], [autofocus], :target, [onresize]';
const REMEMBERS_SIZE = /@container|content-visibility|contain-intrinsic|scroll-snap|scroll-initial|position-try/;

let askedAboutLayout = false;

/** Whether the service is calling the toolkit, whose own questions do not count. */
let inOwnCall = false;

function watchLayoutQuestions() {
  const asked = () => { askedAboutLayout ||= !inOwnCall; };
  for (const [name, members] of Object.entries(LAYOUT_MEMBERS)) {
    const owner = name === 'self' ? self : realm[name].prototype;
    for (const member of Object.getOwnPropertyNames(owner).filter(member => members.test(member))) {
      if (!Object.getOwnPropertyDescriptor(owner, member)?.get) watchMethod(owner, member, asked);
      else wrapAccessor(owner, member, native => ({ get: at => (asked(), native.get(at)), set: (at, value) => (asked(), native.set(at, value)) }));
    }
  }
  watchMethod(self, 'matchMedia', ([query]) => SIZE_QUERY.test(String(query)) && asked());
}

/** @param {Record<string, Function>} functions those that the service calls */
function markOwnCalls(functions) {
  for (const name of Object.keys(functions)) {
    wrapMethod(functions, name, (original, receiver, args) => {
      inOwnCall = true;
      try {
        return Reflect.apply(original, receiver, args);
      } finally {
        inOwnCall = false;
      }
    });
  }
}

/** @param {string} css a rule, or an element's own style */
const stylesDecideBySize = css => REMEMBERS_SIZE.test(css) || (css.match(/@(media|import)[^{;]*/g) ?? []).some(query => SIZE_QUERY.test(query));

/** Whether the document, from its load until now, would be the same if it had been loaded at any other size and then resized. */
function ignoresSize() {
  if (!settings.watchesSize || askedAboutLayout || watchesFrames || typesHeard.has('resize')) return false;
  const roots = allRoots();
  /** @type {(attribute: string, matches: (value: string) => boolean) => boolean} */
  const anyHas = (attribute, matches) =>
    roots.some(root => [...root.querySelectorAll(`[${attribute}]`)].some(one => matches(one.getAttribute(attribute) ?? '')));
  return !roots.some(root => root.querySelector(DECIDES_BY_SIZE)) && !anyHas('media', query => SIZE_QUERY.test(query)) &&
    !anyHas('style', stylesDecideBySize) && !stylesMention({ test: stylesDecideBySize }, roots) &&
    roots.every(root => root.getAnimations().every(animation => animation.timeline instanceof DocumentTimeline));
}
