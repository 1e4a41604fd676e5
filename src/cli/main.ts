import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { version } from '../../package.json';
import type { CommandName } from './commands';
import { EXIT } from './exit-codes';
import { printJson, printProgress } from './output';

function wholeNumber(least: number) {
  return (typed: string) => {
    if (/^\d{1,15}$/.test(typed) && Number(typed) >= least) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

function repeated(typed: string, earlier: string[] = []): string[] {
  return [...earlier, typed];
}

/** A suite's module may have left a timer running, which would keep the process alive. */
function exit(code: number): void {
  process.exitCode = code;
  process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}

function createProgram(): Command {
  const program = new Command('rehearse')
    .description("Tests an agent's system prompt against simulated customers.")
    .version(version)
    .addHelpText(
      'after',
      '\nExit codes: 0 all passed, 1 a failure or an error finding, 2 bad input or set-up,\n3 nothing failed but something is ungraded.',
    )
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

  command('init [dir]', 'write a working suite; never overwrites').option(
    '--template <name>',
    'blank, retail, telecom or module',
    'blank',
  );

  command('check [suite]', "validate a suite and run each task's reference solution");

  command('lint [paths...]', "find unsafe sentences in a suite's prompt, or in any prompt file")
    .option('--review', 'also ask a model, which reads other languages and subtler wording')
    .option('--model <name>', "the reviewing model (default: the suite's judge or agent)")
    .option('--base-url <url>', 'its server');

  command('run [suite]', 'play and grade episodes: each task with its own persona, once')
    .option('--task <ids>', 'only these tasks', repeated)
    .option('--tag <tags>', 'only tasks with one of these tags', repeated)
    .option('--persona <ids>', "these personas in place of each task's own", repeated)
    .option('--modality <names>', 'text (default) or voice', repeated)
    .option('--injection <names>', 'none (default), persona or context', repeated)
    .option('--trials <n>', 'episodes for each task and condition (default: 1)', wholeNumber(1))
    .option('--model <name>', 'the model for the agent and the customer, or "offline"')
    .option('--base-url <url>', 'an OpenAI-compatible server for the agent and the customer')
    .option('--concurrency <n>', 'episodes at a time (default: 4)', wholeNumber(1))
    .option('--seed <n>', 'the seed of all randomness (default: 0)', wholeNumber(0))
    .option('--transcript', 'print each conversation')
    .addHelpText('after', '\nList several ids, tags or names with commas, or repeat the flag.');

  command('score <file>', 'grade tau2-bench results, or OpenAI message logs in JSON or JSON Lines')
    .option('--tau2-data <dir>', "tau2-bench's data/tau2/domains, for retail and telecom results")
    .option('--irreversible <tools>', 'tools whose calls cannot be undone', repeated)
    .option('--suite <dir>', 'the suite that has the tasks of plain logs, and stores the run')
    .option('--task <id>', "the suite's task for every log")
    .option('--judge <name>', 'a model to rule on statements and give a second opinion', repeated)
    .option('--base-url <url>', "the judge's server")
    .option('--transcript', 'print each conversation');

  const importing = program
    .command('import')
    .description('make a suite from the data of another tool');
  command('tau2 <data-dir>', 'make a suite from a tau2-bench data folder', importing)
    .requiredOption('--domain <name>', 'retail, telecom or telecom-workflow')
    .requiredOption('--out <dir>', 'the folder to write the suite to');
  return program;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});
process.on('uncaughtException', ({ message }) => {
  printProgress(
    `rehearse: an error was thrown outside any tool call, perhaps by a promise or timer that a domain module left running: ${message}`,
  );
  process.exit(EXIT.badInput);
});

createProgram()
  .parseAsync()
  .catch((thrown) => {
    // Commander has already said its piece on stderr.
    if (!(thrown instanceof CommanderError)) throw thrown;
    if (thrown.exitCode === 0) return;
    process.exitCode = EXIT.badInput;
    if (process.argv.includes('--json')) printJson({ error: thrown.message, findings: [] });
  });
