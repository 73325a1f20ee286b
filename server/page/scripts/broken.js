// Images and videos that do not decode, such as the page that a development server sends for any file that it lacks.

/** An image that a style or a poster names tells nobody that it failed, so it is loaded again. @type {Map<string, HTMLImageElement>} */
const imageTrials = new Map();

/** @param {string} address */
function trialOf(address) {
  const image = imageTrials.get(address) ?? Object.assign(new Image(), { src: address });
  imageTrials.set(address, image);
  return image;
}

/**
 * The addresses of the images that an element shows without being an img.
 * @param {Element} element
 */
function imagesNamedBy(element) {
  const styles = [null, '::before', '::after'].map(part => getComputedStyle(element, part));
  const drawn = styles.filter((style, index) => !index || style.content !== 'none');
  const inStyles = drawn.flatMap(style => [...style.backgroundImage.includes('image-set(') ? [] : style.backgroundImage.matchAll(/url\("([^"\\]+)"\)/g)]);
  const own = element instanceof HTMLVideoElement ? element.poster : element instanceof HTMLInputElement && element.type === 'image' ? element.src : '';
  const inSVG = element instanceof SVGImageElement && element.href.baseVal ? URL.parse(element.href.baseVal, element.baseURI)?.href : '';
  return [...inStyles.map(match => match[1]), own, inSVG ?? ''].filter(Boolean);
}

/** A counter's pixel may well be answered with nothing. @param {Element} image */
const isBeacon = image => ['width', 'height'].every(side => /^[01]$/.test(image.getAttribute(side) ?? ''));

/**
 * @param {Element | null} within the canvas's element, if this document holds it
 */
function findBrokenMedia(within) {
  /** @type {{url: string, selector: string, fault: string}[]} */
  const broken = [];
  let loading = 0;
  for (const element of allElements()) {
    if (within && !encloses(within, element)) continue;
    /** @type {(url: string, fault: string) => unknown} */
    const add = (url, fault) => url && broken.push({ url, selector: selectorOf(element), fault });
    if (element instanceof HTMLMediaElement && (element.error || element.networkState === element.NETWORK_NO_SOURCE)) {
      const cause = element.error?.message.split(/: [{]/)[0];
      add(element.currentSrc || (element.querySelector('source')?.src ?? ''), `does not play${cause ? ` (${cause})` : ''}`);
    }
    if (!element.checkVisibility({ contentVisibilityAuto: true })) continue;
    const images = imagesNamedBy(element).map(trialOf);
    // A lazy image has an address once the browser has begun to load it.
    if (element instanceof HTMLImageElement && !isBeacon(element) && (element.currentSrc || element.loading !== 'lazy')) images.push(element);
    for (const image of images) {
      if (!image.complete) loading++;
      else if (!image.naturalWidth) add(image.currentSrc, 'is not an image that the browser can decode');
    }
  }
  return { broken, loading };
}
