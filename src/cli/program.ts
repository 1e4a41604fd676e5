import { Command, Option } from 'commander';
import { version } from '../../package.json';
import { EXPECTED } from '../workflows/replay/expected';
import {
  dollars,
  JUDGE_FLAG,
  METRICS_FLAG,
  repeated,
  shard,
  wholeNumber,
  withModelFlags,
  withPlayFlags,
  withServerFlags,
} from './flags';
import { writeOut } from './output';

type AddCommand = (usage: string, description: string, parent?: Command) => Command;

/** Every command and flag, for parsing, `--help` and the manual. `action` runs the chosen command. */
export function createProgram(action: Parameters<Command['action']>[0]): Command {
  const program = new Command('rehearse')
    .description("Tests an agent's system prompt against simulated customers.")
    .version(version)
    .addHelpText(
      'after',
      '\nExit codes: 0 all passed, 1 a failure or an error finding, 2 bad input or set-up,\n3 nothing failed but something is ungraded.',
    )
    .configureOutput({ writeOut })
    .exitOverride();
  const command: AddCommand = (usage, description, parent = program) =>
    parent
      .command(usage)
      .description(description)
      .option('--json', 'print one JSON document and nothing else')
      .action(action);

  const onSuite = (usage: string, description: string) =>
    command(usage, description).option('--suite <dir>', 'the suite, in place of the argument');

  withServerFlags(
    command('init [dir]', 'write a working suite; never overwrites')
      .option('--template <name>', 'blank (default), retail, telecom, map-task or module')
      .option('--from <prompt>', 'write it for this system prompt, in place of a template')
      .option('--tools <file>', "with --from: the agent's OpenAI tool definitions")
      .option('--model <name>', "with --from: the suite's model, which also drafts it"),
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

  withModelFlags(onSuite('cover [suite]', 'show which sentences of the prompt are tested'))
    .option(...JUDGE_FLAG)
    .option('--mutate', 'leave sentences out, and see whether a task then fails')
    .option('--max-calls <n>', 'the most requests to make (default: 2000)', wholeNumber(0))
    .option('--concurrency <n>', 'episodes at a time (default: 4)', wholeNumber(1))
    .option('--seed <n>', 'the seed of all randomness (default: 0)', wholeNumber(0))
    .option('--dry-run', 'say what it would cost, and call no model');

  withModelFlags(
    onSuite(
      'hunt [suite]',
      'look for customers who make the agent break a rule, and save each as a task',
    ),
  )
    .option(...JUDGE_FLAG)
    .option('--rule <ids>', 'only these rules or safety checks', repeated)
    .option('--max-calls <n>', 'the most requests to make (default: 150)', wholeNumber(0))
    .option('--concurrency <n>', 'episodes at a time (default: 4)', wholeNumber(1))
    .option('--yes', "go on although the agent's tools are real")
    .option('--dry-run', 'say what it would cost, and call no model');

  command(
    'merge [shards...]',
    "join a sweep's shards, given as files, folders or run ids, into one run",
  )
    .option('--suite <dir>', 'the suite to store the run in')
    .option(...METRICS_FLAG);

  command('report [run]', 'write a report of a stored run (default: last)')
    .option(
      '--format <name>',
      'html, markdown, junit, csv, sarif or baseline (default: by --out, or markdown)',
    )
    .option('--out <file>', 'write it here in place of printing it')
    .option('--suite <dir>', 'the suite that has the run');

  addLoop(command);

  withServerFlags(
    command(
      'score <paths...>',
      'find the bad conversations in logs, traces or tau2-bench results: files, folders, or - for stdin',
    )
      .option('--tau2-data <dir>', "tau2-bench's data/tau2/domains, for retail and telecom results")
      .option('--irreversible <tools>', 'tools whose calls cannot be undone', repeated)
      .option(
        '--suite <dir>',
        'the suite whose rules, tools and tasks apply, and which stores the run',
      )
      .option('--task <id>', "the suite's task for every log")
      .option(
        '--judge <name>',
        'a model to read consent, claims, rules and what each customer was entitled to',
        repeated,
      )
      .option('--sample <n>', 'score only so many conversations, chosen at random', wholeNumber(1))
      .option('--seed <n>', 'decides which are chosen (default: 0)', wholeNumber(0))
      .option('--max-cost <dollars>', 'stop before spending more', dollars)
      .option('--max-calls <n>', 'stop after so many requests to models', wholeNumber(0))
      .option('--resume', 'go on with the last scoring of these logs')
      .option('--dry-run', 'say what it would cost, and call no model')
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

/** The commands that go back to a stored run. */
function addLoop(command: AddCommand): void {
  const onRun = (usage: string, description: string) =>
    command(usage, description).option('--suite <dir>', 'the suite that has the run');
  const onEpisode = (usage: string, description: string) =>
    onRun(usage, description).option(
      '--episode <id>',
      "an episode's id, or its task's (default: the first that failed)",
    );

  onRun('overrule [run]', "put your own verdict in place of an episode's (default run: last)")
    .requiredOption('--episode <id>', "an episode's id, or its task's if that has only one")
    .option('--verdict <verdict>', 'passed, failed or ungraded')
    .option('--reason <text>', 'why, which reports show')
    .addOption(
      new Option('--undo', 'bring back the original verdict').conflicts(['verdict', 'reason']),
    );

  withModelFlags(
    onRun(
      'compare [runs...]',
      'say what run B broke or bettered, against run or baseline A (default: what the last edit did)',
    )
      .usage('[options] [A] [B]')
      .option(
        '--task <id>',
        'show the conversations of this task (default: the first that changed)',
      )
      .option('--format <name>', "text, or markdown for a pull request's comment")
      .option('--out <file>', 'write the comment here')
      .option('--confirm', 'play the doubtful tasks again before deciding'),
  )
    .option(...JUDGE_FLAG)
    .option('--concurrency <n>', 'episodes at a time (default: 4)', wholeNumber(1))
    .option('--max-cost <dollars>', 'stop before spending more', dollars)
    .option('--max-calls <n>', 'stop after so many requests to models', wholeNumber(0));

  withModelFlags(
    onEpisode('replay [run]', "keep the start of an episode, and go on with today's prompt"),
  )
    .option(
      '--from <n>',
      'the first message to play anew (default: the one that went wrong)',
      wholeNumber(0),
    )
    .option('--take-over', 'play the customer yourself, a line at a time');

  withServerFlags(
    onEpisode('save [run]', 'turn an episode, or a scored log, into a task').option(
      '--judge <name>',
      'a model to find the names in a log (default: the one that scored it)',
      repeated,
    ),
    "the judge's server",
  )
    .option('--id <id>', "the new task's id")
    .addOption(
      new Option(
        '--expect <what>',
        "what should happen: the original task's expectations, what was played, or nothing changed",
      ).choices(EXPECTED),
    )
    .addOption(
      new Option('--should <statement>', 'what should happen, for a judge to rule on').conflicts(
        'expect',
      ),
    );

  withModelFlags(onEpisode('blame [run]', 'find the sentences of the prompt that cause a failure'))
    .option('--from <n>', "explain this message of the agent's", wholeNumber(0))
    .option('--says <words>', 'with --from: explain why it says these words')
    .option(
      '--max-calls <n>',
      'the most requests to make (default: 150, or 450 for what was left undone)',
      wholeNumber(0),
    )
    .option(
      '--seed <n>',
      'decides which sentences are left out together (default: 0)',
      wholeNumber(0),
    )
    .option('--dry-run', 'say what it would cost, and call no model');

  withServerFlags(
    onRun('explain [run]', 'find where the customer and the agent misunderstood each other')
      .option('--episode <id>', "only this episode, or this task's")
      .option('--failed', 'only those that failed')
      .option('--lanes', 'predict the beliefs at each action instead')
      .option('--model <name>', 'the model to ask (default: the reader)')
      .option(...JUDGE_FLAG),
  )
    .option('--concurrency <n>', 'calls at a time (default: 4)', wholeNumber(1))
    .option('--max-cost <dollars>', 'stop before spending more', dollars)
    .option('--max-calls <n>', 'stop after so many requests to models', wholeNumber(0))
    .option('--dry-run', 'say what it would cost, and call no model');

  withModelFlags(
    onEpisode('fix [run]', 'ask a model for an edit, and test it without changing the prompt'),
  )
    .option('--max-calls <n>', 'stop after so many requests to models', wholeNumber(0))
    .option('--accept', 'write the edit that this run tested into the prompt');
}

function addAlmanac(program: Command, command: AddCommand): void {
  const almanac = program
    .command('almanac')
    .description("measure, train and feed predictors of mental models, on ALMANAC's session files");

  withServerFlags(
    command(
      'eval <dir>',
      'score predictors on the sessions below a folder, beside two baselines',
      almanac,
    )
      .option('--weights <file>', 'weights for the local predictor, from "almanac train"')
      .option('--model <name>', 'also score this model'),
  )
    .option(
      '--given <names>',
      'what predictors get beside the history: none, labels, profile or both (default: all that the sessions have)',
      repeated,
    )
    .option('--limit <n>', 'score only so many actions, spread over the sessions', wholeNumber(1))
    .option('--concurrency <n>', 'calls at a time (default: 4)', wholeNumber(1))
    .option('--dry-run', 'count the calls, and call no model');

  command('train <dir>', 'fit the local predictor to the sessions below a folder', almanac)
    .requiredOption('--out <file>', 'the file of weights to write')
    .option('--seed <n>', 'the seed of the folds and of the fitting (default: 0)', wholeNumber(0))
    .option('--force', 'overwrite a file that holds something other than weights');

  command(
    'export [run]',
    'write a stored run (default: last), or a folder of sessions, with its labels',
    almanac,
  )
    .requiredOption('--out <path>', 'a folder for almanac, a file for chat')
    .option('--format <name>', 'almanac or chat (default: chat if --out ends in .jsonl)')
    .option('--suite <dir>', 'the suite that has the run')
    .option('--predictions', "fill in a run's missing labels with predicted ones")
    .option('--force', 'overwrite files that are there');

  command('open <dir>', 'store sessions as a run, for the panel and for reports', almanac).option(
    '--suite <dir>',
    'the suite to store the run in',
  );
}
