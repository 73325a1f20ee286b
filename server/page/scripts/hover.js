// Whether anything on a page could answer the pointer.

/** :hover after nothing but a tag, classes and an id, which are captured. A space that ends an escape is no combinator. */
const PLAIN_HOVER = /(?<=^|[>+~,({]|(?<!\\[\da-f]{1,6}|\\)\s)(?<!\\.)((?:\\[\da-f]{1,6} ?|\\[^\da-f]|[\w.#*-]|[^\0-\x7f])+):hover(?![\w-])/gi;

/** It stays true, since what was there to be hovered may have gone again. */
let hasAnsweredHover = false;

/**
 * A rule is ruled out only if no element has the tag, classes and id ahead of any of its :hover.
 * @param {(Document | ShadowRoot)[]} roots
 */
function answersHover(roots) {
  /** @param {string} selector */
  const isPresent = selector => !isSelector(selector) || roots.some(root => root.querySelector(selector));
  /** @param {string} cssText */
  const test = cssText => cssText.includes(':hover') &&
    /(?<!\\):hover/.test(cssText.replace(PLAIN_HOVER, (whole, selector) => isPresent(selector) ? whole : ''));
  return hasAnsweredHover ||= listensFor(HOVER_EVENTS, roots) || stylesMention({ test }, roots);
}
