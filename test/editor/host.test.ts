import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../support/workspace';
import { runInExtensionHost } from './rig/extension-host';

test('the tests in host/ pass inside a real extension host', async () => {
  const folder = workspace();
  cpSync(workspace({}, 'examples/parcels'), join(folder, 'parcels'), { recursive: true });
  const { passes, failures } = await runInExtensionHost('test/editor/host/index.ts', folder);
  expect(failures).toBe(0);
  expect(passes).toBeGreaterThan(0);
});
