import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { messageOf } from '../base/text/wording';
import { addAlmanac } from './almanac-program';
import type { CommandName } from './commands';
import { EXIT } from './exit-codes';
import {
  dollars,
  METRICS_FLAG,
  repeated,
  shard,
  wholeNumber,
  withPlayFlags,
  withServerFlags,
} from './flags';
import { addLoop } from './loop-program';
import { printJson, printProgress, writeOut } from './output';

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

function createProgram(): Command {
  const program = new Command('rehearse')
    .description("Tests an agent's system prompt against simulated customers.")
    .version(version)
    .addHelpText(
      'after',
      '\nExit codes: 0 all passed, 1 a failure or an error finding, 2 bad input or set-up,\n3 nothing failed but something is ungraded.',
    )
    .configureOutput({ writeOut })
    .exitOverride();
  const command = (usage: string, description: string, parent = program) =>
    parent
      .command(usage)
      .description(description)
      .option('--json', 'print one JSON document and nothing else')
      .action(async (path, flags, chosen: Command) => {
        const { execute } = await import('./commands');
        exit(await execute(chosen.name() as CommandName, path, flags));
      });

  const onSuite = (usage: string, description: string) =>
    command(usage, description).option('--suite <dir>', 'the suite, in place of the argument');

  withServerFlags(
    command('init [dir]', 'write a working suite; never overwrites')
      .option('--template <name>', 'blank (default), retail, telecom, map-task or module')
      .option('--from <prompt>', 'write it for this system prompt, in place of a template')
      .option('--tools <file>', "with --from: the agent's OpenAI tool definitions")
      .option('--model <name>', "with --from: the suite's model, which also drafts tasks"),
  );

  withServerFlags(
    onSuite('check [suite]', "validate a suite and run each task's reference solution").option(
      '--judge <name>',
      "also show this model's score in the exam for readers",
    ),
  );

  withServerFlags(
    command('lint [paths...]', "find unsafe sentences in a suite's prompt, or in any prompt file")
      .option('--review', 'also ask a model, which reads other languages and subtler wording')
      .option('--model <name>', "the reviewing model (default: the suite's judge or agent)"),
  );

  withPlayFlags(
    onSuite('run [suite]', 'play and grade episodes: each task with its own persona, once'),
  ).option('--transcript', 'print each conversation');

  withPlayFlags(
    onSuite('sweep [suite]', 'play the whole matrix under "sweep", reusing cached answers'),
  )
    .option('--dry-run', 'say what it would cost, and call no model')
    .option('--resume', 'go on with the last sweep, playing only what is unfinished')
    .option('--no-cache', 'ask the models afresh')
    .option('--shard <i/n>', 'play only the i-th of n parts, counting from 1', shard)
    .option('--max-cost <dollars>', 'stop before spending more', dollars)
    .option('--max-calls <n>', 'stop after so many requests to models', wholeNumber(0));

  command(
    'merge [shards...]',
    "join a sweep's shards, given as files, folders or run ids, into one run",
  )
    .option('--suite <dir>', 'the suite to store the run in')
    .option(...METRICS_FLAG);

  command('report [run]', 'write a report of a stored run (default: last)')
    .option(
      '--format <name>',
      'html, markdown, junit, csv or sarif (default: by --out, or markdown)',
    )
    .option('--out <file>', 'write it here in place of printing it')
    .option('--suite <dir>', 'the suite that has the run');

  addLoop(command);

  withServerFlags(
    command(
      'score <file>',
      'grade tau2-bench results, or OpenAI message logs in JSON or JSON Lines',
    )
      .option('--tau2-data <dir>', "tau2-bench's data/tau2/domains, for retail and telecom results")
      .option('--irreversible <tools>', 'tools whose calls cannot be undone', repeated)
      .option('--suite <dir>', 'the suite that has the tasks of plain logs, and stores the run')
      .option('--task <id>', "the suite's task for every log")
      .option(
        '--judge <name>',
        'a model to read consent and claims, rule on statements and give a second opinion',
        repeated,
      )
      .option('--concurrency <n>', 'conversations at a time (default: 4)', wholeNumber(1))
      .option(...METRICS_FLAG)
      .option('--transcript', 'print each conversation'),
    "the judge's server",
  );

  const importing = program
    .command('import')
    .description('make a suite from the data of another tool');
  command('tau2 <data-dir>', 'make a suite from a tau2-bench data folder', importing)
    .requiredOption('--domain <name>', 'retail, telecom or telecom-workflow')
    .requiredOption('--out <dir>', 'the folder to write the suite to');

  addAlmanac(program, command);
  return program;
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

createProgram()
  .parseAsync()
  .catch((thrown) => {
    // Commander has already said its piece.
    if (!(thrown instanceof CommanderError)) throw thrown;
    if (thrown.exitCode === 0) exit(EXIT.passed);
    else fail(thrown.message);
  });
