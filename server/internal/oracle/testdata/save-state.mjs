// usage: save-state.mjs CHROMIUM URL. Calls the page's signIn(), and prints the state file that Playwright then saves.
import { createRequire } from 'node:module';

const { chromium } = createRequire(`${process.env.VERNIER_TEST_MODULES}/`)('playwright-core');
const [executablePath, url] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(url);
await page.evaluate('signIn()');
console.log(JSON.stringify(await page.context().storageState({ indexedDB: true, opfs: true })));
await browser.close();
