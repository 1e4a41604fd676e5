import { expect, test } from 'vitest';
import { modelServer } from '../support/play';
import { shop } from '../support/shop';
import { openInstalled } from './rig/installed';

const TASK = { user: { script: ['When?'] }, expect: { says: ['Monday'] } };

test("a run reaches its model through VS Code's proxy", async () => {
  // Only the proxy is asked for the made-up host, and it answers in that host's place.
  const proxy = await modelServer({ agent: ['On Monday.'] });
  const models = { agent: { name: 'm', base_url: 'http://models.test/v1' } };
  const { openFile, lens } = await openInstalled(shop(TASK, { config: { models } }), {
    settings: { 'window.title': 'Rehearse', 'http.proxy': new URL(proxy.url).origin },
  });
  await openFile('a.task.yaml');
  await lens('Run episode').first().click();
  await lens(/Passed/).waitFor();
  expect(proxy.headers.map(({ host }) => host)).toContain('models.test');
});

test('a module that ends its process leaves the episode ungraded, and the editor working', async () => {
  const files = { 'agent.mjs': 'export default () => process.exit(0);' };
  const dir = shop(TASK, { config: { agent: { module: 'agent.mjs' } }, files });
  const { openFile, lens, panel, screenshot } = await openInstalled(dir);
  await openFile('a.task.yaml');
  await lens('Run episode').first().click();
  await lens(/Ungraded/).waitFor();
  await expect.poll(() => panel.locator('body').innerText()).toContain('called process.exit(0)');
  await screenshot('module-exit');
});
