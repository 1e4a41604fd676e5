// A bundle of its own, which main.ts loads only once there is work to do.

import { explainError, SetupError } from '../base/text/setup-error';
import { withModules } from '../suite/modules/host-process';
import { REMEDIES } from './access';
import { ALMANAC_COMMANDS } from './almanac';
import { blameCommand } from './blame';
import { check } from './check';
import { compareCommand } from './compare';
import { EXIT } from './exit-codes';
import { fix } from './fix';
import { importSuite } from './import';
import { init } from './init';
import { lint } from './lint';
import { merge } from './merge';
import { printJson, printProgress } from './output';
import { overrule } from './overrule';
import { replay } from './replay';
import { reportCommand } from './report';
import { run } from './run';
import { save } from './save';
import { scoreCommand } from './score';
import { sweep } from './sweep';

const COMMANDS = {
  init,
  check,
  lint,
  run,
  sweep,
  merge,
  report: reportCommand,
  overrule,
  compare: compareCommand,
  replay,
  save,
  blame: blameCommand,
  fix,
  score: scoreCommand,
  tau2: importSuite,
  ...ALMANAC_COMMANDS,
};

export type CommandName = keyof typeof COMMANDS;

/** Gives the exit code. Whatever goes wrong is told in a sentence, never as a stack trace. */
export async function execute(
  name: CommandName,
  path: string | string[] | undefined,
  flags: { json?: boolean },
): Promise<number> {
  try {
    return await withModules(() => COMMANDS[name](path as never, flags as never));
  } catch (thrown) {
    const error = explainError(thrown, REMEDIES);
    printProgress(`rehearse: ${error}`);
    if (flags.json)
      printJson({ error, findings: thrown instanceof SetupError ? thrown.findings : [] });
    return EXIT.badInput;
  }
}
