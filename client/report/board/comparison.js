// One screenshot over the whole window: before, after, their difference, or both with a slider between them.

const comparison = /** @type {HTMLDialogElement} */ (byId('comparison'));
const closeComparison = () => choose({ screenshot: '' });
const showComparison = modal(comparison, closeComparison);

/** How the reader looks. It lasts from one screenshot to the next. */
const looking = { way: 'slider', fullSize: false, percent: 50 };

/** @param {Screenshot} shot */
const waysToLook = shot => Object.entries({ slider: shot.before, before: shot.before, after: shot.after, difference: shot.difference })
  .filter(([, file]) => file).map(([way]) => way);

/** The pictures lie on top of each other, so that changing between them keeps the place. @param {Screenshot} shot */
function comparisonStage(shot) {
  const stage = el('div', { class: 'layers' });
  for (const [name, file] of Object.entries({ before: shot.before, after: shot.after, difference: shot.difference })) {
    if (!file) continue;
    const image = el('img', { class: name, src: pictureURL(file), alt: `${shot.baseline}: ${name}`, draggable: 'false' });
    image.addEventListener('load', () => {
      image.style.setProperty('--width', String(image.naturalWidth));
      stage.style.setProperty('--widest', String(Math.max(...[...stage.querySelectorAll('img')].map(one => one.naturalWidth))));
    });
    image.addEventListener('error', () => Object.assign(image, { alt: `The picture “${name}” is no longer on disk.` }));
    stage.append(el('div', { class: `layer ${name}` }, image));
  }
  return stage;
}

/** The controls, and the pane that they act on. @param {Screenshot} shot */
function comparer(shot) {
  const ways = waysToLook(shot);
  const stage = comparisonStage(shot);
  const slider = el('input', { type: 'range', min: '0', max: '100', 'data-key': 'slider', 'aria-label': 'Where before ends and after begins' });
  const sliding = el('label', { class: 'sliding' }, 'Before', slider, 'After');
  const buttons = ways.map((way, i) => el('button',
    { type: 'button', 'data-key': `way ${way}`, 'data-way': way, 'aria-keyshortcuts': String(i + 1), onclick: () => look({ way }) }, way));
  const size = el('button', { type: 'button', 'data-key': 'full size', onclick: () => look({ fullSize: !looking.fullSize }) }, 'full size');
  /** @param {Partial<typeof looking>} change */
  function look(change) {
    Object.assign(looking, change);
    const way = ways.includes(looking.way) ? looking.way : 'after';
    stage.dataset.way = way;
    stage.classList.toggle('full', looking.fullSize);
    stage.style.setProperty('--split', `${looking.percent}%`);
    slider.value = String(looking.percent);
    sliding.classList.toggle('unused', way !== 'slider');
    size.ariaPressed = String(looking.fullSize);
    for (const button of buttons) button.ariaPressed = String(button.dataset.way === way);
  }
  /** @param {PointerEvent} event */
  const drag = event => {
    if (stage.dataset.way !== 'slider' || event.buttons !== 1 || event.pointerType === 'touch') return; // a finger scrolls
    const { left, width } = stage.getBoundingClientRect();
    look({ percent: Math.max(0, Math.min(100, (100 * (event.clientX - left)) / width)) });
  };
  stage.addEventListener('pointerdown', drag);
  stage.addEventListener('pointermove', drag);
  slider.addEventListener('input', () => look({ percent: slider.valueAsNumber }));
  look({});
  return [
    el('div', { class: 'ways' }, el('div', { role: 'group', 'aria-label': 'What to show' }, buttons), el('div', {}, size), shot.before && sliding),
    el('div', { class: 'pane', tabindex: '0', role: 'group', 'data-key': 'pane', 'aria-label': shot.baseline }, stage),
  ];
}

comparison.addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey || !/^[1-4]$/.test(event.key)) return;
  /** @type {HTMLElement | null} */ (comparison.querySelector(`[aria-keyshortcuts="${event.key}"]`))?.click();
});

let drawnComparison = '';

function drawComparison() {
  const all = allProposals().flatMap(proposal => proposal.screenshots.map(shot => ({ proposal, shot })));
  const at = all.findIndex(({ shot }) => shot.baseline === chosen.screenshot);
  const signature = JSON.stringify([all[at], at, all.length]);
  if (at >= 0 && signature !== drawnComparison) {
    const { proposal, shot } = all[at];
    /** @param {string} name @param {number} direction */
    const step = (name, direction) => all.length > 1 &&
      tool(`${name} screenshot`, name, `The ${name} screenshot`, () => choose({ screenshot: all[(at + direction + all.length) % all.length].shot.baseline }));
    keepingFocus(() => comparison.replaceChildren(...nodesOf([
      el('header', {},
        el('div', {}, el('h2', { id: 'comparison-title' }, [proposal.subject, screenshotKind(shot)].filter(Boolean).join(' · ')),
          el('p', {}, badge(...screenshotBadges[shot.status]), el('small', {}, `${at + 1} of ${all.length}`), el('small', { class: 'file' }, shot.baseline))),
        step('previous', -1), step('next', 1), tool('close comparison', 'close', 'Close the screenshot', closeComparison)),
      comparer(shot),
      el('footer', {}, el('div', { tabindex: '0', role: 'group', 'aria-label': 'What changed' }, causeList(shot.causes)),
        contents.live ? approveButton([proposal], 'comparison') : commandLine(proposal.command)),
    ])));
  }
  drawnComparison = signature;
  showComparison(at >= 0);
  if (at >= 0 && !comparison.contains(document.activeElement)) keyed('close comparison')?.focus();
  // Once it is approved, the address must not open it again when a later gate has a new one.
  if (at < 0 && chosen.screenshot && isSure()) closeComparison();
}
