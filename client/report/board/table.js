/**
 * Rows are kept while they stay the same, so that a running gate redraws only what it changes.
 * @type {Map<string, {signature: string, element: HTMLElement}>}
 */
let drawnRows = new Map();

const hasReviews = () => known.view.rows.some(row => row.needs || row.reviews);

/** @param {string} subject @param {string} check */
const cellKey = (subject, check) => JSON.stringify([subject, check]);

/** @param {Row} row */
function thumbnail(row) {
  const src = pictureURL(row.thumbnail);
  const initial = [...row.id.slice(row.id.lastIndexOf('/') + 1)][0] ?? '';
  return src ? el('img', { class: 'thumbnail', src, alt: '', loading: 'lazy' })
    : el('span', { class: 'thumbnail', 'aria-hidden': 'true' }, initial.toUpperCase());
}

/** @param {string} id */
function subjectName(id) {
  const cut = id.lastIndexOf('/') + 1;
  return el('span', { class: 'name' }, cut > 0 && el('span', { class: 'folder' }, id.slice(0, cut)), id.slice(cut));
}

/** A subject's reviews, in the terms of a cell. @param {Row} row @returns {[state: State, label: string, caption: string] | undefined} */
function reviewState(row) {
  const reviews = row.reviews ?? [];
  const current = reviews.filter(review => review.current);
  const objection = current.find(review => review.verdict === 'object');
  const lacking = Object.keys(row.needs ?? {}).find(kind => !current.some(review => review.kind === kind));
  if (objection) return ['fail', 'objected', objection.by];
  if (lacking) return reviews.some(review => review.kind === lacking) ? ['stale', 'expired', lacking] : ['not_run', 'needed', lacking];
  if (current.length) return ['pass', 'accepted', ''];
  return reviews.length ? ['not_applicable', 'expired', ''] : undefined;
}

/** @param {Row} row @param {string} check Empty for the reviews. @param {string} state @param {string} label @param {string} caption @param {string} [why] */
function cellButton(row, check, state, label, caption, why) {
  const raised = state === 'running' ? [] : flagsOf(cellOf(row, check));
  return el('button', {
    type: 'button', tabindex: '-1', class: `cell is-${state}`, 'data-key': cellKey(row.id, check || ' reviews'), title: why, 'aria-haspopup': 'dialog',
    'aria-label': [`${check || 'reviews'} ${label}`, caption, ...raised.map(flag => flag.label), row.id].filter(Boolean).join(', '),
    onclick: () => openDrawer(row.id, check),
  }, icon(state), el('span', { class: 'said' }, el('span', { class: 'column' }, check || 'reviews'), el('span', { class: 'state' }, label),
    caption && el('small', {}, caption)), raised.map(flag => el('small', { class: `flag is-${flag.name}` }, flag.label)));
}

/** @param {Row} row @param {string[]} columns @param {boolean} withReviews @param {string[]} running */
function tableRow(row, columns, withReviews, running) {
  const reviews = reviewState(row);
  return el('tr', { class: `is-${row.stage}` },
    el('th', { scope: 'row' }, el('button',
      { type: 'button', tabindex: '-1', class: 'subject', 'data-key': cellKey(row.id, ''), 'aria-haspopup': 'dialog', onclick: () => openDrawer(row.id) },
      thumbnail(row), el('span', {}, subjectName(row.id), ' ', el('small', {}, row.stage)))),
    columns.map(check => {
      const cell = cellOf(row, check);
      if (!cell) return el('td', { class: 'absent' });
      if (running.includes(check)) return el('td', {}, cellButton(row, check, 'running', 'running', ''));
      const label = cell.state === 'not_applicable' ? 'n/a' : words(cell.state);
      return el('td', {}, cellButton(row, check, cell.state, label, cell.caption ?? '', cell.why || cell.unexamined));
    }),
    withReviews && el('td', { class: !reviews && 'absent' }, reviews && cellButton(row, '', ...reviews, row.why)));
}

/** @param {string} check */
function columnHead(check) {
  const cells = known.view.rows.flatMap(row => cellOf(row, check) ?? []);
  const button = filterButton('column', check, 'head', el('span', {}, check), ' ', el('small', {}, `${cells.filter(holds).length}/${cells.length}`),
    proportions(allStates.map(state => [state, cells.filter(cell => cell.state === state).length])));
  button.title = `Show the subjects whose ${check} is not a pass`;
  return el('th', { scope: 'col' }, button);
}

/** Turns the table into cards where its columns would be too narrow to read, and sets it beside the drawer where both fit. */
function fitTable() {
  const [subjectPx, columnPx, summaryPx, drawerAndMarginsPx] = [250, 92, 720, 650];
  const columns = (known.view.columns ?? []).length + Number(hasReviews());
  const tablePx = subjectPx + columns * columnPx;
  document.body.classList.toggle('roomy', innerWidth - drawerAndMarginsPx >= Math.max(tablePx, summaryPx));
  byId('subjects').classList.toggle('cards', byId('summary').clientWidth < tablePx);
}

function drawTable() {
  const columns = known.view.columns ?? [];
  const withReviews = hasReviews();
  fill(byId('head'), el('tr', {}, el('th', { scope: 'col' }, el('span', { class: 'head' }, 'subject')), columns.map(columnHead),
    withReviews && el('th', { scope: 'col' }, el('span', { class: 'head' }, 'reviews'))));
  fitTable();

  const rows = shownRows();
  const before = drawnRows;
  drawnRows = new Map(rows.map(row => {
    const running = runningIn(row.id);
    const signature = JSON.stringify([row, columns, withReviews, running]);
    const kept = before.get(row.id);
    return [row.id, kept?.signature === signature ? kept : { signature, element: tableRow(row, columns, withReviews, running) }];
  }));
  keepingFocus(() => {
    const body = byId('rows');
    for (const [id, { element }] of before) if (drawnRows.get(id)?.element !== element) element.remove();
    let next = body.firstElementChild;
    for (const { element } of drawnRows.values()) {
      if (element === next) next = next.nextElementSibling;
      else body.insertBefore(element, next);
    }
  });
  placeTabStop();
  drawShown(rows);
}

/** The rows are one stop for Tab, however many cells they have: the last that had the focus, or else the first. */
function placeTabStop() {
  const body = byId('rows');
  const before = body.querySelector('[tabindex="0"]');
  const stop = body.contains(document.activeElement) ? document.activeElement : before ?? body.querySelector('button');
  before?.setAttribute('tabindex', '-1');
  stop?.setAttribute('tabindex', '0');
}

/** @param {HTMLElement | null} button */
function focusInTable(button) {
  button?.focus();
  placeTabStop();
}

/** Moves the focus through the table by the arrow keys, over the gaps where a subject lacks a check. @param {KeyboardEvent} event */
function moveInTable(event) {
  const from = /** @type {Element} */ (event.target).closest('td, th');
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  if (!(from instanceof HTMLTableCellElement) || down === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  const { rows } = /** @type {HTMLTableSectionElement} */ (byId('rows'));
  const { sectionRowIndex } = /** @type {HTMLTableRowElement} */ (from.parentElement);
  for (let step = 1, cell; (cell = rows[sectionRowIndex + step * down]?.cells[from.cellIndex + step * right]); step++) {
    const button = cell.querySelector('button');
    if (button) return focusInTable(button);
  }
}
