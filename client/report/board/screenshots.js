// The screenshots that wait for approval: on their own tab, and in a cell's drawer.

/** @returns {ScreenshotsView | undefined} */
const screenshotsView = () => /** @type {ScreenshotsView | undefined} */ (known.view.sections?.find(({ id }) => id === 'screenshots')?.data);

const allProposals = () => screenshotsView()?.changes?.flatMap(change => change.cells) ?? [];

/** @param {Screenshot} shot */
const screenshotKind = ({ state, motion }) => [state !== 'rest' && state, motion && 'motion'].filter(Boolean).join(', ');

/** @type {Record<Screenshot['status'], [state: State, label: string]>} */
const screenshotBadges = { changed: ['fail', 'changed'], new: ['no_verdict', 'new'], unreadable: ['no_verdict', 'baseline unreadable'] };

/** @param {string[] | undefined} causes */
const causeList = causes => causes && el('ul', { class: 'causes' }, causes.map(cause => el('li', {}, el('code', {}, cause))));

/**
 * Asks the program to adopt just the screenshots that this page has. It gives the reason for a refusal, or nothing.
 * @param {Proposal[]} proposals
 */
async function approve(proposals) {
  const shown = proposals.map(({ subject, check, screenshots }) => ({ subject, check, pictures: screenshots.map(shot => shot.after) }));
  try {
    const response = await fetch('approve', { method: 'POST', headers: { 'X-Vernier-Token': known.token }, body: JSON.stringify(shown) });
    return response.ok ? '' : await response.text();
  } catch {
    return 'vernier board does not answer. If it has stopped, start it again.';
  }
}

/** @param {Proposal[]} proposals @param {string} place Where it stands, which keeps the focus on it through a redraw. */
function approveButton(proposals, place) {
  const pictures = proposals.flatMap(proposal => proposal.screenshots).length;
  const outcome = el('span', { role: 'status' });
  const button = el('button', {
    type: 'button', 'data-key': `approve ${place} ${proposals[0].screenshots[0].after}`,
    onclick: async event => {
      // The second half of a double-click may land on the button of a change that nobody has looked at.
      if (/** @type {MouseEvent} */ (event).detail > 1 || button.ariaDisabled) return;
      button.ariaDisabled = 'true';
      const refusal = await approve(proposals);
      outcome.textContent = refusal || 'Approved.';
      if (refusal) button.ariaDisabled = null;
    },
  }, pictures > 1 ? `Approve ${pictures} screenshots` : 'Approve');
  return el('div', { class: 'approve' }, button, outcome);
}

/** A small picture that opens the comparison. @param {Screenshot} shot @param {string} caption @param {string} place */
function screenshotFigure(shot, caption, place) {
  const open = () => choose({ screenshot: shot.baseline });
  return el('figure', {},
    el('button', { type: 'button', 'data-key': `${place} ${shot.baseline}`, 'aria-label': `Look at ${caption}`, 'aria-haspopup': 'dialog', onclick: open },
      el('img', { src: pictureURL(shot.difference ?? shot.after), alt: '', loading: 'lazy' })),
    el('figcaption', {}, caption, badge(...screenshotBadges[shot.status])));
}

/** The drawer's part for a cell that waits for approval. @param {string} subject @param {string} check */
function proposalPart(subject, check) {
  const proposal = allProposals().find(one => one.subject === subject && one.check === check);
  return proposal && part('Screenshots', el('div', { class: 'proposal' },
    el('div', { class: 'shots' }, proposal.screenshots.map(shot => screenshotFigure(shot, screenshotKind(shot) || 'the page', 'drawer'))),
    contents.live && approveButton([proposal], 'drawer'), commandLine(proposal.command)));
}

/** @param {Change} change */
function changeTitle({ causes, cells }) {
  const has = (/** @type {string} */ status) => cells[0].screenshots.some(shot => shot.status === status);
  if (has('unreadable')) return `${counted(cells.length, 'cell')} whose baseline is damaged or a Git LFS pointer`;
  if (!has('changed')) return `${counted(cells.length, 'cell')} without a baseline`;
  return !causes ? 'A change whose cause is not known' : cells.length > 1 ? `The same change in ${cells.length} cells` : 'A change in 1 cell';
}

/** @param {Change} change */
function changeCard(change) {
  const { causes, cells, command } = change;
  const unreadable = cells[0].screenshots.some(shot => shot.status === 'unreadable');
  return el('article', { class: 'change' },
    el('header', {}, el('h2', {}, changeTitle(change)), contents.live && approveButton(cells, 'tab')),
    unreadable && el('p', { class: 'callout is-no_verdict' }, 'Nothing was compared. Unless you mean to replace the files, restore them: git lfs pull.'),
    causeList(causes),
    el('div', { class: 'shots' }, cells.map(({ subject, screenshots }) =>
      screenshots.map(shot => screenshotFigure(shot, [subject, screenshotKind(shot)].filter(Boolean).join(' · '), 'tab')))),
    !contents.live && commandLine(command));
}

sections.screenshots = (/** @type {ScreenshotsView} */ { changes, adopted }) => el('div', { class: 'changes' },
  adopted > 0 && notice('stale', `The screenshots of ${counted(adopted, 'cell')} are approved.`, 'Commit vernier.baselines, and prove it: vernier gate'),
  changes?.map(changeCard));
