// What the drawer says of a cell, of a subject, and of a subject that is not there.

/** @param {string} title @param {Child[]} children */
const part = (title, ...children) => el('section', {}, el('h3', {}, title), children);

/** @param {[string, Child][]} pairs */
const facts = pairs => el('dl', {}, pairs.map(([term, value]) => value && [el('dt', {}, term), el('dd', {}, value)]));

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
    proposalPart(chosen.subject, chosen.check),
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
