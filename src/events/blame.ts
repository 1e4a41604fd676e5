import { groupBy } from '../base/data/collections';
import * as s from '../base/data/shape';
import { rate } from './guard';
import type { RunHeader } from './header';
import type { Violation } from './readings';

export type Cause = s.TypeOf<typeof cause>;
const cause = s.fields({
  ...s.location,
  text: s.text,
  /** The failure's rate with the sentence, less its rate without. */
  effect: s.number,
  /** Fresh samples each way. */
  trials: s.whole,
  failures: s.fields({ with: s.whole, without: s.whole }),
  p: s.number,
  /** It says what another sentence says too, and the two were left out together. */
  twin: s.maybe(s.fields({ file: s.text, line: s.whole })),
});

/** What leaving sentences out showed about one failure. */
export type Blame = s.TypeOf<typeof blame>;
export const blame = s.fields({
  run: s.text,
  episode: s.text,
  task: s.text,
  /** The turn's fingerprint when the samples were taken. */
  fingerprint: s.trusted<string>(),
  model: s.text,
  offline: s.trusted<boolean>(),
  /** The number of the agent's message, what it did there, the kind of violation if that is one, and the episode's `cause`. */
  failure: s.fields({
    message: s.whole,
    deed: s.text,
    kind: s.maybe(s.word<Violation['kind']>()),
    cause: s.maybe(s.text),
    picked: s.mark,
  }),
  outcome: s.oneOf('found', 'not-repeated', 'no-sentence', 'together', 'inconclusive', 'stopped'),
  /** Why it stopped. */
  stopped: s.maybe(s.trusted<string>()),
  /** The samples with the whole prompt. */
  baseline: rate,
  /** Strongest first. */
  causes: s.trusted<Cause[]>(s.list(cause)),
  calls: s.whole,
  cost: s.either(s.number, s.oneOf(null)),
});

/** What is known of an episode's causes: its own searches, and those for the same failure of its task. */
export function blamesOf(
  all: readonly Blame[],
  run: Pick<RunHeader, 'id' | 'offline'>,
  episode: { id: string; task: string | null; cause?: string },
): Blame[] {
  const isOwn = (one: Blame) => one.run === run.id && one.episode === episode.id;
  const isAlike = ({ task, offline, failure }: Blame) =>
    task === episode.task &&
    offline === run.offline &&
    !failure.picked &&
    failure.cause !== undefined &&
    failure.cause === episode.cause;
  return standingAmong(all.filter((one) => isOwn(one) || isAlike(one)));
}

/** Of each thing that was searched for, the newest answer, or else the newest try. The failure itself comes first. */
function standingAmong(blames: readonly Blame[]): Blame[] {
  return [...groupBy(blames, ({ failure }) => `${failure.message} ${failure.deed}`).values()]
    .flatMap((own) => own.findLast(({ outcome }) => outcome !== 'inconclusive') ?? own.slice(-1))
    .reverse()
    .sort((a, b) => Number(a.failure.picked ?? false) - Number(b.failure.picked ?? false));
}

/** Whether a measurement has replaced the guess at a violation's line. Where no sentence matters, a missing rule stands. */
export function supersedes(blame: Blame | undefined, { kind, prompt }: Violation): boolean {
  if (blame?.failure.kind !== kind || prompt?.relation === 'quoted') return false;
  return (
    blame.outcome === 'found' || (blame.outcome === 'no-sentence' && prompt?.relation === 'invited')
  );
}
