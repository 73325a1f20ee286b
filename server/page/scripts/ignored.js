// The elements that a request's `ignore` names, and all that is inside them.

/**
 * Each selector as its parts between the marks that go into a frame or a shadow root, less the parts that the documents
 * around this one have matched. Of one that has none left, the whole document is inside a match.
 * @type {string[][]}
 */
let ignoredParts = [];

/**
 * What is left of each selector once an element and those around it have matched what they can.
 * @param {Element} element
 * @returns {string[][]}
 */
function partsLeftIn(element) {
  const parent = parentOf(element);
  return (parent ? partsLeftIn(parent) : ignoredParts).map(parts => parts.length && element.matches(parts[0]) ? parts.slice(1) : parts);
}

/** @param {Element} element */
const isIgnored = element => ignoredParts.length > 0 && partsLeftIn(element).some(parts => !parts.length);

/** The outermost of the elements that are ignored. */
function ignoredElements() {
  if (ignoredParts.some(parts => !parts.length)) return [];
  const matches = new Set(ignoredParts.flatMap(lastPartsMatches).filter(isIgnored));
  return [...matches].filter(element => ![...matches].some(other => other !== element && encloses(other, element)));
}

/** @param {string[]} parts */
const lastPartsMatches = parts => allRoots().flatMap(root => [...root.querySelectorAll(parts[parts.length - 1])]);

/**
 * Sets the selectors, and says of each whether it has a match here.
 * @param {string[][]} selectors
 */
function setIgnored(selectors) {
  ignoredParts = selectors;
  return selectors.map((parts, index) => !parts.length || lastPartsMatches(parts).some(element => !partsLeftIn(element)[index].length));
}
