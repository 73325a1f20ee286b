// usage: playwright.mjs CHROMIUM COMPOSITOR. Each line of stdin asks for a screenshot, and each line of stdout says that it is saved.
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

async function screenshot({ url, view, steps, lazy, path }) {
  const context = await browser.newContext({
    viewport: { width: view.width, height: view.height }, deviceScaleFactor: view.scale, locale: 'en-US', timezoneId: 'UTC',
  });
  const page = await context.newPage();
  await page.goto(url);
  for (const step of steps ?? []) await doStep(page, step);
  if (lazy) await scrollThrough(page);
  const options = { path, omitBackground: view.background === 'transparent', style: view.hide && `${view.hide} { opacity: 0 !important }` };
  await (view.selector ? page.locator(view.selector).screenshot(options) : page.screenshot({ ...options, fullPage: view.full_page }));
  await context.close();
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(await screenshot(JSON.parse(line)).then(() => 'saved', error => String(error).split('\n')[0]));
}
await browser.close();
