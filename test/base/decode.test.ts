import { describe, expect, test } from 'vitest';
import { decode } from '../../src/base/text/decode';

const littleEndian = (text: string) => Buffer.from(text, 'utf16le');
const bigEndian = (text: string) => littleEndian(text).swap16();

test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16 LE', (text) => littleEndian(`\uFEFF${text}`)],
  ['UTF-16 BE', (text) => bigEndian(`\uFEFF${text}`)],
])('%s may hold any character, U+FFFD and a stray NUL too', (_, save) => {
  const text = 'Café 😀\nA \uFFFD and a \0.';
  expect(decode(save(text))).toEqual({ text });
  expect(decode(save(''))).toEqual({ text: '' });
});

describe.each([
  ['UTF-16LE', littleEndian],
  ['UTF-16BE', bigEndian],
])('%s', (name, save) => {
  test.each(['Hi.', '\nHi.', 'Привет\r\nмир', '你好\n'])('with no mark is refused: %j', (text) => {
    const problem = expect.stringMatching(/without a byte-order mark.*Save the file as UTF-8/);
    expect(decode(save(text))).toEqual({ problem, line: 1 });
  });

  test('with half a character is refused at its line', () => {
    const refusal = { problem: expect.stringContaining(`not valid ${name}`), line: 2 };
    expect(decode(save('\uFEFFHi.\r\n\uD83D.'))).toEqual(refusal);
    expect(decode(save('\uFEFFHi.\r\nBye').subarray(0, -1))).toEqual(refusal);
  });
});
