import { type Command, Option } from 'commander';
import { wholeNumber, withModelFlags } from './flags';

/** The commands that go back to a stored run. */
export function addLoop(command: (usage: string, description: string) => Command): void {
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

  onRun(
    'compare [runs...]',
    'say whether run B did better than run A (default: the last, and the one before)',
  )
    .usage('[options] [A] [B]')
    .option('--task <id>', 'show the conversations of this task (default: the first that changed)');

  withModelFlags(
    onEpisode('replay [run]', "keep the start of an episode, and go on with today's prompt"),
  )
    .option(
      '--from <n>',
      'the first message to play anew (default: the one that went wrong)',
      wholeNumber(0),
    )
    .option('--take-over', 'play the customer yourself, a line at a time');

  onEpisode('save [run]', 'turn an episode, or a scored log, into a scripted task').option(
    '--id <id>',
    "the new task's id",
  );

  withModelFlags(onEpisode('blame [run]', 'find the sentences of the prompt that cause a failure'))
    .option('--from <n>', "explain this message of the agent's", wholeNumber(0))
    .option('--says <words>', 'with --from: explain why it says these words')
    .option('--max-calls <n>', 'the most requests to make (default: 150)', wholeNumber(0))
    .option(
      '--seed <n>',
      'decides which sentences are left out together (default: 0)',
      wholeNumber(0),
    )
    .option('--dry-run', 'say what it would cost, and call no model');

  withModelFlags(
    onEpisode('fix [run]', 'ask a model for an edit, and test it without changing the prompt'),
  )
    .option('--max-calls <n>', 'stop after so many requests to models', wholeNumber(0))
    .option('--accept', 'write the edit that this run tested into the prompt');
}
