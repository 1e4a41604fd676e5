import { expect, test, vi } from 'vitest';

// Test files may share their modules, so this one loads a copy of its own.
vi.doMock('node:path', async (original) => (await original()).win32);
const { inAnyCase, isAtOrBelow, isSamePath } = await import('../../src/base/text/paths?windows');
vi.doUnmock('node:path');

test('on Windows, letter case does not tell two paths apart', () => {
  expect(isSamePath('c:/shop/prompt.md', 'C:/Shop/prompt.md')).toBe(true);
  expect(isSamePath('c:/shop/prompt.md', 'd:/shop/prompt.md')).toBe(false);
});

test.each([
  ['C:/shop', true],
  ['C:/Shop/tasks/a.task.yaml', true],
  ['c:/shop/..notes', true],
  ['c:/shopping/a.task.yaml', false],
  ['c:/', false],
  ['d:/shop/a.task.yaml', false],
])('whether %s is at or below c:/shop: %s', (path, expected) => {
  expect(isAtOrBelow(path, 'c:/shop')).toBe(expected);
});

test('a glob can take each letter in either case', () => {
  expect(inAnyCase('**/a.{b,c}')).toBe('**/[aA].{[bB],[cC]}');
});
