const searchBox = /** @type {HTMLInputElement} */ (byId('search'));

function draw() {
  if (searchBox.value !== chosen.q) searchBox.value = chosen.q;
  drawHeader();
  drawSummary();
  drawWork();
  drawNotices();
  drawChips();
  drawTabs();
  drawTable();
  drawFoot();
  drawDrawer();
  drawComparison();
}

/** Storage is closed to a page in a sandbox, such as CI shows its files in. The choice then lasts for the visit. @param {string} [theme] */
function useTheme(theme) {
  try {
    if (theme) localStorage.setItem('vernier-theme', theme);
    theme ??= localStorage.getItem('vernier-theme') ?? '';
  } catch {
    theme ??= '';
  }
  document.documentElement.style.colorScheme = theme;
}

byId('theme').append(icon('theme'));
byId('theme').addEventListener('click', () => {
  const isDark = (document.documentElement.style.colorScheme || (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light')) === 'dark';
  useTheme(isDark ? 'light' : 'dark');
});
searchBox.addEventListener('input', () => choose({ q: searchBox.value }));
searchBox.addEventListener('keydown', event => {
  if (event.key !== 'ArrowDown') return;
  event.preventDefault();
  focusInTable(byId('rows').querySelector('button'));
});
byId('rows').addEventListener('keydown', moveInTable);
addEventListener('keydown', event => {
  if (event.key !== '/' || event.ctrlKey || event.metaKey || drawer.open || comparison.open || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  choose({ tab: '' });
  searchBox.select();
  searchBox.focus();
});
addEventListener('resize', fitTable);
addEventListener('popstate', followAddress);

useTheme();
readAddress();
draw();
if (contents.live) {
  document.addEventListener('visibilitychange', followWhileVisible);
  followWhileVisible();
}
