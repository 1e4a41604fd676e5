import Mocha from 'mocha';

export async function run() {
  const mocha = new Mocha({ timeout: 40_000, color: false });
  // This makes `describe` and `it` global, as loading a file from disk would.
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  await import('./running');
  await import('./editing');
  await import('./linting');
  return new Promise((done) => {
    const runner = mocha.run(() => done(runner.stats));
  });
}
