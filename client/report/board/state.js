/** @type {Contents} */
const contents = JSON.parse(byId('contents').textContent ?? '');

/** What the ledger said when it was last heard. */
const known = {
  view: contents.view ?? /** @type {View} */ ({
    project: '', stage: 'unproven', subjects: 0, stages: { approved: 0, failing: 0, unproven: 0 }, cells: {}, renderer: '', rows: /** @type {Row[]} */ ([]),
  }),
  revision: '',
  token: contents.token ?? '',
  /** @type {Work[]} */ running: [],
  trouble: contents.trouble ?? '',
  /** A page is away from when it is hidden until it has asked again. @type {'connected' | 'away' | 'silent'} */
  link: 'connected',
};

/** Whether what is known speaks for the files as they are now. Nothing is green unless it does. */
const isSure = () => known.link === 'connected' && !known.trouble;

/** What the reader has chosen. It lives in the address, so that a view can be sent to somebody. */
const chosen = { q: '', stage: '', state: '', column: '', tab: '', subject: '', check: '', picture: '', screenshot: '' };

/** Further views, by the id of their report.Section. @type {Record<string, (data: any) => Node>} */
const sections = {};

/** @type {Stage[]} */
const allStages = ['approved', 'failing', 'unproven'];

/** @type {State[]} */
const allStates = ['pass', 'fail', 'no_verdict', 'stale', 'not_run', 'waived', 'not_applicable'];

/** @param {Partial<typeof chosen>} change */
function choose(change) {
  Object.assign(chosen, change);
  writeAddress();
  draw();
}

/** Opens one of a subject's cells or, without a check, the subject. @param {string} subject */
const openDrawer = (subject, check = '') => choose({ subject, check, picture: '' });

/** The address of a thumbnail or of evidence; empty if the page does not have it. @param {string | undefined} file */
const pictureURL = file => (!file ? '' : contents.live ? `pictures/${encodeURIComponent(file)}` : contents.pictures?.[file] ?? '');

/** Names are the user's, and one such as "constructor" must not find what every object inherits. @param {Row} row @param {string} check */
const cellOf = (row, check) => (Object.hasOwn(row.cells, check) ? row.cells[check] : undefined);

const allCells = () => known.view.rows.flatMap(row => Object.values(row.cells));

/** @param {Cell} cell */
const holds = cell => ['pass', 'not_applicable', 'waived'].includes(cell.state);

/** The checks of a subject that a gate is running. @param {string} id */
const runningIn = id => known.running.flatMap(work => work.cells ?? []).filter(([subject]) => subject === id).map(([, check]) => check);

/** What a cell can be besides its state. @type {{name: string, label: string, fits: (cell: Cell) => unknown}[]} */
const flags = [
  { name: 'partial', label: 'partly examined', fits: cell => holds(cell) && cell.unexamined },
  { name: 'lapsed', label: 'waiver expired', fits: cell => cell.lapsed },
  { name: 'flaky', label: 'flaky', fits: cell => cell.flake?.flaky },
];

/** @param {Cell | undefined} cell */
const flagsOf = cell => flags.filter(flag => cell && flag.fits(cell));
