/**
 * Makes a dialog close by Esc and by a click on its backdrop, and by nothing that only ends there.
 * @param {HTMLDialogElement} dialog
 * @param {() => void} dismiss Takes the dialog out of what is chosen.
 * @returns {(wanted: boolean) => void} Opens or closes it.
 */
function modal(dialog, dismiss) {
  /** Where the first press of the present click or double-click fell. @type {'before it opened' | 'inside' | 'backdrop'} */
  let began = 'before it opened';
  let wanted = false;
  /** @param {MouseEvent} event */
  const onBackdrop = ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    return target === dialog && (x < box.left || x >= box.right || y < box.top || y >= box.bottom);
  };
  /** The second half of a double-click on what opened the dialog lands on whatever is there now. @param {MouseEvent} event */
  const swallowed = event => {
    if (event.detail < 2 || began !== 'before it opened') return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  };
  dialog.addEventListener('mousedown', event => {
    if (!swallowed(event)) began = onBackdrop(event) ? 'backdrop' : 'inside';
  }, true);
  dialog.addEventListener('click', event => {
    if (!swallowed(event) && began === 'backdrop' && onBackdrop(event)) dismiss();
  }, true);
  dialog.addEventListener('cancel', dismiss);
  // The browser may close it without a cancel, and says so late, when it may have been opened again.
  dialog.addEventListener('close', () => wanted && !dialog.open && dismiss());
  return open => {
    wanted = open;
    if (open === dialog.open) return;
    began = 'before it opened';
    if (open) dialog.showModal();
    else dialog.close();
  };
}

/** A button with a shape and no words. @param {string} key @param {string} shape @param {string} label @param {() => void} onclick */
const tool = (key, shape, label, onclick) =>
  el('button', { type: 'button', class: 'plain', 'data-key': key, 'aria-label': label, title: label, autofocus: shape === 'close', onclick }, icon(shape));
