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

const lineOf = (action) =>
  `${JSON.stringify({ version: 1, ...label(action, { rationale: 'Déjà vu 🙂' }) })}\n`;
const utf8 = (text) => Buffer.from(text);
const utf16le = (text) => Buffer.from(text, 'utf16le');
const utf16be = (text) => utf16le(text).swap16();
const readBytes = (...parts) =>
  readCorrections(workspace({ '.rehearse/labels.jsonl': Buffer.concat(parts) }));
const whole = (...actions) => actions.map((action) => label(action, { rationale: 'Déjà vu 🙂' }));

test('a line that a crash cut at any byte, or padded with NULs, loses only itself', async () => {
  const torn = utf8(lineOf(2).trim());
  for (let end = 0; end < torn.length; end++) {
    for (const padding of [0, 1, 512]) {
      const damage = [torn.subarray(0, end), Buffer.alloc(padding)];
      expect(await readBytes(utf8(lineOf(1)), ...damage, utf8(`\n${lineOf(3)}`))).toEqual(
        whole(1, 3),
      );
    }
  }
});

test('a file that holds only what a crash left has no labels, and takes new ones', async () => {
  for (const damage of [Buffer.alloc(512), utf8(`\n${lineOf(1)}`).subarray(0, -5)]) {
    expect(await readBytes(damage)).toEqual([]);
    expect(await readBytes(damage, utf8(`\n${lineOf(2)}`))).toEqual(whole(2));
  }
});

test.each([utf8, utf16le, utf16be])(
  'with a byte-order mark and any line ends, a cut character loses only its line (%#)',
  async (encode) => {
    for (const lineEnd of ['\n', '\r\n', '\r']) {
      const text = `\uFEFF${lineOf(1)}${lineOf(2)}`.replaceAll('\n', lineEnd);
      expect(await readBytes(encode(text), encode('{"é').subarray(0, -1))).toEqual(whole(1, 2));
    }
  },
);

test.each([utf16le, utf16be])(
  'UTF-16 without a byte-order mark is refused (%#)',
  async (encode) => {
    const refusal = 'labels.jsonl seems to be UTF-16 without a byte-order mark. Save it as UTF-8.';
    await expect(readBytes(encode(lineOf(1)))).rejects.toThrow(refusal);
    // A label that is added later must not hide the loss of the others.
    await expect(readBytes(encode(`\n${lineOf(1)}`), utf8(`\n${lineOf(2)}`))).rejects.toThrow(
      refusal,
    );
  },
);

test('a label is not added to a file in UTF-16, where it would be lost', async () => {
  const dir = workspace({ '.rehearse/labels.jsonl': utf16le(`\uFEFF${lineOf(1)}`) });
  expect(() => storeCorrection(dir, whole(2)[0])).toThrow('Save it as UTF-8');
  expect(await readCorrections(dir)).toEqual(whole(1));
});
