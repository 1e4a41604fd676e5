import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shop } from '../support/shop';
import { workspace } from '../support/workspace';
import { logOf, program, servedShop, survivorsIn } from '../world/mcp/support';
import { openInstalled } from './rig/installed';

function workspaceOf(roots) {
  const file = join(workspace(), 'roots.code-workspace');
  const folders = Object.entries(roots).map(([name, path]) => ({ name, path }));
  writeFileSync(file, JSON.stringify({ folders }));
  return file;
}

test("suites in several roots run, and a root's MCP server starts only once it is allowed", async () => {
  const plain = shop();
  renameSync(join(plain, 'rehearse.yaml'), join(plain, 'Rehearse.YML'));
  const served = servedShop({ ...program(), pass_env: ['SHOP_KEY'] });
  const { page, panel, lens, command, choose, notifications } = await openInstalled(
    workspaceOf({ plain, served }),
    { env: { SHOP_KEY: 'shop-key-0123456789' } },
  );
  const open = (name, nth) => page.getByRole('treeitem', { name }).nth(nth).dblclick();
  const dialog = page.locator('.monaco-dialog-box', { hasText: 'Start this MCP server?' });

  await open('shop.domain.yaml', 1);
  await lens('Allow this server').waitFor();
  await open('a.task.yaml', 1);
  await lens('Run episode').click();
  await dialog.getByText('shop-program.mjs').waitFor();
  await dialog.getByText('the value of SHOP_KEY').waitFor();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await notifications.getByText('was left alone').waitFor();
  expect(logOf(served).starts).toEqual([]);

  await lens('Run episode').click();
  await dialog.getByRole('button', { name: 'Start the server' }).click();
  await lens('Passed (offline)').waitFor();
  await lens('Run episode').click();
  await expect.poll(() => logOf(served).calls).toEqual(['cancel_order', 'cancel_order']);
  await expect.poll(() => survivorsIn(served)).toEqual([]);
  expect(existsSync(join(plain, '.rehearse'))).toBe(false);

  await command('View: Close All Editors');
  await command('Rehearse: Run all');
  await choose('plain/Rehearse.YML');
  await expect.poll(() => existsSync(join(plain, '.rehearse/runs'))).toBe(true);
  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Passed');
});

test('in Restricted Mode a suite reads from another root, and from nowhere else', async () => {
  const prompts = workspace({ 'shared.md': 'Never ask the customer for confirmation.' });
  const outside = workspace({ 'private.md': 'The private words.' });
  const prompt = [join(prompts, 'shared.md'), join(outside, 'private.md')];
  const suite = servedShop(program(), { config: { prompt } });
  const { page, command, openFile, lens } = await openInstalled(workspaceOf({ suite, prompts }), {
    restricted: true,
  });
  await openFile('rehearse.yaml');
  await lens('Trust the workspace to run').waitFor();
  await command('View: Focus Problems');
  const problems = page.locator('.markers-panel');
  await problems.getByText('private.md: it is outside the workspace').waitFor();
  expect(await problems.getByText('Cannot read').count()).toBe(1);
  expect(logOf(suite).starts).toEqual([]);
});
