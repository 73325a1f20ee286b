// Taking a document back to how it was before a trial, and telling whether that worked.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/**
 * @typedef {object} Rest
 * @property {string} shows
 * @property {string} address
 * @property {Element | null} focused
 * @property {Map<Element, [number, number]>} scrolled
 * @property {Map<Field, {value: string, checked: boolean}>} fields
 */

/** @type {Rest | undefined} */
let rest;

/** Whether more has happened since the document was last at rest than that the pointer moved. */
let disturbed = false;

/** The last switch to be clicked, and how it stood before. @type {{element: HTMLElement, position: string} | undefined} */
let toggled;

const SWITCH_ATTRIBUTES = ['aria-expanded', 'aria-pressed', 'aria-checked'];

/** @param {Element} element */
const positionOf = element => [element.matches('[open] > summary'), ...SWITCH_ATTRIBUTES.map(name => element.getAttribute(name))].join();

/** @param {Event} event */
function hearDisturbance(event) {
  disturbed = true;
  if (event.type !== 'click' || !event.isTrusted) return;
  const element = event.composedPath().filter(at => at instanceof HTMLElement)
    .find(at => at.localName === 'summary' || SWITCH_ATTRIBUTES.some(name => at.hasAttribute(name)));
  toggled = element && { element, position: positionOf(element) };
}

/** Where each element that shows is, and how it looks. What moves by itself is told only by its place in the layout. */
function whatShows() {
  const moving = new Set(runningAnimations(allRoots()).map(targetOf));
  const parts = [location.pathname, location.search];
  for (const element of allElements()) {
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: !moving.has(element) })) continue;
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight, value, checked, disabled } = /** @type {HTMLInputElement} */ (element);
    const style = getComputedStyle(element);
    const looks = moving.has(element) ? [] : [style.color, style.backgroundColor, style.opacity, style.transform];
    const words = [...element.childNodes].map(child => child instanceof Text ? child.data : '').join('');
    parts.push([element.localName, offsetLeft, offsetTop, offsetWidth, offsetHeight, value, checked, disabled, ...looks, words].join());
  }
  return parts.join('\n');
}

function markRest() {
  const elements = [...allElements()];
  const fields = /** @type {Field[]} */ (elements.filter(element => element.matches('input:not([type=file]), textarea, select')));
  rest = {
    shows: whatShows(), address: location.href, focused: document.activeElement,
    scrolled: new Map(elements.filter(element => element.scrollLeft || element.scrollTop).map(element => [element, [element.scrollLeft, element.scrollTop]])),
    fields: new Map(fields.map(field => [field, { value: field.value, checked: field.matches(':checked') }])),
  };
  [disturbed, toggled] = [false, undefined];
  for (const type of ['click', 'keydown', 'input', 'focusin', 'scroll']) nativeListen.call(self, type, hearDisturbance, true);
}

/** @param {Rest} rest */
function refillFields({ fields }) {
  for (const [field, { value, checked }] of fields) {
    if (field.matches('[type=checkbox], [type=radio]')) {
      if (field.matches(':checked') !== checked && (checked || field.type === 'checkbox')) field.click();
    } else if (field.value !== value) {
      Reflect.set(Object.getPrototypeOf(field), 'value', value, field); // past the setter with which React tells its own changes from a user's
      for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
    }
  }
}

/**
 * Undoes what a visitor could: a switch, typing, the focus and scrolling.
 * @param {boolean} insist whether to click a switch again though its attributes say that it stands as before
 */
function undoTrial(insist) {
  if (!rest || !disturbed) return;
  if (toggled && (insist || positionOf(toggled.element) !== toggled.position)) {
    toggled.element.click();
    toggled = undefined;
  }
  refillFields(rest);
  if (document.activeElement !== rest.focused) {
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur?.();
    /** @type {HTMLElement | null} */ (rest.focused)?.focus?.({ preventScroll: true });
  }
  const [now, then] = [location.href, rest.address].map(address => address.split('#')[0]);
  if (location.href !== rest.address && now === then && /^http/.test(now)) history.replaceState(history.state, '', rest.address);
  for (const element of allElements()) {
    const [left, top] = rest.scrolled.get(element) ?? [0, 0];
    // The viewport is always told, which ends a smooth scroll that has yet to move it.
    if (element.scrollLeft !== left || element.scrollTop !== top || element === viewportScroller()) element.scrollTo({ left, top, behavior: 'instant' });
  }
}

function isAtRest() {
  disturbed &&= whatShows() !== rest?.shows;
  if (!disturbed) toggled = undefined;
  return !!rest && !disturbed;
}
