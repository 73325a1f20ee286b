// Everything on the board is built through el, which sets text as text and never parses it.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | undefined | ((event: Event) => void)>} attributes A function listens, as with onclick.
 * @param {Child[]} children
 */
function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodesOf(child) {
  return Array.isArray(child) ? child.flatMap(nodesOf) : child ? [child] : [];
}

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** Does work that may replace the focused element, and focuses the one that has its data-key afterwards. @param {() => void} work */
function keepingFocus(work) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  work();
  if (focused?.dataset.key && !focused.isConnected) keyed(focused.dataset.key)?.focus({ preventScroll: true });
}

/** @param {string} key @returns {HTMLElement | null} */
const keyed = key => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

/**
 * Replaces an element's children, unless they would be the same: a selection or a click under way survives.
 * @param {Element} parent
 * @param {Child[]} children
 */
function fill(parent, ...children) {
  const draft = el('div', {}, children);
  if (draft.innerHTML !== parent.innerHTML) keepingFocus(() => parent.replaceChildren(...draft.childNodes));
}

const ring = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5';

/** Every state has a shape of its own, so that none is told by colour alone. @type {Record<string, string>} */
const shapes = {
  pass: 'M3 8.5l3.3 3.3L13 4.7',
  fail: 'M4 4l8 8M12 4l-8 8',
  no_verdict: 'M5.3 5.7a2.7 2.7 0 1 1 4 2.4C8.4 8.6 8 9.1 8 10M8 13v.1',
  not_applicable: 'M4.5 8h7',
  stale: `${ring}M8 4.8V8l2.2 1.5`,
  not_run: 'M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9',
  waived: 'M4 14V2.5h8.5L10.5 6l2 3.5H4',
  partial: `${ring}M8 2v12M8 4.5H3M8 6.8H2M8 9.2H2M8 11.5H3`,
  flaky: 'M1.5 8.5h2.7l2-5 3.5 9 2-4h2.8',
  running: 'M8 2.5A5.5 5.5 0 1 1 2.5 8',
  theme: `${ring}M8 2v12M8 5h4.5M8 8h6M8 11h4.5`,
  close: 'M3.5 3.5l9 9M12.5 3.5l-9 9',
  previous: 'M3.5 10.2L8 5.7l4.5 4.5',
  next: 'M3.5 5.8L8 10.3l4.5-4.5',
};

/** @type {Record<string, string>} */
const likeStates = { approved: 'pass', failing: 'fail', unproven: 'not_run', skipped: 'not_applicable', error: 'no_verdict', lapsed: 'waived' };

/** @param {string} name A state, a stage or one of the shapes. */
function icon(name) {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  path.setAttribute('d', shapes[likeStates[name] ?? name] ?? ring);
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('class', `icon icon-${name}`);
  svg.setAttribute('aria-hidden', 'true');
  svg.append(path);
  return svg;
}

/** @param {string} state */
const words = state => state.replaceAll('_', ' ');

/** @param {string} state A state or a stage. */
const badge = (state, text = words(state)) => el('span', { class: `badge is-${state}` }, icon(state), text);

/** @param {number} n @param {string} noun */
const counted = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

/** @param {string | number} moment */
const dated = moment => new Date(moment).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {number} ms */
const lasting = ms => (ms < 1000 ? `${ms} ms` : ms < 90_000 ? `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s` : `${Math.round(ms / 60_000)} min`);

/** A command with a button that copies it. @param {string} command */
function commandLine(command) {
  const code = el('code', {}, command);
  const copy = el('button', {
    type: 'button', 'data-key': `copy ${command}`, 'aria-label': `Copy ${command}`,
    // Where the clipboard is closed to the page, the selection is left for the keyboard.
    onclick: async () => {
      getSelection()?.selectAllChildren(code);
      copy.textContent = await Promise.resolve().then(() => navigator.clipboard.writeText(command)).then(() => 'Copied', () => 'Selected');
    },
  }, 'Copy');
  return el('div', { class: 'command' }, code, copy);
}
