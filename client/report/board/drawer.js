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

/** The nearest shown subject above or below that has the open check. @param {number} direction */
function neighbour(direction) {
  const rows = shownRows().filter(row => !chosen.check || cellOf(row, chosen.check));
  const at = rows.findIndex(row => row.id === chosen.subject);
  return at < 0 ? undefined : rows[at + direction];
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
