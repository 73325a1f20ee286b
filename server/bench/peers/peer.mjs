// The scripts that Vernier replaces, written fairly: a warm browser, a fresh context for each job, no sleeps.
// usage: peer.mjs KIND CHROMIUM. Each line of stdin is a job, and each line of stdout says that it is done.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';

const [kind, executablePath] = process.argv.slice(2);
const GL = ['--use-gl=angle', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const LOOP_MS = 4000;
const AXE = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

function inkBox({ width, height, data }, box) {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (data[(y * width + x) * 4 + 3] >= 128) box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)];
    }
  }
  return box;
}

async function playwright(args) {
  const browser = await (await import('playwright-core')).chromium.launch({ executablePath, args });
  const works = {
    async contract(page, seek) {
      let box = [Infinity, Infinity, 0, 0];
      for (let moment = 0; moment < 24; moment++) {
        if (moment === 12) await page.mouse.move(180, 150);
        await seek(moment * LOOP_MS / 12);
        box = inkBox(PNG.sync.read(await page.screenshot({ omitBackground: true })), box);
      }
      if (!box[2]) throw new Error('no ink');
    },
    async film(page, seek, { out, frames }) {
      const encode = '-v error -y -f image2pipe -framerate 30 -i - -vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p -c:v libx264 -preset veryfast -crf 18';
      const ffmpeg = spawn('ffmpeg', [...encode.split(' '), out], { stdio: ['pipe', 'inherit', 'inherit'] });
      for (let frame = 0; frame < frames; frame++) {
        await seek(frame * 1000 / 30);
        ffmpeg.stdin.write(await page.screenshot());
      }
      ffmpeg.stdin.end();
      await once(ffmpeg, 'close');
    },
    png: (page, _seek, { out }) => page.screenshot({ path: out }),
    async audit(page, _seek, { out }) {
      await page.evaluate(AXE);
      if (!await page.evaluate(async () => (await axe.run()).passes.length)) throw new Error('axe-core examined nothing');
      await page.screenshot({ path: out, fullPage: true });
    },
  };
  return {
    close: () => browser.close(),
    async run(job) {
      const context = await browser.newContext({ viewport: { width: job.width, height: job.height } });
      const page = await context.newPage();
      if (job.scripted) {
        await page.clock.install({ time: 0 });
        await page.clock.pauseAt(1000);
      }
      await page.goto(URL.canParse(job.scene) ? job.scene : pathToFileURL(job.scene).href);
      let nowMs = 0;
      const seek = job.scripted
        ? ms => page.clock.runFor(-nowMs + (nowMs = Math.max(16, Math.round(ms))))
        : ms => page.evaluate(at => document.getAnimations().forEach(animation => { animation.pause(); animation.currentTime = at; }), ms);
      await works[job.work](page, seek, job);
      await context.close();
    },
  };
}

async function puppeteerCapture() {
  const { capture, launch } = await import('puppeteer-capture');
  // It knows the headless shell by Google's name for it, and Debian's differs.
  const renamed = join(import.meta.dirname, 'chrome-headless-shell');
  rmSync(renamed, { force: true });
  symlinkSync(executablePath, renamed);
  const browser = await launch({ executablePath: renamed, args: [...GL, ...process.getuid() === 0 ? ['--no-sandbox'] : []] });
  return {
    close: () => browser.close(),
    async run({ scene, width, height, frames, out }) {
      const page = await browser.newPage();
      await page.setViewport({ width, height });
      const recorder = await capture(page, { fps: 30, ffmpeg: 'ffmpeg' });
      await page.goto(pathToFileURL(scene).href);
      await recorder.start(out);
      await recorder.waitForTimeout((frames - 1) * 1000 / 30);
      await recorder.stop();
      await recorder.detach();
      await page.close();
    },
  };
}

const peer = await { playwright: () => playwright(GL), 'playwright-default': () => playwright([]), 'puppeteer-capture': puppeteerCapture }[kind]();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(await peer.run(JSON.parse(line)).then(() => 'done', error => String(error).split('\n')[0]));
}
await peer.close();
