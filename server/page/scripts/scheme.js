// Whether a document could look different to someone who prefers the other colour scheme.

let askedForScheme = false;
wrapMethod(self, 'matchMedia', (original, receiver, args) => {
  askedForScheme ||= /color-scheme/i.test(String(args[0]));
  return Reflect.apply(original, receiver, args);
});

/** With neither may nor unreadable, it could not. */
function mayAnswerScheme() {
  const roots = allRoots();
  const inMarkup = '[media*=color-scheme i], [style*=color-scheme i], meta[name=color-scheme i]';
  const inStyles = /prefers-color-scheme|color-scheme: [^;]*(light[^;]*dark|dark[^;]*light|var\()/;
  const rules = allRuleTexts(roots);
  return {
    may: askedForScheme || roots.some(root => root.querySelector(inMarkup)) || rules.some(text => text && inStyles.test(text)),
    unreadable: rules.includes(null),
  };
}
