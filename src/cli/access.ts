// What the command line lends to a workflow.

import { NO_ENV_FILES } from '../base/text/server-url';
import { type Remedies, SetupError } from '../base/text/setup-error';
import { type Access, type ModelChoices, overridesOf, programAccess } from '../models/access';
import { choose, type Endpoint, OFFLINE } from '../models/endpoints';
import { printProgress } from './output';

export const REMEDIES: Required<Remedies> = {
  'agree-to-server': 'To agree, give that address with --base-url.',
  'change-model': '',
  'check-key-variable': (cause) => `--api-key-env: ${cause}`,
  'check-server': (cause) => `--base-url: ${cause}`,
  'give-key': `${NO_ENV_FILES}.`,
  'limit-calls': 'Or use --max-calls.',
  'name-episode': 'Name an episode with --episode.',
  'name-expectation':
    'Use --expect original, played or unchanged, or --should "a statement for the judge".',
  'name-judge': 'Name one under models.judge in rehearse.yaml, or with --judge.',
  'name-judge-of-logs': 'Name one with --judge.',
  'name-judge-of-server': () => '--base-url is the server of the judge. Add --judge NAME.',
  'name-key-variable':
    'To send a key to the server in --base-url, name its variable with --api-key-env NAME.',
  'name-message': 'Use --from N.',
  'name-message-of-words': () => '--says needs --from N, the message that says it.',
  'name-model': 'Name one in rehearse.yaml, or with --model.',
  'name-model-of-server': () =>
    '--base-url needs a model. Add --model NAME, or name one in rehearse.yaml.',
  'name-runs': 'Name two runs.',
  'name-server': () => '--api-key-env: Name its server with --base-url.',
  'name-suite': 'Name the suite with --suite.',
  'name-task': 'Give one with --task.',
  'name-tau2-data': 'Name its folder with --tau2-data.',
  overwrite: 'Choose another --out, or add --force.',
  'propose-fix': '"rehearse fix" without --accept proposes one.',
  'score-with-task': 'To give a log its task, score it with --suite and --task.',
  'score-with-tau2-data': 'Or score it with --tau2-data in the imported suite.',
  'try-again': '',
  'use-same-model': 'To resume it, give the same --model and --base-url.',
  'write-baseline': 'Use "rehearse report --format baseline --out FILE".',
};

export function accessOf(flags: ModelChoices, signal?: AbortSignal): Access {
  return { ...programAccess(flags, REMEDIES, signal), notify: printProgress };
}

/** The model that the flags name, for a command that has no suite to name one. */
export function endpointOf(flags: ModelChoices): Endpoint | undefined {
  const chosen = choose(undefined, overridesOf(flags));
  if (chosen !== OFFLINE) return chosen;
  if (flags.baseUrl) throw new SetupError('--base-url needs a model. Add --model NAME.');
  return undefined;
}

/** Lets Ctrl+C cancel `work`. Only the first is caught, so a second ends the process at once. */
export async function cancellably<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const cancel = new AbortController();
  const stop = () => cancel.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    return await work(cancel.signal);
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

/** The names in a flag that may be repeated, and may list several with commas. */
export function namesIn(values: readonly string[]): string[] {
  return values.flatMap((value) => value.split(',').map((name) => name.trim()));
}
