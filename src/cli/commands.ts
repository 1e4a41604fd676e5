// A bundle of its own, which main.ts loads only once there is work to do.

import { explainError, SetupError } from '../base/text/setup-error';
import { withModules } from '../suite/modules/host-process';
import { REMEDIES } from './access';
import { EXIT, printJson, printProgress, printResult } from './output';
import type { Reply } from './reply';

/** A group is loaded only if none before it has the command, so that a run starts without the rest. */
const GROUPS = [
  async () => (await import('./play-commands')).PLAY_COMMANDS,
  async () => (await import('./stored-run-commands')).STORED_RUN_COMMANDS,
  async () => (await import('./suite-commands')).SUITE_COMMANDS,
  async () => (await import('./episode-commands')).EPISODE_COMMANDS,
  async () => (await import('./almanac-commands')).ALMANAC_COMMANDS,
  async () => ({
    cover: (await import('./cover-command')).coverCommand,
    explain: (await import('./explain-command')).explainCommand,
    hunt: (await import('./hunt-command')).huntCommand,
    score: (await import('./score-command')).scoreCommand,
  }),
];

type Command = (path: never, flags: never) => Reply | Promise<Reply>;

async function commandOf(name: string): Promise<Command> {
  for (const load of GROUPS) {
    const command = ((await load()) as Record<string, Command>)[name];
    if (command) return command;
  }
  throw new Error(`There is no command "${name}".`);
}

/** Gives the exit code. Whatever goes wrong is told in a sentence, never as a stack trace. */
export async function execute(
  name: string,
  path: string | string[] | undefined,
  flags: { json?: boolean },
): Promise<number> {
  try {
    return await withModules(async () => {
      const reply = await (await commandOf(name))(path as never, flags as never);
      if (flags.json) printJson(await reply.json());
      else if (reply.text) printResult(await reply.text());
      return reply.exitCode ?? EXIT.passed;
    });
  } catch (thrown) {
    const error = explainError(thrown, REMEDIES);
    printProgress(`rehearse: ${error}`);
    if (flags.json)
      printJson({ error, findings: thrown instanceof SetupError ? thrown.findings : [] });
    return EXIT.badInput;
  }
}
