// How one page touches another. None of this is a finding: it explains one that the pixels have shown.

/** @type {Map<string, Reach>} */
const seenReaches = new Map();

/** @param {number} from @param {number | undefined} to @param {Reach['kind']} kind @param {string} name */
function noteReach(from, to, kind, name) {
  if (to !== undefined && to !== from) seenReaches.set([from, to, kind, name].join(), { from, to, kind, name });
}

for (const name of ['querySelector', 'querySelectorAll', 'getElementById', 'getElementsByClassName', 'getElementsByTagName']) {
  intercept(Document.prototype, name, (slot, [query], proceed, receiver) => {
    if (receiver !== document) return proceed(query);
    if (name === 'getElementsByTagName' && /^(html|head|body)$/i.test(query)) return [standIn(slot, query.toLowerCase())];
    if (name === 'querySelector' && query === 'head') return standIn(slot, 'head');
    const found = proceed(name.startsWith('query') ? toStandIns(String(query), slot) : query);
    for (const element of found instanceof Element ? [found] : found ?? []) noteReach(slot, slotOf(element), 'query', `${name}(${JSON.stringify(query)})`);
    return found;
  });
}

const plainGlobals = () => new Map(Object.entries(Object.getOwnPropertyDescriptors(window))
  .filter(([, held]) => 'value' in held).map(([name, held]) => [name, held.value]));

/** The globals as the last page left them, and which page set each. */
const globals = { values: new Map(), /** @type {Map<string, number>} */ setters: new Map() };

/** @param {number} slot The page that has just been parsed. */
function noteGlobals(slot) {
  const now = plainGlobals();
  for (const [name, value] of now) {
    if (globals.values.has(name) && Object.is(globals.values.get(name), value)) continue;
    noteReach(slot, globals.setters.get(name), 'global', name);
    globals.setters.set(name, slot);
  }
  globals.values = now;
}

/** @param {CSSStyleRule} rule */
function elementsStyledBy(rule) {
  return splitSelectors(rule.selectorText).flatMap(([selector]) => (rule.parentRule instanceof CSSStyleRule ? [] : [...findAll(selector || '*')]));
}

function reaches() {
  /** @type {Map<string, {slot: number, text: string}>} */
  const keyframes = new Map();
  for (const [rule, { slot, written }] of adaptedRules) {
    if (rule instanceof CSSStyleRule) {
      for (const element of elementsStyledBy(rule)) if (element.closest('vernier-body')) noteReach(slot, slotOf(element), 'selector', written);
    } else if (rule instanceof CSSKeyframesRule) {
      const earlier = keyframes.get(rule.name);
      if (earlier && earlier.text !== rule.cssText) noteReach(slot, earlier.slot, 'keyframes', rule.name);
      keyframes.set(rule.name, { slot, text: rule.cssText });
    }
  }
  /** @type {Map<string, number>} */
  const firstWithID = new Map();
  for (const element of findAll('vernier-slot [id]')) {
    const slot = slotOf(element) ?? 0, first = firstWithID.get(element.id) ?? slot;
    firstWithID.set(element.id, first);
    noteReach(first, slot, 'id', element.id);
  }
  return [...seenReaches.values()];
}
