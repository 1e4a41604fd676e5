import { afterAll, expect, test, vi } from 'vitest';
import { SuiteLoader } from '../../src/suite/loader';

vi.mock('node:path', async (original) => (await original<typeof import('node:path')>()).win32);
// Test files may share a process, and with it modules that hold the other kind of path.
vi.hoisted(() => vi.resetModules());
afterAll(() => void vi.resetModules());

test('an unsaved edit is read whatever the case of its drive letter', () => {
  const unsaved = { 'd:\\shop\\prompt.md': 'Other.', 'c:\\shop\\prompt.md': 'Edited.' };
  expect(new SuiteLoader('C:\\shop', { unsaved }).text('prompt.md')).toBe('Edited.');
});
