const drawer = /** @type {HTMLDialogElement} */ (byId('drawer'));

/** What the drawer shows, or is about to. */
let drawnDrawer = '';

/** @param {string} title @param {Child[]} children */
const part = (title, ...children) => el('section', {}, el('h3', {}, title), children);

/** @param {[string, Child][]} pairs */
const facts = pairs => el('dl', {}, pairs.map(([term, value]) => value && [el('dt', {}, term), el('dd', {}, value)]));

/** @param {Row} row @param {string} check @returns {Promise<Detail | undefined>} */
async function detailOf(row, check) {
  if (!contents.live) return contents.details?.[row.id][check];
  return fetch(`cell?${new URLSearchParams({ subject: row.id, check })}`).then(response => response.json()).catch(() => undefined);
}

/** @param {Cell} cell @param {Detail} detail */
function explanation(cell, detail) {
  if (cell.state === 'stale') {
    return el('div', { class: 'callout is-stale' }, el('strong', {}, `The last result, ${words(detail.verdict ?? '')}, no longer counts:`),
      el('ul', {}, cell.changes?.map(change => el('li', {}, change.text, change.commit && [' in commit ', el('code', {}, change.commit)]))));
  }
  const saidByReadings = cell.state === 'fail' && !detail.settled && detail.readings?.some(reading => reading.verdict === 'fail');
  return !saidByReadings && cell.why && el('p', { class: `callout is-${cell.state}` }, cell.why);
}

/** @param {{name: string, file: string}} picture */
function evidenceFigure({ name, file }) {
  const src = pictureURL(file);
  const button = el('button', {
    type: 'button', 'data-key': `evidence ${name}`, 'aria-label': `Enlarge ${name}`, 'aria-pressed': 'false',
    onclick: () => { button.ariaPressed = String(drawer.classList.toggle('wide')); },
  }, el('img', { src, alt: `Evidence: ${name}` }));
  return el('figure', {}, src ? button : el('p', {}, 'This picture is no longer on disk.'), el('figcaption', {}, name));
}

/** @param {Cell} cell @param {Detail} detail */
function cellBody(cell, detail) {
  const { readings, evidence, notes, waivers = [], debts = [], attempts } = detail;
  const told = explanation(cell, detail);
  const options = JSON.stringify(detail.options);
  const outdated = cell.state === 'stale';
  return [
    told,
    evidence && part(outdated ? 'Last evidence' : 'Evidence', el('div', { class: 'evidence' }, evidence.map(evidenceFigure))),
    readings && part(outdated ? 'Last readings' : 'Readings', readingList(detail, told ? cell.why : ''),
      notes?.map(note => el('p', { class: 'note' }, `Note: ${note}`))),
    waivers.length + debts.length > 0 && part('Exceptions', el('ul', { class: 'list' },
      waivers.map(one => el('li', {}, el('strong', {}, `${one.rule} is ${one.quarantine ? 'in quarantine' : 'waived'} until ${one.until}`),
        el('small', {}, `${one.owner}: ${one.reason}`))),
      debts.map(one =>
        el('li', {}, el('strong', {}, `${one.rule} is debt`, one.measured !== undefined && `, with a ceiling of ${withUnit(String(one.measured), one.unit)}`),
        el('small', {}, `${one.by}: ${one.reason}`))))),
    detail.ruling_command && part('Rule on it (or --object)', commandLine(detail.ruling_command)),
    part(cell.at ? 'Run it again' : 'Run it', commandLine(detail.command)),
    attempts && part('Attempts', attemptList(attempts, cell)),
    part('What it rests on', facts([
      ['Ran', cell.at ? `${dated(cell.at)}, in ${lasting(detail.elapsed_ms ?? 0)}` : ''],
      ['Check', detail.check + (detail.rule_version ? `, rule version ${detail.rule_version}` : '')],
      ['Options', options !== '{}' && el('code', {}, options)],
      ['Files', detail.files?.join(', ')],
      ['Renderer', detail.renderer],
    ])),
  ];
}

/** @param {Row} row */
function subjectBody(row) {
  const src = pictureURL(row.thumbnail);
  const reviews = row.reviews ?? [];
  const lacking = Object.entries(row.needs ?? {}).filter(([kind]) => !reviews.some(review => review.current && review.kind === kind));
  return [
    row.why && el('p', { class: `callout is-${row.stage}` }, row.why),
    src && el('img', { class: 'portrait', src, alt: `${row.id}, as a gate last drew it` }),
    facts([['Source', row.source], ['Departs because', row.because]]),
    part('Checks', el('ul', { class: 'list' }, (known.view.columns ?? []).map(check => {
      const cell = cellOf(row, check);
      return cell && el('li', {}, el('span', { class: 'between' },
        el('button', { type: 'button', class: 'link', 'data-key': `open ${check}`, onclick: () => openDrawer(row.id, check) }, check), badge(cell.state)),
      cell.why && el('small', {}, cell.why));
    }))),
    reviews.length > 0 && part('Reviews', el('ul', { class: 'list' }, reviews.map(review => el('li', {},
      el('span', { class: 'between' }, el('strong', {}, `${review.kind}, by ${review.model ? 'the model ' : ''}${review.by}`),
        !review.current ? badge('stale', 'expired') : review.verdict === 'accept' ? badge('pass', 'accepted') : badge('fail', 'objected')),
      el('span', {}, review.reason), el('small', {}, dated(review.at), review.why && ` · ${review.why}`))))),
    lacking.map(([kind, command]) => part(`Record a ${kind} review (or --object)`, commandLine(command))),
    part('Run what is not current', commandLine(row.command)),
  ];
}

/** The nearest shown subject above or below that has the open check. @param {number} direction */
function neighbour(direction) {
  const rows = shownRows().filter(row => !chosen.check || cellOf(row, chosen.check));
  const at = rows.findIndex(row => row.id === chosen.subject);
  return at < 0 ? undefined : rows[at + direction];
}

/** @param {Row} row @param {Cell} [cell] */
function drawerHead(row, cell) {
  /** @param {string} name @param {string} label @param {() => void} onclick */
  const tool = (name, label, onclick) =>
    el('button', { type: 'button', class: 'plain', 'data-key': name, 'aria-label': label, title: label, autofocus: name === 'close', onclick }, icon(name));
  /** @param {string} name @param {number} direction */
  const step = (name, direction) =>
    neighbour(direction) && tool(name, `The ${name} subject`, () => openDrawer(neighbour(direction)?.id ?? row.id, chosen.check));
  return el('header', {}, thumbnail(row),
    el('div', {}, el('h2', { id: 'drawer-title' }, subjectName(row.id)), el('p', {}, cell && el('strong', {}, chosen.check), badge(cell?.state ?? row.stage))),
    step('previous', -1), step('next', 1), tool('close', 'Close', () => drawer.close()));
}

async function drawDrawer() {
  const row = known.view.rows.find(({ id }) => id === chosen.subject);
  const cell = row && cellOf(row, chosen.check);
  const place = cellKey(chosen.subject, chosen.check);
  const signature = row ? JSON.stringify([place, row]) : '';
  if (signature === drawnDrawer) return;
  drawnDrawer = signature;
  if (!row) return drawer.close();
  const detail = cell && await detailOf(row, chosen.check);
  if (signature !== drawnDrawer) return;
  const body = !cell ? subjectBody(row) : detail ? cellBody(cell, detail)
    : el('p', { class: 'callout is-no_verdict' }, 'vernier board does not answer, so the readings cannot be shown.');
  const [scrolled, unfolded] = drawer.dataset.place === place ? [drawer.scrollTop, Boolean(drawer.querySelector('details[open]'))] : [0, false];
  keepingFocus(() => drawer.replaceChildren(drawerHead(row, cell), el('div', { class: 'body' }, body)));
  drawer.querySelector('details')?.toggleAttribute('open', unfolded);
  drawer.dataset.place = place;
  if (!drawer.open) drawer.showModal();
  if (!drawer.contains(document.activeElement)) keyed('close')?.focus();
  drawer.scrollTop = scrolled;
}

drawer.addEventListener('close', () => {
  const opener = cellKey(chosen.subject, chosen.check);
  drawer.classList.remove('wide');
  choose({ subject: '', check: '' });
  focusInTable(keyed(opener));
});

// The header and the body cover the drawer, so a click that reaches it fell on the backdrop.
drawer.addEventListener('click', event => event.target === drawer && drawer.close());
