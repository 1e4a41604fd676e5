/** @module-tag slow */
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../../src/views/worker/engine';
import { rehearse } from '../../support/cli';
import { ROOT } from '../../support/workspace';
import { logOf, program, servedShop, survivorsIn } from './support';

const PATIENTLY = { timeout: 40_000 };
const hanging = () => servedShop(program('--stubborn'), { task: { expect: { calls: ['hang'] } } });

async function untilItHangs(dir) {
  await expect.poll(() => logOf(dir).calls, PATIENTLY).toEqual(['hang']);
  expect(survivorsIn(dir)).toHaveLength(2);
}

test('a server that will not stop is gone, with its child, when the run ends', async () => {
  const dir = servedShop(program('--stubborn'));
  expect((await rehearse(['run', dir])).code).toBe(0);
  expect([logOf(dir).starts.length, survivorsIn(dir)]).toEqual([2, []]);
});

test.each(['SIGINT', 'SIGKILL'])('no server is left after %s', async (signal) => {
  const dir = hanging();
  const run = rehearse(['run', dir]);
  await untilItHangs(dir);
  run.child.kill(signal);
  await run;
  await expect.poll(() => survivorsIn(dir), PATIENTLY).toEqual([]);
});

test("no server is left after the editor's worker is ended", async () => {
  const dir = hanging();
  const engine = new Engine(join(ROOT, 'dist/worker.js'));
  onTestFinished(() => engine.dispose());
  const run = engine.ask('run', { dir, unsaved: {}, overrides: {}, keys: {}, selection: {} });
  await untilItHangs(dir);
  engine.dispose();
  await expect(run).rejects.toThrow('shutting down');
  await expect.poll(() => survivorsIn(dir), PATIENTLY).toEqual([]);
});
