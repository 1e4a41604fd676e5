import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { explainError, isOfModel } from '../../src/base/text/setup-error';
import { REMEDIES } from '../../src/cli/access';
import { Engine } from '../../src/views/worker/engine';
import { EDITOR_REMEDIES } from '../../src/views/worker/protocol';
import { status } from '../support/model-server';
import { modelServer } from '../support/play';
import { sweepable } from '../support/sweep';
import { ROOT } from '../support/workspace';

test("a job's error brings its remedy as data, which the editor words without a flag", async () => {
  const { dir } = await sweepable();
  const engine = new Engine(join(ROOT, 'dist/worker.js'));
  onTestFinished(() => engine.dispose());
  const input = { dir, unsaved: {}, overrides: {}, request: { selection: {}, maxCost: 1 } };
  const error = await engine.ask('estimate', input).catch((thrown) => thrown);
  expect([error.remedy, isOfModel(error)]).toEqual(['limit-calls', false]);
  expect(explainError(error, EDITOR_REMEDIES)).toMatch(
    /^The price of m is unknown\..* set max_calls /,
  );
  expect(explainError(error, REMEDIES)).toContain('--max-calls');
});

test.each([
  [401, 'change-model'],
  [500, 'try-again'],
])("a server's %d is still known as the model's fault in the editor", async (code, remedy) => {
  const { url } = await modelServer({ trial: [status(code)] });
  const engine = new Engine(join(ROOT, 'dist/worker.js'));
  onTestFinished(() => engine.dispose());
  const endpoint = { name: 'm', baseUrl: url, keyRequired: false, parameters: {} };
  const error = await engine.ask('tryModel', { endpoint }).catch((thrown) => thrown);
  expect([error.remedy, isOfModel(error)]).toEqual([remedy, true]);
});
