/** @type {Record<Stage, string>} */
const stageMeanings = { approved: 'current, and in order', failing: 'failed, or objected to', unproven: 'stale, not run, unreviewed' };

function drawHeader() {
  const { project, stage } = known.view;
  // What the board last heard is no verdict on the files as they are now.
  const sure = known.connected && !known.trouble;
  const verdict = !sure ? 'Cannot tell' : stage === 'approved' ? 'Gate holds' : stage === 'failing' ? 'Gate fails' : 'Gate fails: unproven';
  document.title = `${verdict} · ${project} · Vernier`;
  document.body.classList.toggle('unsure', !sure);
  fill(byId('project'), project);
  fill(byId('verdict'), badge(sure ? stage : 'no_verdict', verdict));
  const presence = !contents.live ? `As of ${dated(contents.written ?? 0)}` : !known.connected ? 'Not connected' : known.running.length ? 'Live' : 'Live, idle';
  fill(byId('presence'), contents.live && el('i', { class: `dot is-${known.connected ? 'pass' : 'fail'}` }), presence);
  const trouble = known.connected ? known.trouble : 'vernier board does not answer. Start it again, and this page carries on.';
  fill(byId('trouble'), trouble && el('div', { class: 'problem is-no_verdict' }, icon('no_verdict'),
    el('p', {}, el('strong', {}, trouble), el('span', {}, 'What follows is the last that the board knew.'))));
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

function drawProblems() {
  fill(byId('problems'), known.view.problems.map(problem => {
    const [advice, command] = (problem.remedy ?? '').split(/: (?=vernier )/);
    return el('div', { class: 'problem is-fail' }, icon('fail'),
      el('p', {}, el('strong', {}, problem.message), el('span', {}, advice, command && [': ', el('code', {}, command)])));
  }));
}

function drawStates() {
  const flaky = known.view.rows.flatMap(row => Object.values(row.cells)).filter(cell => cell.flake?.flaky).length;
  /** @param {string} state @param {number} count */
  const chip = (state, count) => (count > 0 || chosen.state === state) &&
    filterButton('state', state, `chip is-${state}`, icon(state), el('b', {}, count.toLocaleString('en')), ` ${words(state)}`);
  fill(byId('states'), allStates.map(state => chip(state, known.view.cells[state])), chip('flaky', flaky));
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
