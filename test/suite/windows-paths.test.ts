import { expect, test, vi } from 'vitest';
import { SuiteReader } from '../../src/suite/reader';

vi.mock('node:path', async (original) => (await original<typeof import('node:path')>()).win32);

test('an unsaved edit is read whatever the case of its drive letter', () => {
  const unsaved = { 'd:\\shop\\prompt.md': 'Other.', 'c:\\shop\\prompt.md': 'Edited.' };
  expect(new SuiteReader('C:\\shop', { unsaved }).text('prompt.md')).toBe('Edited.');
});
