import { type Command, InvalidArgumentError } from 'commander';
import type { Shard } from '../events/matrix';

export const METRICS_FLAG = [
  '--metrics',
  'print the table of metrics, and what was spent',
] as const;

export const JUDGE_FLAG = [
  '--judge <name>',
  "the model that reads and judges, at --base-url if given (default: the suite's)",
  repeated,
] as const;

export function wholeNumber(least: number) {
  return (typed: string) => {
    if (/^\d{1,15}$/.test(typed) && Number(typed) >= least) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function repeated(typed: string, earlier: string[] = []): string[] {
  return [...earlier, typed];
}

export function dollars(typed: string): number {
  if (/^\$?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?$/.test(typed)) return Number(typed.replace('$', ''));
  throw new InvalidArgumentError('Give an amount in dollars, such as 2.50.');
}

export function shard(typed: string): Shard {
  const [, index = 0, of = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(typed)?.map(Number) ?? [];
  if (index >= 1 && index <= of) return { index, of };
  throw new InvalidArgumentError('Give a part and the number of parts, from 1/4 to 4/4, say.');
}

export function withServerFlags(command: Command, server = "the model's server"): Command {
  return command
    .option('--base-url <url>', server)
    .option('--api-key-env <name>', 'the environment variable with the key for --base-url');
}

export function withModelFlags(command: Command): Command {
  return withServerFlags(
    command.option('--model <name>', 'the model for the agent and the customer, or "offline"'),
    'the server for the agent and the customer',
  );
}

/** The flags that `run` and `sweep` share. */
export function withPlayFlags(command: Command): Command {
  return withModelFlags(command)
    .option(...JUDGE_FLAG)
    .option(...METRICS_FLAG)
    .option('--task <ids>', 'only these tasks', repeated)
    .option('--tag <tags>', 'only tasks with one of these tags', repeated)
    .option('--persona <ids>', "these personas in place of each task's own", repeated)
    .option('--modality <names>', 'text or voice', repeated)
    .option('--injection <names>', 'none, persona or context', repeated)
    .option('--trials <n>', 'episodes for each task and condition', wholeNumber(1))
    .option('--concurrency <n>', 'episodes at a time (default: 4)', wholeNumber(1))
    .option('--seed <n>', 'the seed of all randomness (default: 0)', wholeNumber(0))
    .addHelpText('after', '\nList several ids, tags or names with commas, or repeat the flag.');
}
