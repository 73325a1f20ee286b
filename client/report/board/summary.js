/** @type {Record<Stage, string>} */
const stageMeanings = { approved: 'current, and in order', failing: 'failed, or objected to', unproven: 'stale, not run, unreviewed' };

/** @type {Record<Stage, string>} */
const verdicts = { approved: 'Gate holds', failing: 'Gate fails', unproven: 'Gate unproven' };

/** A message in a box. A command at the end of the remedy is set as one. @param {string} state @param {string} message */
function notice(state, message, remedy = '') {
  const [advice, command] = remedy.split(/: (?=vernier )/);
  return el('div', { class: `problem is-${state}` }, icon(state),
    el('p', {}, el('strong', {}, message), el('span', {}, advice, command && [': ', el('code', {}, command)])));
}

/** Says why the board cannot tell, unless it is only about to ask again. */
function doubtNotice() {
  const why = known.link === 'silent' ? 'vernier board does not answer. If it has stopped, start it again, and this page carries on.' : known.trouble;
  return why && notice('no_verdict', why, known.view.project ? 'What follows is the last that the board knew.' : '');
}

function drawHeader() {
  const { project, stage } = known.view;
  const verdict = isSure() ? verdicts[stage] : 'Cannot tell';
  document.title = [known.link !== 'away' && verdict, project, 'Vernier'].filter(Boolean).join(' · ');
  document.body.classList.toggle('unsure', !isSure());
  fill(byId('project'), project || 'Vernier');
  const partial = isSure() && stage === 'approved' && allCells().filter(cell => isIn(cell, 'partial')).length;
  fill(byId('verdict'), badge(isSure() ? stage : 'no_verdict', verdict), partial ? badge('partial', `${counted(partial, 'cell')} partly examined`) : '');
  const live = { connected: known.running.length ? 'Live' : 'Live, idle', away: 'Asking', silent: 'Not connected' }[known.link];
  fill(byId('presence'), !contents.live ? `As of ${dated(contents.written ?? 0)}`
    : [el('i', { class: `dot is-${isSure() ? 'pass' : known.link === 'silent' ? 'fail' : 'not_run'}` }), live]);
  fill(byId('trouble'), doubtNotice());
}

/** A bar of parts in proportion. @param {[name: string, count: number][]} parts */
function proportions(parts) {
  return el('span', { class: 'bar', 'aria-hidden': 'true' },
    parts.map(([name, count]) => count > 0 && el('i', { class: `is-${name}`, style: `flex-grow: ${count}` })));
}

function drawSummary() {
  const { stages, subjects, rows } = known.view;
  /** @param {number} count @param {Child} label @param {string} meaning */
  const figure = (count, label, meaning) =>
    [el('b', {}, count.toLocaleString('en')), ' ', el('span', { class: 'label' }, label), ' ', el('small', {}, meaning)];
  const cells = rows.reduce((sum, row) => sum + Object.keys(row.cells).length, 0);
  // While they fit, each subject is one mark on the scale.
  const marks = subjects <= 60 ? allStages.flatMap(stage => Array(stages[stage]).fill([stage, 1])) : allStages.map(stage => [stage, stages[stage]]);
  fill(byId('summary'),
    el('div', { class: 'sum' },
      allStages.map((stage, i) => [
        filterButton('stage', stage, `stage is-${stage}${stages[stage] ? '' : ' none'}`, figure(stages[stage], [icon(stage), stage], stageMeanings[stage])),
        el('span', { class: 'operator' }, i < 2 ? '+' : '='),
      ]),
      el('div', { class: 'stage total' }, figure(subjects, subjects === 1 ? 'subject' : 'subjects', `with ${counted(cells, 'cell')}`))),
    proportions(marks));
}

function drawWork() {
  fill(byId('work'), known.running.map(work => el('div', { class: 'work is-running' },
    el('strong', {}, `vernier ${work.command} is running`),
    work.total > 0 && [
      el('progress', { max: String(work.total), value: String(work.done), 'aria-label': `Progress of ${work.command}` }),
      el('span', {}, `${work.done} of ${work.total}`, work.remaining_ms ? `, about ${lasting(Math.ceil(work.remaining_ms / 1000) * 1000)} left` : ''),
    ])));
}

function drawNotices() {
  fill(byId('problems'), known.view.notices?.map(({ state, message, remedy }) => notice(state, message, remedy)));
}

let drawnSection = '';

function drawTabs() {
  const further = known.view.sections ?? [];
  const open = further.find(section => section.id === chosen.tab);
  fill(byId('tabs'), further.length > 0 && [{ id: '', title: 'Subjects' }, ...further].map(({ id, title }) =>
    el('button', { type: 'button', 'data-key': `tab ${id}`, 'aria-current': id === (open?.id ?? '') && 'page', onclick: () => choose({ tab: id }) }, title)));
  byId('subjects').hidden = Boolean(open);
  byId('further').hidden = !open;
  const signature = JSON.stringify(open ?? '');
  if (signature === drawnSection) return;
  drawnSection = signature;
  byId('further').ariaLabel = open?.title ?? '';
  keepingFocus(() => byId('further').replaceChildren(...nodesOf(open && sections[open.id](open.data))));
}

let drawnFoot = '';

function drawFoot() {
  const { accepted = [], renderer } = known.view;
  const signature = JSON.stringify([accepted, renderer]);
  if (signature === drawnFoot) return;
  drawnFoot = signature;
  /** @param {string} key */
  const kbd = key => el('kbd', {}, key);
  fill(byId('foot'),
    accepted.length > 0 && el('details', {}, el('summary', {}, `${counted(accepted.length, 'loosening')} accepted`),
      el('ul', { class: 'list' }, accepted.map(one => el('li', {},
        el('strong', {}, `${one.subjects.length > 3 ? counted(one.subjects.length, 'subject') : one.subjects.join(', ')}: ${one.change}`),
        el('small', {}, `${one.by}, ${one.on}: ${one.reason}`))))),
    el('p', { class: 'keys' }, kbd('/'), ' searches, arrow keys move, ', kbd('Enter'), ' opens, ', kbd('Esc'), ' closes'),
    el('p', {}, renderer || 'No gate has run yet: vernier gate'));
}
