import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

export async function run() {
  const mocha = new Mocha({ timeout: 40_000, color: false });
  // This makes `describe` and `it` global, as loading a file from disk would.
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  await import('./running');
  await import('./editing');
  const failures = await new Promise((done) => mocha.run(done));
  if (failures > 0 || mocha.suite.total() === 0)
    throw new Error(`${failures} editor tests failed.`);
  writeFileSync(process.env.PASSED_MARKER, '');
}
