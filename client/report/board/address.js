// The address holds what the reader has chosen. The drawer and each enlarged picture add an entry to the history, so that Back closes them.

/** Whether the page itself is going back, to take out the entry of something that was closed. */
let returning = false;

const inAddress = () => new URLSearchParams(location.hash.slice(1));

/** @param {URLSearchParams} choices */
const layersOpen = choices => ['subject', 'picture', 'screenshot'].filter(key => choices.get(key)).length;

function readAddress() {
  const given = inAddress();
  for (const key of /** @type {(keyof typeof chosen)[]} */ (Object.keys(chosen))) chosen[key] = given.get(key) ?? '';
}

function writeAddress() {
  if (returning) return;
  const choices = new URLSearchParams(Object.entries(chosen).filter(([, value]) => value));
  const address = location.href.split('#')[0] + (choices.size ? `#${choices}` : '');
  const opened = layersOpen(choices) - layersOpen(inAddress());
  // Somebody who came by a link to an open cell has no entry of ours to go back to.
  const added = history.state?.added ?? 0;
  if (opened > 0) {
    history.scrollRestoration = 'manual'; // closing goes to the cell that was open last, which may not be the one that was clicked
    history.pushState({ added: added + 1 }, '', address);
  } else if (opened < 0 && added > 0) {
    returning = true;
    history.back();
  } else {
    history.replaceState(history.state, '', address);
  }
}

function followAddress() {
  if (returning) {
    returning = false;
    writeAddress();
  } else {
    readAddress();
    draw();
  }
}
