import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;
const project = (name: string, include: string[], timeout: number, more = {}) => ({
  test: { name, include, testTimeout: timeout, hookTimeout: timeout, ...more },
});

export default defineConfig({
  test: {
    projects: [
      project('unit', ['test/**/*.test.ts'], MINUTE, {
        exclude: ['test/{editor,live,package}/**'],
      }),
      project('editor', ['test/editor/*.test.ts'], 3 * MINUTE, {
        fileParallelism: false,
        // The workbench has races of its own. A test that passes only on its second try is shown as retried.
        retry: 1,
        expect: { poll: { timeout: MINUTE / 2, interval: 100 } },
      }),
      project('package', ['test/package/*.test.ts'], 6 * MINUTE),
      project('conformance', ['conformance/*.test.ts'], 3 * MINUTE),
      project('live', ['test/live/*.test.ts'], 30 * MINUTE, { fileParallelism: false }),
    ],
  },
});
