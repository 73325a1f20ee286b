/**
 * The addresses that the page links to as it now stands, in open shadow roots too.
 * @returns {{origin: string, links: string[]}}
 */
function pageLinks() {
  /** @type {Set<string>} */
  const links = new Set();
  /** @param {Document | ShadowRoot} root */
  const search = (root) => {
    for (const element of root.querySelectorAll("*")) {
      const written = element.matches(":is(a, area):not([download])") ? element.getAttribute("href") : null;
      if (written !== null && URL.canParse(written, document.baseURI)) links.add(new URL(written, document.baseURI).href);
      if (element.shadowRoot) search(element.shadowRoot);
    }
  };
  search(document);
  return { origin: location.origin, links: [...links] };
}
