import { expect, test } from 'vitest';
import { proposeTool } from '../../../src/workflows/scaffold/tools';
import { LABELLED } from './labelled-tools';
import { tool } from './support';

const guessed = LABELLED.map((row) => ({ ...row, guess: proposeTool(row.definition, new Date()) }));
const names = (rows) => rows.map(({ guess }) => guess.name);

test('most labelled effects are guessed, and no irreversible tool is missed', () => {
  const wrong = guessed.filter(({ effect, guess }) => guess.effect !== effect);
  expect(wrong.length).toBeLessThanOrEqual(10);
  expect(names(wrong.filter(({ effect }) => effect === 'irreversible'))).toEqual([]);
  expect(names(wrong.filter(({ guess }) => guess.effect === 'read'))).toEqual([]);
});

test('no tool is wrongly said to identify or to be public', () => {
  const marked = guessed.filter(({ guess }) => guess.access);
  expect(names(marked.filter(({ access, guess }) => guess.access.key !== access))).toEqual([]);
  expect(marked.length).toBeGreaterThanOrEqual(10);
});

test.each([
  ['frobnicate', '', 'irreversible', true],
  ['get_rid_of_it', 'Deletes the record.', 'irreversible', true],
  ['get_and_delete_message', '', 'irreversible', false],
  ['update_note', 'This cannot be undone.', 'irreversible', false],
  ['get_order', 'Order details by id.', 'read', false],
  ['delete_escalation_note', '', 'irreversible', false],
  ['refund_status', '', 'read', false],
  ['HTTPOrderLookup', '', 'read', false],
])('%s (%s) is %s', (name, description, effect, unsure) => {
  expect(proposeTool({ ...tool(name), description }, new Date())).toMatchObject({ effect, unsure });
});
