import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCorrections, storeCorrection } from '../../src/store/notes';
import { workspace } from '../support/workspace';

const label = (action, labels) => ({ run: 'r', episode: 'e', action, labels });

test('the latest labels of each action count, and a torn line costs no other', async () => {
  const dir = workspace();
  storeCorrection(dir, label(1, { team_goal: 'clear' }));
  storeCorrection(dir, label(2, { aligned: 'yes' }));
  appendFileSync(join(dir, '.rehearse/labels.jsonl'), '{"version":1,"ru');
  storeCorrection(dir, label(1, { team_goal: 'resolving' }));
  storeCorrection(dir, label(2, {}));
  expect(await readCorrections(dir)).toEqual([label(1, { team_goal: 'resolving' })]);
});

test('labels of format version 1 open, and newer ones are refused', async () => {
  const line =
    '{"version":1,"run":"r","episode":"e","action":3,"labels":{"rationale":"Why"},"at":"2026-01-01T00:00:00.000Z"}\n';
  const read = (text) => readCorrections(workspace({ '.rehearse/labels.jsonl': text }));
  expect(await read(line)).toEqual([label(3, { rationale: 'Why' })]);
  await expect(read(line.replace(':1,', ':2,'))).rejects.toThrow('Update Rehearse');
});
