// A bundle of its own, which main.ts loads only once there is work to do.

import { explainError, SetupError } from '../base/text/setup-error';
import { withModules } from '../suite/modules/host-process';
import { REMEDIES } from './access';
import { ALMANAC_COMMANDS } from './almanac-commands';
import { coverCommand } from './cover-command';
import { EPISODE_COMMANDS } from './episode-commands';
import { explainCommand } from './explain-command';
import { huntCommand } from './hunt-command';
import { EXIT, printJson, printProgress, printResult } from './output';
import { PLAY_COMMANDS } from './play-commands';
import { scoreCommand } from './score-command';
import { STORED_RUN_COMMANDS } from './stored-run-commands';
import { SUITE_COMMANDS } from './suite-commands';

const COMMANDS = {
  ...SUITE_COMMANDS,
  ...PLAY_COMMANDS,
  ...EPISODE_COMMANDS,
  ...STORED_RUN_COMMANDS,
  ...ALMANAC_COMMANDS,
  cover: coverCommand,
  explain: explainCommand,
  hunt: huntCommand,
  score: scoreCommand,
};

export type CommandName = keyof typeof COMMANDS;

/** Gives the exit code. Whatever goes wrong is told in a sentence, never as a stack trace. */
export async function execute(
  name: CommandName,
  path: string | string[] | undefined,
  flags: { json?: boolean },
): Promise<number> {
  try {
    return await withModules(async () => {
      const reply = await COMMANDS[name](path as never, flags as never);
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
