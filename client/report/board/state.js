/** @type {Contents} */
const contents = JSON.parse(byId('contents').textContent ?? '');

/** What the ledger says. */
const known = {
  view: contents.view,
  revision: '',
  /** @type {Work[]} */ running: [],
  trouble: '',
  connected: true,
};

/** What the reader has chosen. It lives in the address, so that a view can be sent to somebody. */
const chosen = { q: '', stage: '', state: '', column: '', tab: '', subject: '', check: '' };

/** Further views, by the id of their report.Section. @type {Record<string, (data: any) => Node>} */
const sections = {};

/** @type {Stage[]} */
const allStages = ['approved', 'failing', 'unproven'];

/** @type {State[]} */
const allStates = ['pass', 'fail', 'no_verdict', 'stale', 'not_run', 'waived', 'not_applicable'];

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const key of /** @type {(keyof typeof chosen)[]} */ (Object.keys(chosen))) chosen[key] = given.get(key) ?? '';
}

/** @param {Partial<typeof chosen>} change */
function choose(change) {
  Object.assign(chosen, change);
  const hash = new URLSearchParams(Object.entries(chosen).filter(([, value]) => value)).toString();
  history.replaceState(null, '', location.href.split('#')[0] + (hash && `#${hash}`));
  draw();
}

/** Opens one of a subject's cells or, without a check, the subject. @param {string} subject */
const openDrawer = (subject, check = '') => choose({ subject, check });

/**
 * A button that sets a filter, or takes it off again.
 * @param {'stage' | 'state' | 'column'} key
 * @param {string} value
 * @param {string} className
 * @param {Child[]} children
 */
function filterButton(key, value, className, ...children) {
  return el('button', {
    type: 'button', class: className, 'data-key': `${key} ${value}`, 'aria-pressed': String(chosen[key] === value),
    onclick: () => choose({ [key]: chosen[key] === value ? '' : value, tab: '' }),
  }, children);
}

/** The address of a thumbnail or of evidence; empty if the page does not have it. @param {string | undefined} file */
const pictureURL = file => (!file ? '' : contents.live ? `pictures/${encodeURIComponent(file)}` : contents.pictures?.[file] ?? '');

/** Names are the user's, and one such as "constructor" must not find what every object inherits. @param {Row} row @param {string} check */
const cellOf = (row, check) => (Object.hasOwn(row.cells, check) ? row.cells[check] : undefined);

/** @param {Cell} cell */
const holds = cell => ['pass', 'not_applicable', 'waived'].includes(cell.state);

/** @param {Row} row */
function searchText(row) {
  const cells = Object.entries(row.cells).filter(([, cell]) => cell.state !== 'pass').map(([name, cell]) => `${name} ${words(cell.state)} ${cell.why}`);
  const reviews = (row.reviews ?? []).map(review => `${review.by} ${review.reason}`);
  return [row.id, row.source, row.stage, row.because, row.why, ...cells, ...reviews].join('\n').toLowerCase();
}

/** The rows that the filters let through, those that need attention first. */
function shownRows() {
  const terms = chosen.q.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {Cell} cell */
  const wanted = cell => (chosen.state === 'flaky' ? cell.flake?.flaky : chosen.state ? cell.state === chosen.state : cell.state !== 'pass');
  /** @param {Row} row */
  const hasCell = row => Object.entries(row.cells).some(([name, cell]) => (!chosen.column || name === chosen.column) && wanted(cell));
  const rows = known.view.rows.filter(row =>
    (!chosen.stage || row.stage === chosen.stage) && (!(chosen.state || chosen.column) || hasCell(row)) && terms.every(term => searchText(row).includes(term)));
  return ['failing', 'unproven', 'approved'].flatMap(stage => rows.filter(row => row.stage === stage));
}
