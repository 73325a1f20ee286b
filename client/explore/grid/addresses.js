// An address that a script makes up counts from its own page's folder.

/** @param {number} slot @param {unknown} address */
function rebased(slot, address) {
  if (typeof address !== 'string' || /^\s*($|[#/]|[a-z][\w+.-]*:)/i.test(address)) return address;
  return URL.parse(address, new URL(settings.parts[slot]?.base ?? '', location.href))?.href ?? address;
}

/** @param {number} slot @param {string} css */
const rebasedStyles = (slot, css) =>
  css.replace(/url\(\s*(?:"([^"]*)"|'([^']*)'|([^)"'\s]+))/g, (whole, ...found) => {
    const address = found[0] ?? found[1] ?? found[2];
    return whole.replace(address, () => String(rebased(slot, address)));
  });

/** @param {number} slot @param {unknown} markup */
const rebasedMarkup = (slot, markup) => (typeof markup !== 'string' ? markup :
  markup.replace(/(<(?:img|image|use|video|audio|source|link|iframe)\b[^>]*?\s(?:src|href|xlink:href)=["']?)([^"'\s>]+)/gi,
    (_, before, address) => before + rebased(slot, address)));

/** @type {Parameters<typeof intercept>[2]} */
const rebaseFirst = (slot, [address, ...rest], proceed) => (address === undefined ? proceed() : proceed(rebased(slot, address), ...rest));

for (const name of ['fetch', 'Request', 'Worker', 'SharedWorker', 'Audio', 'EventSource']) intercept(window, name, rebaseFirst);
for (const kind of [HTMLImageElement, HTMLScriptElement, HTMLMediaElement, HTMLSourceElement, HTMLIFrameElement]) {
  interceptProperty(kind.prototype, 'src', 'set', rebaseFirst);
}
interceptProperty(HTMLLinkElement.prototype, 'href', 'set', rebaseFirst);
interceptProperty(Node.prototype, 'baseURI', 'get', slot => new URL(settings.parts[slot]?.base ?? '', location.href).href);
intercept(XMLHttpRequest.prototype, 'open', (slot, [method, address, ...rest], proceed) => proceed(method, rebased(slot, address), ...rest));
intercept(window, 'FontFace', (slot, [family, source, ...rest], proceed) =>
  proceed(family, typeof source === 'string' ? rebasedStyles(slot, source) : source, ...rest));
intercept(Element.prototype, 'setAttribute', (slot, [name, value], proceed) => proceed(name, name === 'src' || name === 'href' ? rebased(slot, value) : value));
intercept(Element.prototype, 'insertAdjacentHTML', (slot, [where, markup], proceed) => proceed(where, rebasedMarkup(slot, markup)));
for (const kind of [Element, ShadowRoot]) {
  interceptProperty(kind.prototype, 'innerHTML', 'set', (slot, [markup], proceed) => proceed(rebasedMarkup(slot, markup)));
}

/** @param {Element} element */
function adaptInlineStyle(element) {
  const written = element.getAttribute('style') ?? '', slot = /url\(|\drem\b/.test(written) ? slotOf(element) : undefined;
  if (slot === undefined || element.localName === 'vernier-slot') return;
  const adapted = rebasedStyles(slot, written);
  if (adapted !== written) element.setAttribute('style', adapted);
  if (element instanceof HTMLElement || element instanceof SVGElement) adaptRem(element.style, element.localName === 'vernier-html');
}
