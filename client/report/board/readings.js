/** Keeps every digit where rounding would bring a value onto a bound or across it. @param {number} value @param {Reading} reading */
function figureAgainst(value, { min, max }) {
  const rounded = Math.round(value * 100) / 100;
  return String([min, max].some(bound => bound !== undefined && (value - bound) * (rounded - bound) <= 0) ? value : rounded);
}

/** @param {string} figure @param {string} [unit] */
const withUnit = (figure, unit = '') => (unit === '%' ? `${figure}%` : `${figure} ${unit}`.trim());

/** @param {Reading} reading */
function limitText({ min, max }) {
  if (min !== undefined && max !== undefined) return min === max ? `${min}` : `${min} to ${max}`;
  return min !== undefined ? `≥ ${min}` : max !== undefined ? `≤ ${max}` : '';
}

/** @param {Where} [where] */
function whereText({ stage, state, at_ms: at, selector } = {}) {
  return [stage && `on ${stage}`, state && `in state ${state}`, at !== undefined && `at ${Math.round(at)} ms`,
    selector && `in ${selector}`].filter(Boolean).join(' ');
}

/**
 * A scale with the allowed stretch marked on it, a needle at the measurement, and a notch at any ceiling of debt.
 * @param {Reading} reading
 * @param {number} [ceiling]
 */
function gauge({ measured, min, max }, ceiling) {
  if (measured === undefined || (min ?? max) === undefined) return el('span');
  const values = [0, measured, min, max, ceiling].filter(value => value !== undefined);
  const low = Math.min(...values);
  const span = (Math.max(...values) - low || 1) * 1.25;
  /** @param {number} value */
  const at = value => 3 + (94 * (value - low)) / span;
  const [from, to] = [min === undefined ? 0 : at(min), max === undefined ? 100 : at(max)];
  return el('span', { class: 'gauge', 'aria-hidden': 'true' },
    el('i', { class: 'allowed', style: `left: ${from}%; width: ${to - from}%` }),
    ceiling !== undefined && el('i', { class: 'ceiling', style: `left: ${at(ceiling)}%` }),
    el('i', { class: 'needle', style: `left: ${at(measured)}%` }));
}

/** @param {Reading} reading @param {Detail} detail @param {string} told What the drawer has said already. */
function readingItem(reading, detail, told) {
  const settled = detail.settled && Object.hasOwn(detail.settled, reading.rule) ? detail.settled[reading.rule] : undefined;
  const state = settled?.state ?? reading.verdict;
  const limit = limitText(reading);
  const inOrder = !['fail', 'no_verdict'].includes(reading.verdict);
  const unexamined = reading.unexamined && `not examined: ${reading.left_out || `${reading.unexamined} of ${reading.examined + reading.unexamined}`}`;
  const look = state === 'pass' && unexamined ? 'partial' : state;
  const remarks = [!inOrder && reading.message, reading.reason && !told.includes(reading.reason.message) && reading.reason.message].filter(Boolean).join(' ');
  const place = [!inOrder && whereText(reading.where), unexamined].filter(Boolean).join('; ');
  return el('li', { class: `reading is-${look}`, title: inOrder && [reading.message, whereText(reading.where)].filter(Boolean).join(' ') },
    el('span', { class: 'rule', role: 'img', 'aria-label': `${reading.rule}: ${words(state)}` }, icon(look), reading.rule),
    gauge(reading, detail.debts?.find(debt => debt.rule === reading.rule)?.measured),
    el('span', { class: 'figure' },
      reading.measured === undefined ? words(reading.verdict) : el('b', {}, withUnit(figureAgainst(reading.measured, reading), reading.unit)),
      limit && reading.measured !== undefined && el('small', {}, ` limit ${limit}`)),
    (remarks || place) && el('p', {}, remarks, place && el('small', {}, place)),
    settled && !told.includes(settled.why) && el('p', {}, settled.why),
    reading.items && el('ul', {},
      reading.items.map(item => el('li', {}, item.message, item.ignored && ' (ignored)', item.where && el('small', {}, whereText(item.where))))));
}

/** The readings that need attention come first. @param {Detail} detail @param {string} told */
function readingList(detail, told) {
  const order = ['fail', 'no_verdict', 'pass', 'not_applicable', 'skipped'];
  const readings = (detail.readings ?? []).toSorted((a, b) =>
    order.indexOf(a.verdict) - order.indexOf(b.verdict) || Number(Boolean(b.unexamined)) - Number(Boolean(a.unexamined)));
  return el('ul', { class: 'readings' }, readings.map(reading => readingItem(reading, detail, told)));
}

/** @param {Attempt[]} attempts The latest first. @param {Cell} cell */
function attemptList(attempts, { flake }) {
  const mostMarks = 60;
  return [
    flake && el('p', { class: 'callout is-flaky' }, flake.flaky && el('strong', {}, 'Flaky. '),
      `${flake.failures} of ${flake.attempts} attempts in 14 days failed, and the same files have both passed and failed.`),
    attempts.length > 1 && el('div', { class: 'attempts', 'aria-hidden': 'true' },
      attempts.slice(0, mostMarks).reverse().map(attempt =>
        el('i', { class: `is-${attempt.verdict}`, title: `${words(attempt.verdict)}, ${dated(attempt.at)}` }))),
    el('details', { 'data-part': 'attempts' }, el('summary', { 'data-key': 'attempts' }, `${counted(attempts.length, 'attempt')} on this machine`),
      el('ul', { class: 'list' }, attempts.map(attempt => el('li', {},
        el('span', {}, badge(attempt.verdict), ' ', attempt.summary),
        el('small', {}, [dated(attempt.at), attempt.elapsed_ms && lasting(attempt.elapsed_ms),
          attempt.fingerprint && `fingerprint ${attempt.fingerprint.slice(0, 8)}`].filter(Boolean).join(' · ')))))),
  ];
}
