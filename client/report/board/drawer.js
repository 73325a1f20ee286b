const drawer = /** @type {HTMLDialogElement} */ (byId('drawer'));
const closeDrawer = () => openDrawer('');
const showDrawer = modal(drawer, closeDrawer);

/** The open cell's detail. While newer detail is on its way, the last of the same cell stays, and is marked as outdated. */
const fetched = {
  place: '',
  /** What the latest request was made for. */ asked: '',
  /** What the detail is the answer for. */ answers: '',
  /** @type {Detail | undefined} */ detail: undefined,
  failed: false,
};

/** @param {string} title @param {Child[]} children */
const part = (title, ...children) => el('section', {}, el('h3', {}, title), children);

/** @param {[string, Child][]} pairs */
const facts = pairs => el('dl', {}, pairs.map(([term, value]) => value && [el('dt', {}, term), el('dd', {}, value)]));

/** Gives what there is of the open cell's detail, and asks again if the cell may have changed. @param {Row} row @param {string} check */
function detailOf(row, check) {
  if (!contents.live) return contents.details?.[row.id][check];
  const place = cellKey(row.id, check);
  const asked = JSON.stringify([place, row.cells[check], runningIn(row.id).includes(check), known.view.notices]);
  if (place !== fetched.place) Object.assign(fetched, { place, detail: undefined, failed: false });
  if (asked !== fetched.asked) {
    fetched.asked = asked;
    fetch(`cell?${new URLSearchParams({ subject: row.id, check })}`).then(response => response.json()).catch(() => undefined).then(detail => {
      if (asked !== fetched.asked) return;
      Object.assign(fetched, detail ? { detail, answers: asked, failed: false } : { failed: true });
      drawDrawer();
    });
  }
  return fetched.detail;
}

/** Asks again for detail that did not come. */
function retryDetail() {
  if (!fetched.failed) return;
  fetched.asked = '';
  drawDrawer();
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

/** @param {NonNullable<Detail['waivers']>[number]} waiver */
function waiverText({ rule, until, quarantine, expired }) {
  if (expired) return `The ${quarantine ? 'quarantine' : 'waiver'} of ${rule} expired after ${until}`;
  return `${rule} is ${quarantine ? 'in quarantine' : 'waived'} until ${until}`;
}

/** Commands that are refused until their blanks are filled in. @param {string} title @param {string[]} commands @param {string} hint */
const toFillIn = (title, commands, hint) => part(title, el('div', { class: 'commands' }, commands.map(commandLine)), el('p', { class: 'note' }, hint));

const reviewHint = 'Put your reason between the quotes. To object, write --object for --accept.';

/** @param {boolean} outdated @param {HTMLElement} element */
function greyIf(outdated, element) {
  element.classList.toggle('outdated', outdated);
  return element;
}

/** @param {Cell} cell @param {Detail} detail @param {boolean} outdated Whether the result no longer speaks for the cell. */
function cellBody(cell, detail, outdated) {
  const { readings, evidence, notes, waivers = [], debts = [], attempts } = detail;
  const told = explanation(cell, detail);
  const options = JSON.stringify(detail.options);
  const last = cell.state === 'stale';
  return [
    told,
    cell.unexamined && el('p', { class: 'callout is-partial' }, el('strong', {}, 'Not examined: '), cell.unexamined.replace(/^not examined: /, '')),
    cell.elsewhere && el('p', { class: 'callout' },
      'There are no pictures: this result came from vernier.lock.json or a shard, and pictures stay where a check ran. Run it again to make them here.'),
    evidence && part(last ? 'Last evidence' : 'Evidence', el('div', { class: 'evidence' }, evidence.map(evidenceFigure))),
    readings && greyIf(outdated, part(last ? 'Last readings' : 'Readings', readingList(detail, told ? cell.why : ''),
      notes?.map(note => el('p', { class: 'note' }, `Note: ${note}`)))),
    waivers.length + debts.length > 0 && part('Exceptions', el('ul', { class: 'list' },
      waivers.map(one => el('li', {}, el('strong', {}, waiverText(one)), el('small', {}, `${one.owner}: ${one.reason}`))),
      debts.map(one =>
        el('li', {}, el('strong', {}, `${one.rule} is debt`, one.measured !== undefined && `, with a ceiling of ${withUnit(String(one.measured), one.unit)}`),
        el('small', {}, `${one.by}: ${one.reason}`))))),
    detail.ruling_command && toFillIn('Rule on it', [detail.ruling_command], reviewHint),
    part(cell.at ? 'Run it again' : 'Run it', commandLine(detail.command)),
    detail.waive_commands && toFillIn('Waive it for a time', detail.waive_commands,
      `Fill in who will put it right, the last day and the reason.${cell.flake ? ' For a rule that fails only sometimes, add --quarantine.' : ''}`),
    attempts && greyIf(outdated, part('Attempts', attemptList(attempts, cell))),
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
    chosen.check && el('p', { class: 'callout is-no_verdict' }, `${row.id} has no check “${chosen.check}”. Its checks are below.`),
    src && el('img', { class: 'portrait', src, alt: `${row.id}, as a gate last drew it` }),
    facts([['Source', row.source], ['Departs because', row.because]]),
    part('Checks', el('ul', { class: 'list' }, (known.view.columns ?? []).map(check => {
      const cell = cellOf(row, check);
      return cell && el('li', {}, el('span', { class: 'between' },
        el('button', { type: 'button', class: 'link', 'data-key': `open ${check}`, onclick: () => openDrawer(row.id, check) }, check),
        badge(runningIn(row.id).includes(check) ? 'running' : cell.state)),
      [cell.why, cell.unexamined].map(text => text && el('small', {}, text)));
    }))),
    reviews.length > 0 && part('Reviews', el('ul', { class: 'list' }, reviews.map(review => el('li', {},
      el('span', { class: 'between' }, el('strong', {}, `${review.kind}, by ${review.model ? 'the model ' : ''}${review.by}`),
        !review.current ? badge('stale', 'expired') : review.verdict === 'accept' ? badge('pass', 'accepted') : badge('fail', 'objected')),
      el('span', {}, review.reason), el('small', {}, dated(review.at), review.why && ` · ${review.why}`))))),
    lacking.map(([kind, command]) => toFillIn(`Record a ${kind} review`, [command], reviewHint)),
    part('Run what is not current', commandLine(row.command)),
  ];
}

/** The nearest shown subject above or below that has the open check. @param {number} direction */
function neighbour(direction) {
  const rows = shownRows().filter(row => !chosen.check || cellOf(row, chosen.check));
  const at = rows.findIndex(row => row.id === chosen.subject);
  return at < 0 ? undefined : rows[at + direction];
}

/** For a link to a subject that has been renamed or removed, or never was. */
function unknownSubjectBody() {
  const mostOffered = 8;
  const sought = chosen.subject.toLowerCase().replace(/^.*\/|\.html$/g, '');
  const alike = known.view.rows.filter(({ id }) => id.toLowerCase().includes(sought)).slice(0, mostOffered);
  return known.view.project && [
    el('p', { class: 'callout is-no_verdict' }, `${known.view.project} has no subject “${chosen.subject}”. It may have been renamed or removed.`),
    alike.length > 0 && part('With a name like it', el('ul', { class: 'list' }, alike.map(({ id }) =>
      el('li', {}, el('button', { type: 'button', class: 'link', 'data-key': `alike ${id}`, onclick: () => openDrawer(id, chosen.check) }, id))))),
  ];
}

/** @param {Row | undefined} row @param {Cell | undefined} cell @param {boolean} running */
function drawerHead(row, cell, running) {
  /** @param {string} name @param {number} direction */
  const step = (name, direction) =>
    neighbour(direction) && tool(name, name, `The ${name} subject`, () => openDrawer(neighbour(direction)?.id ?? chosen.subject, chosen.check));
  const standing = !isSure() ? badge('no_verdict', 'cannot tell') : running ? badge('running')
    : row && [badge(cell?.state ?? row.stage), flagsOf(cell).map(flag => badge(flag.name, flag.label))];
  return [
    row && thumbnail(row),
    el('div', {}, el('h2', { id: 'drawer-title' }, subjectName(chosen.subject)), el('p', {}, cell && el('strong', {}, chosen.check), standing)),
    step('previous', -1), step('next', 1), tool('close', 'close', 'Close', closeDrawer),
  ];
}

/** @param {Row | undefined} row @param {Cell | undefined} cell @param {Detail | undefined} detail @param {boolean} running @returns {Child} */
function drawerBody(row, cell, detail, running) {
  if (!row) return unknownSubjectBody();
  if (!cell) return subjectBody(row);
  return [
    running && el('p', { class: 'callout is-running', role: 'status' }, `A gate is running this check.${cell.at ? ' What follows is its last result.' : ''}`),
    fetched.failed && el('p', { class: 'callout' }, 'The readings could not be fetched. The board keeps asking.'),
    detail && cellBody(cell, detail, running || cell.state === 'stale' || fetched.answers !== fetched.asked),
  ];
}

/** What the drawer's body is drawn from. It is kept while that stays the same, and a selection in it with it. */
let drawnDrawer = '';

function drawDrawer() {
  const before = drawer.dataset.place ?? '';
  const place = chosen.subject && cellKey(chosen.subject, chosen.check);
  drawer.dataset.place = place;
  if (!place) {
    Object.assign(fetched, { place: '', asked: '', answers: '', failed: false });
    drawPicture([]);
    showDrawer(false);
    if (before) focusInTable(keyed(before));
    return;
  }
  const row = known.view.rows.find(({ id }) => id === chosen.subject);
  const cell = row && cellOf(row, chosen.check);
  const detail = cell && detailOf(row, chosen.check);
  const running = Boolean(cell) && runningIn(chosen.subject).includes(chosen.check);
  const [head, body] = drawer.children;
  fill(head, drawerHead(row, cell, running));
  const doubt = doubtNotice();
  const signature = JSON.stringify([place, row ?? known.revision, runningIn(chosen.subject), fetched, doubt && doubt.textContent]);
  if (signature !== drawnDrawer) {
    drawnDrawer = signature;
    const [scrolled, unfolded] = before === place ? [drawer.scrollTop, Boolean(drawer.querySelector('details[open]'))] : [0, false];
    keepingFocus(() => body.replaceChildren(...nodesOf([doubt, drawerBody(row, cell, detail, running)])));
    drawer.querySelector('details')?.toggleAttribute('open', unfolded);
    drawer.scrollTop = scrolled;
  }
  showDrawer(true);
  if (!before) drawer.scrollTop = 0;
  drawPicture(detail?.evidence ?? []);
  if (!document.activeElement?.closest('dialog[open]')) keyed('close')?.focus();
}
