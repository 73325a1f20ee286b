// What a user can operate in one document, and where a pointer must go to reach it.

const CONTROL_ROLES = 'button link switch checkbox radio tab menuitem menuitemcheckbox menuitemradio ' +
  'option slider spinbutton combobox textbox searchbox treeitem';
const DECLARED_CONTROL = [
  'a[href]', 'area[href]', 'button', 'input:not([type=hidden])', 'select', 'textarea', 'details > summary:first-of-type',
  '[contenteditable]:not([contenteditable=false])',
  ...CONTROL_ROLES.split(' ').map(role => `[role~=${role}]`),
].join();
const TEXT_FIELD = 'textarea, [contenteditable], [role~=textbox], [role~=searchbox], input:not([type]), ' +
  'input:is([type=text], [type=search], [type=email], [type=url], [type=tel], [type=password])';

/** @param {Element} element */
const labelsOf = element => [.../** @type {HTMLInputElement} */ (element).labels ?? []];

/** The image on which an area of an image map lies. @param {Element} area */
function imageOf(area) {
  const map = area.closest('map');
  const images = /** @type {Document | ShadowRoot} */ (area.getRootNode()).querySelectorAll('img');
  return [...images].find(image => map && image.useMap === `#${map.name || map.id}` && isShown(image));
}

/**
 * What is drawn for a control: itself, its label where a styled label stands in for it, or an area's image.
 * @param {Element} control
 */
function faceOf(control) {
  if (control instanceof HTMLAreaElement) return imageOf(control) ?? control;
  const { width, height } = control.getBoundingClientRect();
  const { clip, clipPath, pointerEvents } = getComputedStyle(control);
  const tuckedAway = clip !== 'auto' || clipPath === 'inset(50%)' || pointerEvents === 'none';
  const drawn = isShown(control) && !tuckedAway && Math.min(width, height) > 2 && control.checkVisibility({ opacityProperty: true });
  return drawn ? control : labelsOf(control).find(isShown) ?? control;
}

/**
 * Whether the keyboard and screen readers know of an element, which they do even if it has no size or no box.
 * @param {Element} element
 * @returns {boolean}
 */
function isRendered(element) {
  if (element instanceof HTMLAreaElement) return !!imageOf(element);
  const { display, visibility } = getComputedStyle(element);
  const parent = parentOf(element);
  return display === 'contents' ? visibility === 'visible' && !!parent && isRendered(parent) : element.checkVisibility({ visibilityProperty: true });
}

/**
 * Every control that is shown, and is neither inert nor behind a modal dialog, in document order.
 * @param {{sizeless?: boolean, charts?: boolean}} [which] sizeless adds those that have no box of their own to aim at
 */
function controlElements({ sizeless = false, charts = true } = {}) {
  const elements = [...allElements()];
  const declared = new Set(elements.filter(element => element.matches(DECLARED_CONTROL)));
  const candidates = elements.filter(element => declared.has(element) || (listensForPress(element) && !element.matches('html, body, label')));
  // A listener around other controls is there to serve them.
  /** @type {Set<Element>} */
  const serving = new Set();
  for (const candidate of candidates) for (let at = parentOf(candidate); at && !serving.has(at); at = parentOf(at)) serving.add(at);
  const delegates = (/** @type {Element} */ element) => serving.has(element) || Object.keys(element).some(key => key.startsWith('__reactContainer'));
  const modal = elements.findLast(element => element.matches('dialog:modal'));
  const isInert = (/** @type {Element} */ element) => (modal && !encloses(modal, element)) || !!element.closest('[inert]') ||
    getComputedStyle(element).getPropertyValue('interactivity') === 'inert';
  const isThere = (/** @type {Element} */ element) => (isShown(faceOf(element)) && !element.matches('area')) ||
    (sizeless && declared.has(element) && isRendered(element));
  return candidates.filter(element => (declared.has(element) || !delegates(element)) && isThere(element) && !isInert(element) && (charts || !isChart(element)));
}

/**
 * Whether an element is a picture that follows the pointer, as a chart does to place its tooltip, and shows no sign of being a control.
 * @param {Element} element
 */
function isChart(element) {
  if (!listensForMoves(element) || element.matches(`${DECLARED_CONTROL}, [tabindex]`) || /pointer|grab/.test(getComputedStyle(element).cursor)) return false;
  const area = (/** @type {Element} */ part) => boxOf(part).width * boxOf(part).height;
  const isPicture = [element, ...element.querySelectorAll('canvas, svg')].some(part => part.matches('canvas, svg') && area(part) > area(element) / 2);
  return isPicture && (element.matches('[role~=img]') || hearsPressesAsMoves(element));
}

/**
 * How to operate a control. The service turns each into steps.
 * @param {Element} control
 * @returns {{kind: 'click' | 'slider' | 'text' | 'select', options?: string[]}}
 */
function operationOf(control) {
  if (control instanceof HTMLSelectElement) {
    return { kind: 'select', options: [...control.options].filter(option => !option.selected && !option.disabled).map(option => option.value) };
  }
  if (control.matches('input[type=range], [role~=slider]')) return { kind: 'slider' };
  return { kind: control.matches(TEXT_FIELD) ? 'text' : 'click' };
}

/** @param {Element} control */
function leavesDocument(control) {
  if (control instanceof HTMLAnchorElement) return !/^(#|javascript:)/.test(control.getAttribute('href') ?? '#');
  const { form, type } = /** @type {HTMLButtonElement} */ (control);
  return !!form && type === 'submit' && form.method !== 'dialog' && !typesHeard.has('submit') && !form.onsubmit;
}

/** @param {Element | null} canvas only those within it */
function describeControls(canvas) {
  const controls = controlElements().filter(control => !canvas || encloses(canvas, control)).map(control => ({
    selector: selectorOf(control),
    box: boxOf(faceOf(control)),
    disabled: control.matches(':disabled') || !!control.closest('[aria-disabled=true]'),
    leaves: leavesDocument(control),
    ...operationOf(control),
  }));
  const root = document.documentElement;
  const anywhere = [self, document, root, document.body].some(target => target && listensForPress(target));
  if (anywhere && !canvas && !controls.length) {
    controls.push({ selector: selectorOf(root), box: { x: 0, y: 0, width: innerWidth, height: innerHeight }, disabled: false, leaves: false, kind: 'click' });
  }
  return controls;
}

/**
 * Finds a point at which a pointer lands on an element, its middle if that will do, scrolling to it if need be.
 * @param {Element} element
 * @returns {{x: number, y: number, box: Box, hidden?: boolean, coveredBy?: string}} in this frame's viewport
 */
function aimAt(element) {
  const face = faceOf(element);
  const whole = face === document.documentElement;
  if (!whole && !isShown(face)) return { x: 0, y: 0, box: boxOf(face), hidden: true };
  const lands = (/** @type {{x: number, y: number}} */ { x, y }) => [element, ...labelsOf(element)].some(part => encloses(part, elementAt(x, y)));
  const points = () => (whole ? [new DOMRect(0, 0, innerWidth, innerHeight)] : [...face.getClientRects()]).flatMap(rect => {
    const [left, top] = [Math.max(0, rect.left), Math.max(0, rect.top)];
    const [width, height] = [Math.min(innerWidth, rect.right) - left, Math.min(innerHeight, rect.bottom) - top];
    const SPREAD = [0.5, 0.3, 0.7, 0.1, 0.9];
    return width > 0 && height > 0 ? SPREAD.flatMap(down => SPREAD.map(across => ({ x: left + width * across, y: top + height * down }))) : [];
  });
  if (!points().some(lands)) face.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  else if (self !== top) reveal(face);
  const [middle] = points();
  const point = points().find(lands);
  if (point) return { ...point, box: boxOf(face) };
  const cover = middle && elementAt(middle.x, middle.y);
  return { ...(middle ?? { x: 0, y: 0 }), box: boxOf(face), hidden: !cover, coveredBy: cover ? selectorOf(cover) : undefined };
}

/** @param {Element} element */
function reveal(element) {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

/**
 * @param {Element} element
 * @param {string} wanted a value, or else a label
 * @returns {string} what is wrong, or nothing
 */
function chooseOption(element, wanted) {
  if (!(element instanceof HTMLSelectElement)) return 'is not a select element';
  if (element.disabled) return 'is disabled';
  const options = [...element.options];
  const chosen = options.find(option => option.value === wanted) ?? options.find(option => option.label === wanted);
  if (!chosen) return `has no option ${JSON.stringify(wanted)}; it has ${options.slice(0, 12).map(option => JSON.stringify(option.value)).join(', ')}`;
  for (const option of options) option.selected = option === chosen;
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
  return '';
}

/**
 * @param {Element} element
 * @returns {string} what is wrong, or nothing
 */
function focusElement(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  if (root.activeElement === element) return '';
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus();
  if (!root.activeElement || !element.contains(root.activeElement)) return 'cannot take the focus';
  if (element.matches(TEXT_FIELD)) getSelection()?.modify('move', 'forward', 'documentboundary'); // typing goes after what is there
  return '';
}
