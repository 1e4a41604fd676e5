import { count, excerpt } from '../../../src/base/text/wording';
import type { Blame } from '../../../src/events/blame';
import { type Episode, numbersOf } from '../../../src/events/run';
import { isStaleCause } from '../../../src/metrics/stale';
import { OFFLINE_BLAME, showEvidence, showOutcome } from '../../../src/workflows/blame/wording';
import { Source, TurnLink } from '../controls';
import { usePage } from '../page';
import type { State } from '../state';

/** What a search found, which may have been made for the same failure in another episode. */
export function Measured({ blame, episode }: { blame: Blame; episode: string }) {
  const { causes, offline, calls, model, run, failure } = blame;
  const { state, shown } = usePage();
  const isOwn = run === state.run.header.id && blame.episode === episode;
  return (
    <>
      {(causes.length === 0 || failure.picked) && <p>{showOutcome(blame)}</p>}
      {causes.map((cause) => (
        <div key={`${cause.file} ${cause.line} ${cause.column}`}>
          <PromptLine file={cause.file} line={cause.line} quote={cause.text} />
          <p>{showEvidence(cause)}</p>
        </div>
      ))}
      <p class="quiet">
        {offline ? OFFLINE_BLAME : `Measured in ${count(calls, 'call')} to ${model}.`}
        {!isOwn && ' The search was for the same failure in another episode.'}
        {!shown?.stale &&
          isOutdated(blame, state) &&
          ' The suite has been edited since, so it may no longer hold.'}
      </p>
    </>
  );
}

export function isOutdated(blame: Blame, { fingerprints }: State): boolean {
  return fingerprints !== undefined && isStaleCause(blame, fingerprints);
}

/** The answer to "Why?". The turn may well have been right. */
export function Explanation({ blame, episode }: { blame: Blame; episode: Episode }) {
  const { message } = blame.failure;
  const [at] = [...numbersOf(episode.events)].find(([, number]) => number === message) ?? [];
  return (
    <section class="step" aria-label={`Why message ${message}`}>
      <h2>
        Why message {message}? {at !== undefined && <TurnLink event={at} />}
      </h2>
      <Measured blame={blame} episode={episode.id} />
    </section>
  );
}

interface LineProps {
  file?: string;
  line?: number;
  quote: string;
  /** It is what the prompt lacks, so there is nothing to quote. */
  isMissing?: boolean;
}

export function PromptLine({ file, line = 1, quote, isMissing }: LineProps) {
  return (
    <p>
      {file && (
        <Source sends={{ type: 'reveal-prompt', quote, line }} title="Go to the line">
          {isMissing ? file : `${file}:${line}`}
        </Source>
      )}{' '}
      {!isMissing && <strong>“{excerpt(quote)}”</strong>}
    </p>
  );
}
