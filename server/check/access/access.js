(() => {
  const { allElements, allRoots, boxOf, controlElements, elementAt, encloses, faceOf, isShown, parentOf, selectorOf } = __vernier;

  const GROUP = ['tablist', 'menu', 'menubar', 'listbox', 'tree', 'treegrid', 'grid', 'toolbar'].map(role => `[role~=${role}]`).join();
  const ITEM = ['tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option', 'treeitem', 'gridcell', 'row'].map(role => `[role~=${role}]`).join();
  const NATIVE = 'a[href], area[href], button, input, select, textarea, details > summary:first-of-type';
  const DIALOG = '[role~=dialog], [role~=alertdialog], dialog';
  const MOST_ENTRIES = 3;

  /** @param {Element} element itself first */
  function* lineOf(element) {
    for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) yield at;
  }
  /** @type {(element: Element, selector: string) => Element | undefined} */
  const closest = (element, selector) => lineOf(element).find(at => at.matches(selector));
  const rootOf = (/** @type {Element} */ element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const focusedElement = () => allRoots().map(root => root.activeElement).findLast(element => element && element !== document.body);
  const animations = () => allRoots().flatMap(root => root.getAnimations()).filter(({ timeline }) => timeline instanceof DocumentTimeline);
  const isDisabled = (/** @type {Element} */ control) => control.matches(':disabled') || !!closest(control, '[aria-disabled=true]');
  const isOpaque = (/** @type {Element} */ element) => isShown(element) && element.checkVisibility({ opacityProperty: true });

  /** @param {Element} element */
  function isInView(element) {
    const { x, y, width, height } = boxOf(element);
    return x >= 0 && y >= 0 && x + width <= innerWidth && y + height <= innerHeight;
  }

  /** Whether any part of an element is drawn, or can be scrolled to. @param {Element} element */
  function canBeSeen(element) {
    let { left, top, right, bottom } = element.getBoundingClientRect();
    /** @type {(at: Element, port: Pick<DOMRect, 'left' | 'top' | 'right' | 'bottom'>, x: string, y: string) => void} */
    const clip = (at, port, x, y) => {
      const scrolls = (/** @type {string} */ overflow) => /auto|scroll/.test(overflow);
      const before = getComputedStyle(at).direction === 'rtl' ? at.scrollWidth - at.clientWidth : 0;
      const startX = port.left - at.scrollLeft - before;
      if (scrolls(x) && right > startX && left < startX + at.scrollWidth) [left, right] = [port.left, port.right];
      else if (x !== 'visible') [left, right] = [Math.max(left, port.left), Math.min(right, port.right)];
      if (scrolls(y) && bottom > port.top - at.scrollTop - (at.scrollTop < 0 ? at.scrollHeight : 0)) [top, bottom] = [port.top, port.bottom];
      else if (y !== 'visible') [top, bottom] = [Math.max(top, port.top), Math.min(bottom, port.bottom)];
    };
    if (Math.min(right - left, bottom - top) <= 2 || !isOpaque(element)) return false;
    let { position } = getComputedStyle(element);
    for (const at of lineOf(element).drop(1)) {
      const style = getComputedStyle(at);
      const holds = style.transform !== 'none' || (position !== 'fixed' && (position !== 'absolute' || style.position !== 'static'));
      if (!holds) continue;
      position = style.position;
      if (!at.matches('html, body') && !/^(inline|contents)$/.test(style.display)) clip(at, at.getBoundingClientRect(), style.overflowX, style.overflowY);
      if (Math.min(right - left, bottom - top) <= 2) return false;
    }
    const overflow = position === 'fixed' ? 'hidden' : 'auto';
    clip(document.scrollingElement ?? document.documentElement, new DOMRect(0, 0, innerWidth, innerHeight), overflow, overflow);
    return Math.min(right - left, bottom - top) > 2;
  }

  /** The dialog that a script has made modal. The toolkit knows of the browser's own. */
  function modalDialog() {
    const dialogs = [...allElements()].filter(element => element.matches(DIALOG) && canBeSeen(element));
    return dialogs.findLast(dialog => dialog.matches('[aria-modal=true], :modal'));
  }

  /** The controls that could be used at rest. @type {Set<Element>} */
  let usableAtRest = new Set();

  /** The others, in the present state. @type {Element[]} */
  let brought = [];

  /** Those of the last list of controls that are not charts. @type {Set<Element>} */
  let notCharts = new Set();

  /** @param {Element | null} canvas */
  function controls(canvas) {
    notCharts = new Set(controlElements({ sizeless: true, charts: false }));
    const modal = modalDialog();
    const anyDialog = [...document.querySelectorAll('[role~=dialog], [role~=alertdialog], [role~=menu], [role~=listbox]')].some(isShown);
    /** @param {Element} control */
    const isBehind = control => (modal && !encloses(modal, control)) || (anyDialog && closest(parentOf(control) ?? control, '[aria-hidden=true]'));
    /** A listener on a dialog's backdrop only closes it, as Escape does. @param {Element} control */
    const isBackdrop = control => modal && !control.matches(`${NATIVE}, [role]`) &&
      boxOf(control).width * boxOf(control).height > 0.9 * innerWidth * innerHeight;
    return controlElements({ sizeless: true })
      .filter(control => (!canvas || encloses(canvas, control)) && !isBehind(control) && !isBackdrop(control));
  }

  /** The words in an element and on its parts. @param {Element} element */
  function wordsIn(element) {
    const labelled = [element, ...element.querySelectorAll('[alt], [aria-label], [title], title')].filter(part => !closest(part, '[aria-hidden=true]'));
    return labelled.map(part => ['alt', 'aria-label', 'title'].map(name => part.getAttribute(name) ?? '').join('') +
      (part.textContent ?? '').trim().slice(0, 80)).join('');
  }

  /** All that the page offers as the name of an input. @param {HTMLInputElement} input */
  function authoredName(input) {
    const labels = [...input.labels ?? [], ...input.ariaLabelledByElements ?? []];
    const attributes = ['aria-label', 'title', ...input.type === 'image' ? ['alt', 'value'] : []];
    return [...attributes.map(name => input.getAttribute(name)), ...labels.map(label => wordsIn(label) + label.textContent)].join('');
  }

  /** Whether a pointer meets an area of an image map anywhere within the box around its shape. @param {HTMLAreaElement} area */
  function canBeHit(area) {
    const image = boxOf(faceOf(area));
    const numbers = area.coords.split(/[\s,;]+/).filter(Boolean).map(Number);
    const [x, y, radius] = numbers;
    const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius]
      : numbers.length ? numbers : [0, 0, image.width, image.height];
    const [across, down] = [0, 1].map(axis => corners.filter((_, i) => i % 2 === axis))
      .map(values => [0.5, 0.3, 0.7, 0.1, 0.9].map(part => Math.min(...values) * (1 - part) + Math.max(...values) * part));
    return across.some(left => down.some(top => Number.isFinite(left + top) && elementAt(image.x + left, image.y + top) === area));
  }

  /** Where Tab has stopped. @type {Set<Element>} */
  const stops = new Set();

  /**
   * The stop that is a control's own: itself, one inside it, or for a bare listener or a combobox's text the one that it is a part of.
   * @param {Element} control
   */
  function stopOf(control) {
    if (stops.has(control)) return control;
    const around = control.matches('[role~=combobox] [role~=textbox]:not([tabindex])') ? closest(control, '[role~=combobox]')
      : control.matches(`${NATIVE}, [role], [tabindex]`) ? undefined : closest(control, `${NATIVE}, label, [role], [tabindex]`);
    const owner = around instanceof HTMLLabelElement ? around.control : around;
    return owner && stops.has(owner) ? owner : [...stops].find(stop => encloses(control, stop));
  }

  /** @type {(control: Element, stop: Element) => boolean} */
  function serves(control, stop) {
    if (control instanceof HTMLAnchorElement && stop instanceof HTMLAnchorElement) {
      return control.href === stop.href && !/^(#?|javascript:.*)$/.test(control.getAttribute('href') ?? '');
    }
    if (control instanceof HTMLInputElement && stop instanceof HTMLInputElement && control.type === 'radio' && isShown(control)) {
      return stop.type === 'radio' && !!control.name && control.name === stop.name && control.form === stop.form && rootOf(control) === rootOf(stop);
    }
    const group = control.matches('[role~=radio]') && closest(control, '[role~=radiogroup]');
    return !!group && encloses(group, stop);
  }

  /**
   * The group in which arrow keys might reach a control, and the stops, nearest first, from which they would.
   * @param {Element} control
   */
  function groupOf(control) {
    if (!control.matches(`${ITEM}, [tabindex^="-"]`)) return undefined;
    const holding = (/** @type {Element} */ at) => [...stops].filter(stop => encloses(at, stop));
    const declared = closest(control, GROUP);
    const owns = (/** @type {Element} */ stop) =>
      ['aria-controls', 'aria-owns'].some(name => stop.getAttribute(name)?.split(' ').includes(declared?.id || ' '));
    const owners = [...stops].filter(owns);
    const root = owners.length && declared ? declared : lineOf(declared ?? control).find(at => holding(at).length);
    const around = [...stops].filter(stop => encloses(stop, control));
    if (!root) return undefined;
    const far = (/** @type {Element} */ stop) => Math.hypot(boxOf(stop).x - boxOf(control).x, boxOf(stop).y - boxOf(control).y);
    const entries = [...new Set([...owners, ...around, ...holding(root).sort((a, b) => far(a) - far(b))])].slice(0, MOST_ENTRIES);
    return { root: declared ?? root, declared: !!declared, entries };
  }

  /** What arrow keys have done for each group. @type {Map<Element, {tried: Set<string>, works: boolean, shows: boolean}>} */
  const arrowResults = new Map();
  /** The test of an arrow key that is under way. @type {{root: Element, declared: boolean, choice: string} | undefined} */
  let arrowTest;
  /** Groups as Tab left them, before our own focus could move a tabindex. @type {Map<Element, ReturnType<typeof groupOf>>} */
  const groups = new Map();

  /** What a group has chosen, for those that keep the focus in one place. @param {Element} root */
  const choiceIn = root => focusedElement()?.getAttribute('aria-activedescendant') +
    [...root.querySelectorAll(ITEM)].map(item => item.ariaSelected + '' + item.ariaChecked).join();

  /** @type {Map<Element, Animation>} */
  const veils = new Map();
  /** Animations that belong to the page's rest, and not to anything we did. @type {Set<Animation>} */
  let ambient = new Set();

  /** Whether an animation that is no transition has been hurried since the focus last moved. */
  let hurriedKeyframes = false;

  /** Takes what has just begun to move to its end, or if it has none, to its middle. */
  function hurry() {
    for (const animation of animations()) {
      const timing = animation.effect?.getComputedTiming();
      if (ambient.has(animation) || animation.playState !== 'running' || !animation.playbackRate || !timing) continue;
      hurriedKeyframes ||= !(animation instanceof CSSTransition);
      if (timing.endTime !== Infinity) animation.finish();
      else if (animation.currentTime === 0) {
        animation.pause();
        animation.currentTime = (timing.delay ?? 0) + Number(timing.duration) / 2;
      }
    }
  }

  /** @param {Element} control */
  const hasFocus = control => (stopOf(control) ?? control).matches(':focus-within');

  /** It is false if there was nothing to do. @type {(control: Element, on: boolean) => boolean} */
  function setFocus(control, on) {
    hurriedKeyframes = false;
    /** @type {HTMLElement | undefined} */ (focusedElement())?.blur();
    if (on) /** @type {HTMLElement} */ (stopOf(control) ?? control).focus?.(/** @type {FocusOptions} */ ({ preventScroll: true, focusVisible: true }));
    return !on || hasFocus(control);
  }

  return {
    controls,
    hurry,
    hasFocus,
    setFocus,
    name: selectorOf,
    box: (/** @type {Element} */ control) => boxOf(faceOf(control)),

    /** @param {Element | null} canvas */
    noteRest(canvas) {
      usableAtRest = new Set(controls(canvas).filter(control => canBeSeen(faceOf(control)) && !isDisabled(control)));
    },

    /** Begins a state, and forgets what the keyboard did in the last. @param {Element | null} canvas */
    newControls(canvas) {
      for (const learnt of [stops, groups, arrowResults, ambient]) learnt.clear();
      return brought = controls(canvas).filter(control => !usableAtRest.has(control));
    },

    /** @param {Element} stop */
    hasLeftNewControls: stop => usableAtRest.has(stop) && stops.size > 1 && !frames.length &&
      brought.every(control => stopOf(control) || isDisabled(control)),

    /** A native control has transitions of its own, and keyframes can show a ring on their way only. @param {Element} control */
    mayMoveUnseen: control => hurriedKeyframes || (stopOf(control) ?? control).matches('input, select, textarea, video, audio'),

    holdStill() {
      ambient = new Set(animations().filter(animation => !(animation instanceof CSSTransition)));
      for (const animation of ambient) if (animation.playState === 'running') animation.pause();
    },

    /** @param {Element} control */
    describe(control) {
      const face = faceOf(control);
      const namedByBrowser = control instanceof HTMLInputElement && ['image', 'file'].includes(control.type);
      return {
        selector: selectorOf(control),
        text: namedByBrowser ? authoredName(control) : wordsIn(control instanceof HTMLAreaElement ? control : face),
        namedByBrowser,
        disabled: isDisabled(control),
        chart: !notCharts.has(control),
        ignored: __vernier.isIgnored(control),
        ariaHidden: !!closest(control, '[aria-hidden=true]'),
        seen: canBeSeen(face),
        sizeless: !isShown(face),
        transparent: isShown(face) && !isOpaque(face),
        inView: isInView(face),
      };
    },

    /** Scrolls to a control unless it is in plain view. It gives the control's box, or null if that may have moved. @param {Element} control */
    reveal(control) {
      const face = faceOf(control);
      const box = boxOf(face);
      if (self === top && isInView(face) && encloses(face, elementAt(box.x + box.width / 2, box.y + box.height / 2))) return box;
      face.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      return self !== top || boxOf(face).x !== box.x || boxOf(face).y !== box.y ? null : box;
    },

    /** @type {(control: Element, x: number, y: number) => object} */
    hit(control, x, y) {
      const on = elementAt(x, y);
      const face = faceOf(control);
      const parts = [control, .../** @type {HTMLInputElement} */ (control).labels ?? []];
      const within = rootOf(control).elementsFromPoint(x, y).some(under => encloses(face, under));
      const link = on && closest(on, 'a[href]');
      const deaf = getComputedStyle(face).pointerEvents === 'none';
      const lands = !!on && (parts.some(part => encloses(part, on)) ||
        (within && on !== document.body && rootOf(on) !== rootOf(control) && encloses(on, control)) || // slotted text answers as its host
        (control instanceof HTMLAreaElement && canBeHit(control)) ||
        (!!link && serves(control, link)) ||
        (deaf && control.matches('[aria-current]:not([aria-current=false]), [aria-selected=true], [aria-busy=true]')) ||
        (deaf && !!closest(on, 'label, [role~=slider]') && encloses(on, control)));
      const offSwitch = control.matches('button, input, select, textarea') ? 'disabled' : 'aria-disabled="true"';
      return { lands, deaf, offSwitch, beside: !lands && !within && !deaf, on: on ? selectorOf(on) : 'nothing' };
    },

    /** An animation hides it without touching an attribute that the page might watch. @type {(control: Element, visible: boolean) => void} */
    show(control, visible) {
      veils.get(control)?.cancel();
      if (!visible) veils.set(control, faceOf(control).animate({ opacity: [0, 0] }, { fill: 'forwards' }));
    },

    /** @param {Element} stop */
    noteStop(stop) {
      stops.add(stop);
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition && animation.playbackRate) animation.finish();
      return selectorOf(stop);
    },

    /** Whether Tab could stop at something that is no control. */
    hasOtherStops: () => allRoots().some(root => root.querySelector('[tabindex]')),

    letGo() {
      /** @type {HTMLElement | undefined} */ (focusedElement())?.blur();
    },

    /** A dialog keeps the focus on purpose, and so does a drawer that has a button to close it. @param {Element} stop */
    isInOverlay: stop => !!closest(stop, `${DIALOG}, :popover-open`) ||
      (stop.matches('button, a[href], [role~=button]') && lineOf(stop).drop(1).some(at => getComputedStyle(at).position === 'fixed')),

    /** @param {Element} control */
    reach(control) {
      const tabbed = !!stopOf(control);
      if (!tabbed && !groups.has(control)) groups.set(control, groupOf(control));
      return {
        tabbed,
        served: !tabbed && [...stops].some(stop => serves(control, stop)),
        entries: groups.get(control)?.entries.length ?? 0,
        gone: !isOpaque(faceOf(control)),
        excused: control.matches('[tabindex="-1"]') && !!closest(control, '[aria-hidden=true]'),
      };
    },

    /** Puts the focus where a key is to be tried. It is false where that has been tried. @type {(control: Element, entry: number, key: string) => boolean} */
    enterGroup(control, entry, key) {
      const group = groups.get(control);
      arrowTest = undefined;
      if (!group) return false;
      const known = arrowResults.get(group.root) ?? { tried: new Set(), works: false, shows: false };
      const attempt = key + [...stops].indexOf(group.entries[entry]);
      if (known.works || known.tried.has(attempt)) return false;
      arrowResults.set(group.root, known);
      known.tried.add(attempt);
      /** @type {HTMLElement} */ (group.entries[entry]).focus();
      arrowTest = { ...group, choice: choiceIn(group.root) };
      return true;
    },

    /** @type {(control: Element, changed: boolean) => object} */
    arrowsServe(control, changed) {
      const root = groups.get(control)?.root;
      const known = root && arrowResults.get(root);
      if (known && arrowTest) {
        const now = focusedElement();
        const roved = !!now && !stops.has(now) && (arrowTest.declared ? encloses(arrowTest.root, now) : groups.get(now)?.root === arrowTest.root);
        known.works = roved || (arrowTest.declared && choiceIn(arrowTest.root) !== arrowTest.choice);
        known.shows = known.works && changed;
      }
      arrowTest = undefined;
      return { works: !!known?.works, shows: !!known?.shows };
    },

    /** A list's current item keeps its mark when the focus leaves. @param {Element} control */
    isMarkedByArrows: control => control.matches('[role~=option], [role~=menuitem]') &&
      [...arrowResults].some(([root, { shows }]) => shows && encloses(root, control)),

    /**
     * setFocus and hurry in one, where only styles can answer. It is false, with nothing done, where a script could.
     * @type {(control: Element, on: boolean) => boolean}
     */
    setFocusUnheard(control, on) {
      if (self !== top || __vernier.hearsFocus() || !setFocus(control, on)) return false;
      hurry();
      return hasFocus(control) === on;
    },
  };
})()
