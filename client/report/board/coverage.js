/**
 * Twins of the types in coverage.go and package explore.
 * @typedef {{id: string, selected: number, clean: number, findings: number, no_verdict: number,
 *   last_seed?: number, out_of_reach?: string, note?: string}} CoveredItem
 * @typedef {{run: number, compositions: number, items: number, pairs: number}} ReachPoint
 * @typedef {{message: string, causes?: string[], also?: string[], replay: string}} Leak
 * @typedef {{items: CoveredItem[], items_reached: number, out_of_reach: number, pairs: number, pairs_in_reach: number, pairs_reached: number,
 *   compositions: number, since_growth: number, stalled: boolean, curve: ReachPoint[], findings: Leak[], matrix: string[], headlines: string[]}} Coverage
 */

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function drawing(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...nodesOf(children));
  return element;
}

/** @param {number} part @param {number} whole */
const share = (part, whole) => `${Math.floor(100 * part / (whole || 1))}%`;

/** @param {Coverage} coverage */
function reachCurve({ curve, items, pairs, compositions, items_reached, pairs_reached }) {
  const [left, right, top, bottom] = [42, 548, 10, 300];
  /** @param {number} count */
  const x = count => left + (right - left) * count / compositions;
  /** @param {number} fraction */
  const y = fraction => bottom - (bottom - top) * fraction;
  /** @param {'items' | 'pairs'} key @param {number} whole */
  const line = (key, whole) =>
    drawing('path', { class: `reach ${key}`, d: `M${left} ${bottom}${curve.map(point => `L${x(point.compositions)} ${y(point[key] / whole)}`).join('')}` });
  const runEnds = curve.filter((point, at) => point.run !== curve[at + 1]?.run);
  const label =
    `After ${counted(compositions, 'composition')}: ${share(items_reached, items.length)} of the items and ${share(pairs_reached, pairs)} of the pairs`;
  return drawing('svg', { class: 'curve', viewBox: '0 0 560 324', role: 'img', 'aria-label': label },
    [0, 0.25, 0.5, 0.75, 1].map(fraction => [
      drawing('path', { class: 'rule', d: `M${left} ${y(fraction)}H${right}` }),
      drawing('text', { x: left - 6, y: y(fraction) + 4, 'text-anchor': 'end' }, `${fraction * 100}%`)]),
    drawing('text', { x: left, y: bottom + 18 }, '0'),
    drawing('text', { x: right, y: bottom + 18, 'text-anchor': 'end' }, counted(compositions, 'composition')),
    line('items', items.length), line('pairs', pairs),
    runEnds.map(point => drawing('circle', { cx: x(point.compositions), cy: y(point.pairs / pairs), r: 4 },
      drawing('title', {}, `After run ${point.run}: ${counted(point.items, 'item')}, ${counted(point.pairs, 'pair')}`))));
}

/** One path for each state, since 190 subjects make 36,100 squares. @param {Coverage} coverage */
function pairMatrix({ items, matrix, pairs, pairs_reached }) {
  const n = items.length, side = n > 60 ? 1 : 0.9, prompt = 'Point at a square to see its pair.';
  /** @param {number} row @param {number} column */
  const stateAt = (row, column) => (row === column ? 'self' : items[row].out_of_reach || items[column].out_of_reach ? 'out of reach'
    : { c: 'clean', f: 'finding' }[matrix[row][column]] ?? 'unseen');
  /** @type {Record<string, string>} */
  const paths = {};
  items.forEach((_, row) => items.forEach((_, column) => {
    const state = stateAt(row, column);
    paths[state] = `${paths[state] ?? ''}M${column} ${row}h${side}v${side}h-${side}z`;
    // A finding has a shape as well as a colour.
    if (state === 'finding') paths.cross = `${paths.cross ?? ''}M${column + 0.25} ${row + 0.25}l.4 .4m0 -.4l-.4 .4`;
  }));
  const readout = el('small', {}, prompt);
  const picture =
    drawing('svg', { class: 'matrix', viewBox: `0 0 ${n} ${n}`, role: 'img', 'aria-label': `${pairs_reached} of ${counted(pairs, 'pair')} judged` },
    ['unseen', 'out of reach', 'clean', 'finding', 'cross'].map(state => drawing('path', { class: `pair-${state.split(' ')[0]}`, d: paths[state] ?? '' })));
  picture.addEventListener('pointermove', event => {
    const box = picture.getBoundingClientRect();
    const [row, column] = [event.clientY - box.top, event.clientX - box.left].map(px => Math.max(0, Math.min(n - 1, Math.floor(px / box.width * n))));
    readout.textContent = row === column ? items[row].id : `${items[row].id} + ${items[column].id}: ${stateAt(row, column)}`;
  });
  return [picture, readout];
}

/** @param {Coverage} coverage */
function itemTable({ items, matrix }) {
  const rows = items.map((item, at) => ({ item, partners: matrix[at].replaceAll('-', '').length }));
  rows.sort((a, b) => b.item.findings - a.item.findings || a.item.selected - b.item.selected);
  return el('table', {},
    el('thead', {},
      el('tr', {}, ['Subject', 'Selected', 'Clean', 'Findings', 'No verdict', 'Partners', 'Last seed'].map(title => el('th', { scope: 'col' }, title)))),
    el('tbody', {}, rows.map(({ item, partners }) => el('tr', {},
      el('th', { scope: 'row' }, el('button', { type: 'button', class: 'link', 'data-key': `item ${item.id}`, onclick: () => openDrawer(item.id) }, item.id),
        item.out_of_reach ? el('small', {}, `Out of reach: ${item.out_of_reach}`) : item.note && el('small', {}, item.note)),
      [item.selected, item.clean, item.findings, item.no_verdict, `${partners} of ${items.length - 1}`, item.last_seed ?? '–'].map(value =>
        el('td', {}, String(value)))))));
}

/** @param {Coverage} coverage */
sections.coverage = coverage => {
  const { items, items_reached, pairs, pairs_reached, pairs_in_reach, findings } = coverage;
  /** @param {string} title @param {Child[]} children */
  const panel = (title, ...children) => el('section', { class: 'part' }, el('h2', {}, title), children);
  /** @param {[string, string][]} entries */
  const legend = entries => el('p', { class: 'legend' }, entries.map(([name, text]) => el('span', {}, el('i', { class: name }), text)));
  const growth = pairs_reached >= pairs_in_reach ? 'Every pair in reach has been judged.'
    : coverage.stalled ? `Reach has stopped growing: nothing new in the last ${counted(coverage.since_growth, 'composition')}.` : 'Reach is still growing.';
  return el('div', { class: 'coverage' },
    el('p', { class: 'totals wide' },
      el('span', {}, el('b', {}, String(items_reached)), ` of ${counted(items.length, 'item')}`),
      el('span', {}, el('b', {}, pairs_reached.toLocaleString('en')), ` of ${counted(pairs, 'pair')} (${share(pairs_reached, pairs)})`),
      el('span', {}, el('b', {}, String(coverage.out_of_reach)), ' out of reach'),
      badge(findings.length ? 'fail' : 'not_applicable', counted(findings.length, 'open finding')), el('small', {}, growth)),
    panel('Reach over runs', reachCurve(coverage), legend([['items', 'items'], ['pairs', 'pairs; a dot ends a run']])),
    panel('Pairs', pairMatrix(coverage),
      legend([['pair-clean', 'clean'], ['pair-finding', 'finding'], ['pair-unseen', 'unseen'], ['pair-out', 'out of reach']])),
    findings.length > 0 && el('div', { class: 'wide' }, panel('Findings', el('ul', { class: 'list' }, findings.map((finding, at) => el('li', {},
      el('strong', {}, coverage.headlines[at]), el('p', {}, finding.message),
      [...finding.also ?? [], ...finding.causes ?? []].map(text => el('small', {}, text)), commandLine(finding.replay)))))),
    el('div', { class: 'wide' }, panel('Items', itemTable(coverage))));
};
