import module from 'node:module';
import { type Command, CommanderError } from 'commander';
import { messageOf } from '../base/text/wording';
import { EXIT, printJson, printProgress } from './output';
import { createProgram } from './program';

/** Why stdout could not be written, if it could not. */
let unwritten: string | undefined;

/** Waits for the output, and not for idle connections. */
function exit(code: number): void {
  process.stdout.write('', () =>
    // A stream tells its error after the callback of the write.
    setImmediate(() => {
      if (unwritten) printProgress(`rehearse: cannot write the result: ${unwritten}`);
      process.stderr.write('', () => process.exit(unwritten ? EXIT.badInput : code));
    }),
  );
}

function fail(error: string): void {
  if (process.argv.includes('--json')) printJson({ error, findings: [] });
  exit(EXIT.badInput);
}

process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (code !== 'EPIPE') unwritten ??= message;
});
// Progress that cannot be written is dropped.
process.stderr.on('error', () => {});
process.once('uncaughtException', (thrown) => {
  printProgress(`rehearse: ${messageOf(thrown)}`);
  fail(messageOf(thrown));
});
// Only a command that has finished gives another code.
process.exitCode = EXIT.badInput;

createProgram(async (path, flags, chosen: Command) => {
  // From Node 22.1 on, this spares some of a short command's time.
  (module as { enableCompileCache?(): void }).enableCompileCache?.();
  const { execute } = await import('./commands');
  exit(await execute(chosen.name(), path, flags));
})
  .parseAsync()
  .catch((thrown) => {
    // Commander has already said its piece.
    if (!(thrown instanceof CommanderError)) throw thrown;
    if (thrown.exitCode === 0) exit(EXIT.passed);
    else fail(thrown.message);
  });
