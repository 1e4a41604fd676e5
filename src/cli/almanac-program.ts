import type { Command } from 'commander';
import { repeated, wholeNumber, withServerFlags } from './flags';

type AddCommand = (usage: string, description: string, parent: Command) => Command;

export function addAlmanac(program: Command, command: AddCommand): void {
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
