// One document's elements, shadow roots included, and selectors that find them again.

/** Goes from a shadow host or a frame to what is inside it. */
const INTO = ' >>> ';

/** @type {WeakMap<Element, ShadowRoot>} */
const shadowRoots = new WeakMap();

/** What to do with each document or shadow root, once. @type {((root: Document | ShadowRoot) => void)[]} */
const rootWatchers = [];

/** @param {ShadowRoot} root */
function adoptShadowRoot(root) {
  if (shadowRoots.has(root.host)) return;
  shadowRoots.set(root.host, root);
  for (const watch of rootWatchers) watch(root);
}

wrapMethod(Element.prototype, 'attachShadow', (original, host, args) => {
  const root = Reflect.apply(original, host, args);
  adoptShadowRoot(root);
  return root;
});

/** The parser attaches the roots that markup declares, and calls nothing. Closed ones are found from outside the page. */
function adoptDeclaredRoots() {
  for (const root of allRoots()) if (root instanceof ShadowRoot) adoptShadowRoot(root);
}

overhear(document, 'readystatechange', adoptDeclaredRoots);
for (const parent of [Element.prototype, ShadowRoot.prototype]) {
  wrapMethod(parent, 'setHTMLUnsafe', (original, receiver, args) => {
    Reflect.apply(original, receiver, args);
    adoptDeclaredRoots();
  });
}

/** @param {Element} element */
const shadowOf = element => element.shadowRoot ?? shadowRoots.get(element);

/**
 * Every element below root, in document order.
 * @param {ParentNode} [root]
 * @returns {Generator<Element>}
 */
function* allElements(root = document) {
  for (const element of root.querySelectorAll('*')) {
    yield element;
    const shadow = shadowOf(element);
    if (shadow) yield* allElements(shadow);
  }
}

/**
 * root, and every shadow root below it.
 * @param {Document | ShadowRoot} [root]
 * @returns {(Document | ShadowRoot)[]}
 */
function allRoots(root = document) {
  const roots = [root];
  const elements = root.querySelectorAll('*');
  // Nearly every call into a page comes here, and an index is several times as quick as an iterator.
  for (let i = 0; i < elements.length; i++) {
    const shadow = shadowOf(elements[i]);
    if (shadow) roots.push(...allRoots(shadow));
  }
  return roots;
}

/**
 * The element that draws around this one.
 * @param {Element} element
 * @returns {Element | null}
 */
function parentOf(element) {
  return element.assignedSlot ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : element.parentElement);
}

/**
 * @param {Element} outer
 * @param {Element | null} inner
 */
function encloses(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return inner === outer;
}

/** @param {Element} element */
function isShown(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/**
 * The first match that is shown, else the first.
 * @param {string} selector
 * @param {Element} [host] look only in its shadow root
 * @returns {Element | null}
 */
function findElement(selector, host) {
  const top = host ? shadowOf(host) : document;
  if (!top) return null;
  let matches = [...top.querySelectorAll(selector)];
  if (!matches.length) matches = allRoots(top).flatMap(root => [...root.querySelectorAll(selector)]);
  return matches.find(isShown) ?? matches[0] ?? null;
}

/**
 * A short selector that finds this element, and only it, in its document.
 * @param {Element} element
 * @returns {string}
 */
function selectorOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  let path = '';
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    path = path ? `${nameAmongSiblings(at)} > ${path}` : nameAmongSiblings(at);
    if (root.querySelectorAll(path).length === 1) break;
    if (!at.parentElement && root instanceof ShadowRoot) path = `:host > ${path}`;
  }
  return root instanceof ShadowRoot ? selectorOf(root.host) + INTO + path : path;
}

/** @param {Element} element */
function nameAmongSiblings(element) {
  const id = element.getAttribute('id');
  const classes = [...element.classList].slice(0, 2).map(name => `.${CSS.escape(name)}`).join('');
  const name = id ? `#${CSS.escape(id)}` : CSS.escape(element.localName) + classes;
  const siblings = [...element.parentNode?.children ?? []];
  return siblings.some(other => other !== element && other.matches(name)) ? `${name}:nth-child(${siblings.indexOf(element) + 1})` : name;
}

/**
 * What a pointer at x, y would land on.
 * @param {number} x
 * @param {number} y
 */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

/**
 * @param {Element} element
 * @returns {Box} in this frame's viewport
 */
function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}
