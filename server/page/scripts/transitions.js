// View transitions on page time. Each needs composited frames to begin: one to capture the old state, one to show the new.

const VIEW_TRANSITION = 'a view transition';

/**
 * Has frames drawn until a transition's animations have begun, or it has been given up.
 * @param {ViewTransition} transition
 */
function drawUntilReady(transition) {
  const end = beginWork(VIEW_TRANSITION, true);
  transition.ready.then(() => nativeRequestFrame(end), end); // they start in the next frame
}

if (settings.virtual) {
  for (const owner of [Document.prototype, Element.prototype]) {
    wrapMethod(owner, 'startViewTransition', (original, receiver, [given]) => {
      const update = typeof given === 'function' ? given : given?.update;
      const captured = beginWork(VIEW_TRANSITION, true);
      // The page's own update may wait for a timer, so page time is free to pass until that is done.
      const updating = async () => {
        captured();
        await update?.();
        drawUntilReady(transition);
      };
      /** @type {ViewTransition} */
      const transition = Reflect.apply(original, receiver, [typeof given === 'object' ? { ...given, update: updating } : updating]);
      return transition;
    });
  }
  overhear(self, 'pageswap', event => event.viewTransition && tell('swap'));
  overhear(self, 'pagereveal', event => event.viewTransition && drawUntilReady(event.viewTransition));
}
