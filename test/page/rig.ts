import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { pack } from '../../src/formats/panel-messages';
import { resultCaveats } from '../../src/metrics/caveats';
import { readBlames } from '../../src/store/notes';
import { StoredRuns } from '../../src/store/runs';
import { readingJobs } from '../../src/views/worker/reading-jobs';
import { launchChromium } from '../editor/rig/window';
import { ROOT, workspace } from '../support/workspace';

/** As a real editor gives them. test/editor/themes.test.ts writes the file. */
export const THEMES = JSON.parse(readFileSync(join(ROOT, 'test/page/themes.json'), 'utf8'));

const asset = (name) => pathToFileURL(join(ROOT, 'dist', name));
const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Rehearse</title>
<style>body { font: 13px system-ui, sans-serif }</style>
<link rel="stylesheet" href="${asset('panel.css')}">
<body>
<script>
  window.sent = [];
  window.acquireVsCodeApi = () => ({
    postMessage: (message) => message.type === 'open' ? answer(message) : sent.push(message),
    getState: () => JSON.parse(sessionStorage.state ?? 'null') ?? undefined,
    setState: (state) => { sessionStorage.state = JSON.stringify(state); },
  });
</script>
<script src="${asset('panel.js')}"></script>`;

/** A run that the command line stored, as the editor would tell the page of it. */
export async function storedRun(dir, name = 'last') {
  const stored = await new StoredRuns().find(dir, name);
  const summary = await stored.summary();
  const { header } = summary;
  const digests = summary.episodes.map(({ digest }) => digest);
  return {
    dir,
    header,
    digests,
    episode: digests[0].id,
    eventsOf: (episode = digests[0].id) => stored.episode(episode),
    show: {
      type: 'show',
      header,
      digests: pack(digests),
      caveats: resultCaveats(summary),
      live: false,
    },
  };
}

export async function fingerprintsOf(dir) {
  const inspection = { dir, trusted: true };
  const { fingerprints } = await readingJobs.inspect(inspection, new AbortController());
  return { type: 'fingerprints', fingerprints };
}

export async function notesOf(dir) {
  return { type: 'notes', corrections: [], blames: await readBlames(dir) };
}

/** The built page in Chromium, with the test in the place of the editor. */
export async function openPage({ width = 600, height = 800 } = {}) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width, height }, locale: 'en-US' });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  onTestFinished(async () => {
    await browser.close();
    expect(errors).toEqual([]);
  });
  let shown;
  const drawn = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const tell = async (...messages) => {
    await page.evaluate((all) => {
      for (const data of all) dispatchEvent(new MessageEvent('message', { data }));
    }, messages);
    await drawn();
  };
  await page.exposeFunction('answer', ({ episode }) => {
    // The test may be over by then.
    shown
      .eventsOf(episode)
      .then((events) => tell({ type: 'progress', events }))
      .catch(() => {});
  });
  const setTheme = (name) =>
    page.evaluate((theme) => {
      document.body.className = theme.class;
      for (const [key, value] of Object.entries(theme.values))
        document.documentElement.style.setProperty(key, value);
    }, THEMES[name]);
  const load = async () => {
    await page.goto(pathToFileURL(file).href);
    await setTheme('Dark Modern');
    await page.evaluate(() => window.sent.splice(0));
  };
  const file = join(workspace({ 'page.html': PAGE }), 'page.html');
  await load();
  return {
    page,
    tell,
    drawn,
    setTheme,
    reload: load,
    async show(run, more = {}) {
      shown = run;
      await tell({ ...run.show, ...more }, await fingerprintsOf(run.dir), await notesOf(run.dir));
      if (!more.live) await page.locator('article, .overview, .comparison').waitFor();
    },
    /** What the page has asked for since this was last called. */
    sent: () => page.evaluate(() => window.sent.splice(0)),
    button: (name) => page.getByRole('button', { name, exact: true }),
    primary: () => page.locator('.primary').allInnerTexts(),
    text: (selector = 'main') => page.locator(selector).innerText(),
  };
}
