import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;
const SLOW = { name: 'slow', description: 'Many seeds, a long wait or a signal.' };
/** These replace a module, so they cannot share a process with other files. */
const MOCKING = [
  'test/base/paths.test.ts',
  'test/suite/windows-paths.test.ts',
  'test/trust/bounds.test.ts',
];
const project = (name: string, include: string[], timeout: number, more = {}) => ({
  test: { name, include, tags: [SLOW], testTimeout: timeout, hookTimeout: timeout, ...more },
});

export default defineConfig(({ mode }) => ({
  test: {
    // Many quick tests sit out a retry's pause, which leaves a core to another file.
    maxWorkers: availableParallelism() + (mode === 'full' ? 0 : 1),
    projects: [
      project('unit-mocking', MOCKING, MINUTE),
      project('unit', ['test/**/*.test.ts'], MINUTE, {
        exclude: ['test/{editor,page,live,package}/**', ...MOCKING],
        isolate: mode === 'full',
      }),
      project('editor', ['test/{editor,page}/*.test.ts'], 3 * MINUTE, {
        fileParallelism: false,
        expect: { poll: { timeout: MINUTE / 2, interval: 100 } },
      }),
      project('package', ['test/package/*.test.ts'], 6 * MINUTE),
      project('conformance', ['conformance/*.test.ts'], 3 * MINUTE),
      project('live', ['test/live/*.test.ts'], 30 * MINUTE, { fileParallelism: false }),
    ],
  },
}));
