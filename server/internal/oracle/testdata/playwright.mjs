// usage: playwright.mjs CHROMIUM COMPOSITOR. Each line of stdin asks for a screenshot, and each line of stdout lists the files
// that hold it, from the top down.
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const { chromium } = createRequire(`${process.env.VERNIER_TEST_MODULES}/`)('playwright-core');
const [executablePath, compositor] = process.argv.slice(2);
const COMPOSITORS = { gl: ['--use-gl=angle', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'], software: ['--disable-gpu-compositing'] };
const SAME_PAINT = ['--disable-lcd-text', '--disable-gpu-rasterization', '--disable-accelerated-2d-canvas', '--disable-partial-raster'];
const ONLY_LOOPBACK = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
const browser = await chromium.launch({ executablePath, args: [...COMPOSITORS[compositor], ...SAME_PAINT, ONLY_LOOPBACK] });

async function doStep(page, step) {
  if (step.eval) return page.evaluate(step.eval);
  if (step.resize) return page.setViewportSize(step.resize);
  if (step.click) return page.click(step.click.selector);
  if (step.hover) return page.locator(step.hover.selector).first().hover();
  if (step.press) return page.keyboard.press(step.press);
  throw new Error(`no such step: ${JSON.stringify(step)}`);
}

async function scrollThrough(page) {
  await page.evaluate(async () => {
    const pause = ms => new Promise(resolve => setTimeout(resolve, ms));
    for (let top = 0; top < document.documentElement.scrollHeight; top += innerHeight / 2) {
      scrollTo({ top, behavior: 'instant' });
      await pause(150);
    }
    scrollTo({ top: 0, behavior: 'instant' });
    await pause(2500);
  });
}

// A whole page is laid out at 1×1 px for a moment, which it must not hear of or answer with transitions.
const deafToResize = () => addEventListener('resize', event => innerWidth === self.lastWidth ? event.stopImmediatePropagation() : (self.lastWidth = innerWidth), true);
const NO_TRANSITIONS = '*, ::before, ::after { transition: none !important }';

// A picture repeats itself past this many pixels.
const TALLEST = 8192;

async function stripsOf(page, scale) {
  const [width, height] = await page.evaluate(() => [document.scrollingElement.scrollWidth, document.scrollingElement.scrollHeight]);
  const step = height * scale > TALLEST ? 2000 : height;
  return Array.from({ length: Math.ceil(height / step) }, (_, i) => ({ x: 0, y: i * step, width, height: Math.min(step, height - i * step) }));
}

async function screenshot({ url, view, steps, lazy, path }) {
  const context = await browser.newContext({
    viewport: { width: view.width, height: view.height }, deviceScaleFactor: view.scale, locale: 'en-US', timezoneId: 'UTC',
  });
  await context.addInitScript(`self.lastWidth = innerWidth; (${deafToResize})()`);
  const page = await context.newPage();
  await page.goto(url);
  for (const step of steps ?? []) await doStep(page, step);
  if (lazy) await scrollThrough(page);
  const style = NO_TRANSITIONS + (view.hide ? `${view.hide} { opacity: 0 !important }` : '');
  const options = { omitBackground: view.background === 'transparent', style, fullPage: view.full_page };
  const paths = [];
  for (const clip of view.full_page ? await stripsOf(page, view.scale) : [undefined]) {
    paths.push(`${path}${paths.length}.png`);
    await (view.selector ? page.locator(view.selector) : page).screenshot({ ...options, clip, path: paths.at(-1) });
  }
  await context.close();
  return paths;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(await screenshot(JSON.parse(line)).then(JSON.stringify, error => String(error).split('\n')[0]));
}
await browser.close();
