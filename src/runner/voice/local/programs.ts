import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, delimiter, isAbsolute, join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { SetupError } from '../../../base/text/setup-error';
import { excerpt, sentence } from '../../../base/text/wording';
import { ModelError } from '../../../models/chat-model';

// Only these can be run. A suite may come from anyone, so it has no way to name a program.
const PROGRAMS = {
  'whisper-cli': {
    variable: 'REHEARSE_WHISPER',
    install: '`brew install whisper-cpp` or `conda install -c conda-forge whisper.cpp`',
  },
  piper: { variable: 'REHEARSE_PIPER', install: '`pipx install piper-tts`' },
  'espeak-ng': {
    variable: 'REHEARSE_ESPEAK',
    install: '`sudo apt install espeak-ng` or `brew install espeak-ng`',
  },
};
type ProgramName = keyof typeof PROGRAMS;

/** Whisper gains little from more than four. */
export const THREADS = Math.min(4, Math.ceil(availableParallelism() / 2));
// Each process holds a model in memory and keeps its threads busy, however many episodes run.
const inTurn = pLimit(Math.min(4, Math.floor(availableParallelism() / THREADS)));

/** Runs a program with `input` on stdin and no shell, and gives its output. */
export type Program = (args: string[], input: string, signal: AbortSignal) => Promise<string>;

/** Throws a `SetupError` that names every one that is missing, so that one round installs them all. */
export function requirePrograms(names: readonly ProgramName[]): void {
  const problems = names.filter((name) => !locate(name)).map(describeMissing);
  if (problems.length > 0) throw new SetupError(problems.join('\n'));
}

export function program(name: ProgramName, timeoutSeconds: number): Program {
  const path = locate(name);
  if (!path) throw new SetupError(describeMissing(name));
  const run: Program = (args, input, signal) => {
    signal.throwIfAborted();
    // Python reads stdin in the system's code page unless it is told otherwise.
    const env = { ...process.env, PYTHONUTF8: '1' };
    const options = { env, signal, timeout: Math.ceil(timeoutSeconds * 1000), windowsHide: true };
    return new Promise((succeed, fail) => {
      const child = execFile(path, args, options, (error, stdout, stderr) => {
        if (signal.aborted) return fail(signal.reason);
        if (!error) return succeed(stdout);
        const lastWords = stderr.trim().split('\n').at(-1) || `exit ${error.signal ?? error.code}`;
        const problem = error.killed
          ? `did not finish within ${timeoutSeconds} s (limits.timeout)`
          : `failed: ${excerpt(lastWords)}`;
        fail(new ModelError(sentence(`${basename(path)} ${problem}`)));
      });
      // A program that ends early closes its stdin, and its exit says more than that does.
      child.stdin?.on('error', () => {}).end(input);
    });
  };
  return (...call) => inTurn(run, ...call);
}

function describeMissing(name: ProgramName): string {
  const { variable, install } = PROGRAMS[name];
  const problem = process.env[variable]
    ? `${variable} names ${process.env[variable]}, which is not a program`
    : `The local voice channel needs ${name}, which is not on PATH`;
  return `${problem}. Install it with ${install}, or set ${variable} to its path.`;
}

/** Relative folders on PATH are passed over, since they would find a program inside the suite. */
function locate(name: ProgramName): string | undefined {
  const named = process.env[PROGRAMS[name].variable];
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return (named ? [resolve(named)] : folders.map((folder) => join(folder, file))).find(canRun);
}

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
