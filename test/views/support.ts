import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stateOf } from '../../src/views/standing';
import { Engine } from '../../src/views/worker/engine';
import { ROOT } from '../support/workspace';

/** The editor's own worker on a suite, without the editor. */
export function editorOn(dir) {
  const engine = new Engine(join(ROOT, 'dist/worker.js'));
  onTestFinished(() => engine.dispose());
  const ask = (job, input = {}, options = {}) =>
    engine.ask(job, { dir, unsaved: {}, overrides: {}, keys: {}, ...input }, options);
  return {
    ask,
    /** The next job starts a thread that remembers nothing. */
    reload: () => engine.dispose(),
    state: async () =>
      stateOf(await ask('inspect', { trusted: true }), (await ask('results')).results),
    async rows(limit = 50) {
      for (;;) {
        const listing = await ask('runRows', { limit });
        if (listing.rows.every(({ counts, problem }) => counts || problem)) return listing;
      }
    },
  };
}
