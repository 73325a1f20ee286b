// Follows what the pages add, presses their controls, and gives grid.go its handles.

const mostPresses = 4;

new MutationObserver(changes => {
  let restyled = false;
  for (const { type, target, addedNodes } of changes) {
    if (type === 'attributes' && target instanceof Element) adaptInlineStyle(target);
    restyled ||= target.nodeName === 'STYLE' || (type === 'attributes' && /^VERNIER-(HTML|BODY)$/.test(target.nodeName));
    for (const node of addedNodes) {
      if (!(node instanceof Element) || slotOf(node) === undefined) continue;
      [node, ...node.querySelectorAll('[style]')].forEach(adaptInlineStyle);
      restyled ||= node.matches('vernier-body, vernier-slot style') || node.querySelector('style') !== null;
    }
  }
  if (restyled) adaptSheets();
}).observe(document, { subtree: true, childList: true, attributeFilter: ['style', 'class', 'data-theme'] });

listen.call(document, 'load', ({ target }) => (target instanceof HTMLLinkElement || target instanceof HTMLStyleElement) && adaptSheets(), true);

/**
 * The controls of one page that a click uses, as the service finds them.
 * Call it as nobody: the search covers the whole grid, so as a page's it would count as a reach into the others.
 * @param {number} slot
 */
function clickableControls(slot) {
  const body = standIn(slot, 'body');
  if (!body) return [];
  const descriptions = __vernier.describeControls(body); // of the same controls, in the same order
  return __vernier.controlElements().filter(control => __vernier.encloses(body, control)).filter((control, i) => {
    const { kind, disabled, leaves } = descriptions[i];
    // Whether a form's button leaves depends on the listeners of the whole document, and so on the other pages.
    const isLinkAway = leaves && control instanceof HTMLAnchorElement;
    return control !== body && kind === 'click' && !disabled && !isLinkAway;
  });
}

/** @param {number} slot */
function pressControls(slot) {
  const click = owned(slot, (/** @type {Element} */ control) => {
    control.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, composed: true }));
  });
  for (const control of clickableControls(slot).slice(0, mostPresses)) click(control);
}

listen.call(window, 'load', () => {
  adaptSheets();
  for (const slot of settings.pressAtMS ? slots : []) setTimeout(() => pressControls(slot), settings.pressAtMS);
});

// A dialog in the top layer would cover the grid's first slot, whichever page it is from.
intercept(HTMLDialogElement.prototype, 'showModal', (_slot, _args, _proceed, dialog) => dialog.show());
intercept(HTMLElement.prototype, 'showPopover', () => {});
listen.call(document, 'beforetoggle', event => event.target instanceof HTMLElement && event.target.popover && event.preventDefault(), true);

Object.defineProperty(window, 'vernierGrid', {
  value: {
    headsLoaded() {
      headsLoaded = true;
      adaptSheets();
    },
    reaches,
    usedRandom: () => drawn.some(Boolean),
    /** @param {number} slot */
    parsed(slot) {
      noteGlobals(slot);
      spreadBackdrop(slot);
    },
  },
});
globals.values = plainGlobals();
