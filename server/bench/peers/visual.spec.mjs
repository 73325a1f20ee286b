// Playwright's toHaveScreenshot with its defaults, on whole pages, in a warm browser with a fresh context for each.
// JOBS is a file that lists them, and ANSWERS gets whether each matched and how long it took.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';

test.use({ launchOptions: { executablePath: process.env.CHROMIUM } });

test('each page against its screenshot', async ({ browser }) => {
  const answers = [];
  for (const { name, url } of JSON.parse(readFileSync(process.env.JOBS, 'utf8'))) {
    const began = performance.now();
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(url);
    const same = await expect(page).toHaveScreenshot(`${name}.png`, { fullPage: true }).then(() => true, () => false);
    await page.close();
    answers.push({ same, seconds: (performance.now() - began) / 1000 });
  }
  writeFileSync(process.env.ANSWERS, JSON.stringify(answers));
});
