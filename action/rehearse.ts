import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Finding } from '../src/base/text/finding';
import { SetupError } from '../src/base/text/setup-error';
import { withoutCommands } from './runner';

/** GitHub's tokens, and the files through which a step can steer the one that holds ours. */
const WITHHELD = /^(?:GH_TOKEN|GITHUB_(?:TOKEN|ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)|ACTIONS_\w+)$/;

/** Runs a command with `--json`, and throws its error if it gives no result. No shell reads the arguments. */
export async function rehearse<Json>(command: string, ...args: string[]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)),
  );
  const [printed, [code, signal]] = await withoutCommands(() => {
    // The runner reads stderr apart, so there progress could arrive once commands are on again.
    const child = spawn(process.execPath, [join(__dirname, 'cli.js'), command, '--json', ...args], {
      env,
      stdio: ['ignore', 'pipe', process.stdout],
    });
    // The runner signals only this process, and a sweep that is told stores what it has.
    const stop = () => child.kill('SIGINT');
    process.on('SIGINT', stop).on('SIGTERM', stop);
    return Promise.all([text(child.stdout), once(child, 'close')]).finally(() =>
      process.off('SIGINT', stop).off('SIGTERM', stop),
    );
  });
  if (signal || !printed.startsWith('{'))
    throw new SetupError(`"rehearse ${command}" ended with ${signal ?? code}, and gave no result.`);
  const json: Json & { error?: string; findings?: Finding[] } = JSON.parse(printed);
  if (json.error) throw new SetupError(json.error, { findings: json.findings });
  return { code: code as number, json: json as Json };
}
