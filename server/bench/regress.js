// Gives a page an animation and, if its address names a kind and a seed, one small regression. `regressed` is the element that has it.
addEventListener('DOMContentLoaded', () => {
  const query = new URLSearchParams(location.search);
  const badge = document.body.appendChild(Object.assign(document.createElement('div'), { id: 'bench-badge' }));
  badge.style.cssText = 'position: absolute; top: 90px; left: 0; z-index: 9999; width: 20px; height: 20px; background: #c06';
  const slide = badge.animate({ translate: ['0', '100px'] }, { duration: 600, easing: 'linear', fill: 'both' });

  /** @param {Element} element */
  const textOf = element => [...element.childNodes].find(node => node instanceof Text && /\w/.test(node.data));
  /** @param {(element: HTMLElement) => unknown} suits */
  const choose = suits => {
    const shown = [...document.body.querySelectorAll('*')].filter(element => element instanceof HTMLElement && textOf(element) &&
      element.offsetHeight > 8 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && suits(element));
    return /** @type {HTMLElement} */ (shown[Number(query.get('seed')) % shown.length]);
  };
  /** @type {Record<string, () => HTMLElement>} */
  const regressions = {
    digit() {
      const element = choose(one => /\d/.test(textOf(one)?.textContent ?? ''));
      const text = /** @type {Text} */ (textOf(element));
      text.data = text.data.replace(/\d/, digit => String((Number(digit) + 1) % 10));
      return element;
    },
    pixel() {
      const element = choose(one => getComputedStyle(one).display === 'block');
      element.style.setProperty('padding-top', `${parseFloat(getComputedStyle(element).paddingTop) + 1}px`, 'important');
      return element;
    },
    color() {
      const element = choose(() => true);
      const shifted = getComputedStyle(element).color.replace(/\d+(?=, \d+, \d+)/, red => String(Number(red) + (Number(red) > 127 ? -6 : 6)));
      element.style.setProperty('color', shifted, 'important');
      return element;
    },
    easing() {
      const easings = ['ease', 'ease-in', 'ease-out', 'ease-in-out', 'cubic-bezier(0.3, 0.25, 0.7, 0.7)'];
      slide.effect?.updateTiming({ easing: easings[Number(query.get('seed')) % easings.length] });
      return badge;
    },
  };
  Object.assign(self, { regressed: regressions[query.get('kind') ?? '']?.() });
});
