// What an element says, and whether it is meant to be read.

/** Those whose children are not drawn as text. */
const OPAQUE_ELEMENTS = 'script, style, head, title, desc, metadata, defs, symbol, mask, clipPath, pattern, marker, ' +
  'canvas, video, audio, iframe, img, input, textarea, progress, meter';
const WORDLESS_INPUTS = ['checkbox', 'radio', 'range', 'color', 'image', 'hidden'];
/** The browser draws these in parts of its own, in more than one colour. */
const COMPOUND_INPUTS = ['file', 'date', 'time', 'datetime-local', 'month', 'week'];

/**
 * The text that a form control draws for itself.
 * @param {Element} element
 * @returns {{part: Texts.Part, words: string} | null}
 */
function controlWords(element) {
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? null : { part: '', words: element.selectedOptions[0]?.label ?? '' };
  if (element instanceof HTMLOptionElement) return { part: '', words: element.label };
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) || WORDLESS_INPUTS.includes(element.type)) return null;
  if (element.matches(':placeholder-shown')) return { part: '::placeholder', words: element.placeholder };
  const labelsItself = ['submit', 'reset', ...COMPOUND_INPUTS].includes(element.type);
  if (element.type === 'password') return { part: '', words: element.value && 'a password' };
  return { part: '', words: element.value || (labelsItself ? element.type : '') };
}

/**
 * The text of a pseudo-element. A counter stands as 1.
 * @param {CSSStyleDeclaration} style
 * @param {Texts.Part} part
 */
function generatedWords({ content, listStyleType }, part) {
  if (part === '::marker' && content === 'normal') {
    content = listStyleType.startsWith('"') ? listStyleType : /^(none|disc|circle|square|disclosure)/.test(listStyleType) ? '' : '"1."';
  }
  let words = '';
  for (const [token, quoted] of content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"((?:\\.|[^"\\])*)"|\//g)) {
    if (token === '/') break; // what follows is for screen readers
    words += quoted?.replace(/\\[\da-f]+ ?/g, ' ') ?? (token.startsWith('counter') ? '1' : '');
  }
  return words;
}

/**
 * False for rules of dashes, emoji, icon fonts and the X of a button that is named Close.
 * @param {Texts.Found} text
 */
function isLanguage({ words, element, style }) {
  if (!/[\p{L}\p{N}]/u.test(words) || /^[^,]*(icons?\b|material symbols|awesome)/i.test(style.fontFamily)) return false;
  const name = /^\p{L}$/u.test(words) && element.closest('button, a, [role=button]')?.getAttribute('aria-label');
  return !name || name.toLowerCase().split(/\P{L}+/u).includes(words.toLowerCase());
}

/**
 * The elements that give a disabled control its name.
 * @param {(Document | ShadowRoot)[]} roots
 */
function labelsOfDisabled(roots) {
  const controls = roots.flatMap(root => [...root.querySelectorAll(':disabled, [aria-disabled=true], [aria-disabled=true] :is(input, select, textarea)')]);
  return new Set(controls.flatMap(control => [...control.ariaLabelledByElements ?? [], .../** @type {HTMLInputElement} */ (control).labels ?? []]));
}
