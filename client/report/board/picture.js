const closePicture = () => choose({ picture: '' });
const showPicture = modal(/** @type {HTMLDialogElement} */ (byId('picture')), closePicture);

/** @param {Picture} picture */
function evidenceFigure({ name, file }) {
  const src = pictureURL(file);
  const button = el('button',
    { type: 'button', 'data-key': `evidence ${name}`, 'aria-label': `Enlarge ${name}`, 'aria-haspopup': 'dialog', onclick: () => choose({ picture: name }) },
    el('img', { src, alt: `Evidence: ${name}` }));
  return el('figure', {}, src ? button : el('p', {}, 'This picture is no longer on disk.'), el('figcaption', {}, name));
}

let drawnPicture = '';

/** Shows the chosen picture over the whole window. @param {Picture[]} evidence That of the open cell. */
function drawPicture(evidence) {
  const picture = evidence.find(({ name, file }) => name === chosen.picture && pictureURL(file));
  const signature = JSON.stringify(picture ?? '');
  if (picture && signature !== drawnPicture) {
    const image = el('img', { src: pictureURL(picture.file), alt: `Evidence: ${picture.name}`, onclick: closePicture });
    const pane = el('div', { class: 'pane', tabindex: '0', role: 'group', 'aria-label': picture.name }, image);
    image.addEventListener('load', () => {
      image.style.cssText = `--natural: ${image.naturalWidth}px; --ratio: ${image.naturalWidth / image.naturalHeight}`;
    });
    byId('picture').replaceChildren(
      el('header', {}, el('h2', { id: 'picture-title' }, picture.name), tool('close picture', 'close', 'Close the picture', closePicture)), pane);
  }
  drawnPicture = signature;
  showPicture(Boolean(picture));
}
