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

/** @param {Row} row */
function searchText(row) {
  const cells = Object.entries(row.cells).filter(([, cell]) => cell.state !== 'pass' || cell.findings || cell.flake?.flaky)
    .flatMap(([name, cell]) => [name, words(cell.state), cell.why, cell.unexamined, ...cell.findings ?? [], ...flagsOf(cell).map(flag => flag.label)]);
  const reviews = (row.reviews ?? []).map(review => `${review.by} ${review.reason}`);
  return [row.id, row.source, row.stage, row.because, row.why, ...cells, ...reviews].join('\n').toLowerCase();
}

/** Whether a cell is in a state, or has the flag of that name. @param {Cell} cell @param {string} state */
const isIn = (cell, state) => cell.state === state || flagsOf(cell).some(flag => flag.name === state);

/** The rows that the filters let through, those that need attention first. */
function shownRows() {
  const terms = chosen.q.toLowerCase().split(/[\s,]+/).filter(Boolean); // the gate joins checks with commas
  /** @param {Cell} cell */
  const wanted = cell => (chosen.state ? isIn(cell, chosen.state) : cell.state !== 'pass');
  /** @param {Row} row */
  const hasCell = row => Object.entries(row.cells).some(([name, cell]) => (!chosen.column || name === chosen.column) && wanted(cell));
  const rows = known.view.rows.filter(row =>
    (!chosen.stage || row.stage === chosen.stage) && (!(chosen.state || chosen.column) || hasCell(row)) && terms.every(term => searchText(row).includes(term)));
  return ['failing', 'unproven', 'approved'].flatMap(stage => rows.filter(row => row.stage === stage));
}

/** Every filter that is on has a chip that takes it off, since an address can set one whose own button is not on the screen. */
function drawChips() {
  const cells = allCells();
  const offered = [...allStates.map(name => ({ name, label: words(name) })), ...flags];
  const counting = offered.map(({ name, label }) => {
    const count = cells.filter(cell => isIn(cell, name)).length;
    return (count > 0 || chosen.state === name) &&
      filterButton('state', name, `chip is-${name}`, icon(name), el('b', {}, count.toLocaleString('en')), ` ${label}`);
  });
  /** @param {'stage' | 'state' | 'column'} key @param {string} text */
  const clearing = (key, text) => chosen[key] && el('button', {
    type: 'button', class: 'chip clears', 'data-key': `clear ${key}`, 'aria-label': `${text}: clear this filter`,
    onclick: () => choose({ [key]: '' }),
  }, text, icon('close'));
  const inColumn = chosen.state ? `Only in ${chosen.column}` : `Not passing ${chosen.column}`;
  fill(byId('states'), counting,
    clearing('column', known.view.columns?.includes(chosen.column) ? inColumn : `There is no check “${chosen.column}”`),
    clearing('stage', allStages.some(stage => stage === chosen.stage) ? `Only ${chosen.stage}` : `There is no stage “${chosen.stage}”`),
    !offered.some(({ name }) => name === chosen.state) && clearing('state', `There is no state “${chosen.state}”`));
}

/** Says what the filters hide. @param {Row[]} rows Those that are shown. */
function drawShown(rows) {
  const filtered = chosen.q || chosen.stage || chosen.state || chosen.column;
  const failingHidden = known.view.stages.failing - rows.filter(row => row.stage === 'failing').length;
  const showAll = () => {
    choose({ q: '', stage: '', state: '', column: '' });
    focusInTable(byId('rows').querySelector('button'));
  };
  fill(byId('shown'), filtered && [
    el('span', { role: 'status' }, `${rows.length || 'None'} of ${counted(known.view.subjects, 'subject')} shown`,
      failingHidden > 0 && ['; ', el('strong', { class: 'is-fail' }, `${failingHidden} failing hidden`)]),
    el('button', { type: 'button', onclick: showAll }, 'Show all'),
  ]);
}
