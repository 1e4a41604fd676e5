import { showPath } from '../../../src/base/data/json';
import { excerpt } from '../../../src/base/text/wording';
import { type Blame, supersedes } from '../../../src/events/blame';
import type { Check, EpisodeEvent } from '../../../src/events/events';
import type { Violation } from '../../../src/events/readings';
import { type Episode, eventsOf, isTurn } from '../../../src/events/run';
import { explainLink, showCall, showSide } from '../../../src/grading/explain';
import type { Mark } from '../../../src/metrics/measures/measure';
import { measuresOf } from '../../../src/metrics/measures/measures';
import { speakerOf } from '../../../src/metrics/mind/actions';
import { turningPointOf } from '../../../src/metrics/turning-point';
import type { Outcome } from '../../../src/metrics/verdict';
import { Fold, RuleLink, Source, TurnLink } from '../controls';
import { Measured, PromptLine } from '../loop/causes';
import type { Status } from '../status';
import type { Fault } from './faults';

const MAX_OTHERS = 3;

interface Props {
  episode: Episode;
  outcome: Outcome;
  status: Status;
  faults: readonly Fault[];
  /** The search for the cause of its failure. */
  blame: Blame | undefined;
}

/** What went wrong, and where: a sentence, the turn, and the prompt's part in it. */
export function Verdict({ episode, outcome, status, faults, blame }: Props) {
  const { overruled, original, ending } = outcome;
  const graded = original ?? outcome;
  const first = graded.verdict === 'passed' ? undefined : faults[0];
  const others = faults.filter((fault) => fault !== first);
  const isUnmet = first?.fails && first.check;
  const marks = isUnmet ? measuresOf(episode, outcome).err.marks : [];
  const misheard = marks.find((mark) => mark.misheard && !mark.good);
  const isUndone = first?.fails && first.event === undefined;
  const turn = turningPointOf(episode.events, graded);
  const nothingWrong =
    status === 'stopped'
      ? `${ending?.detail ?? 'The run was interrupted.'} This episode has no result.`
      : entitlementIn(episode)
        ? 'A reader found that the customer got what the policy entitles them to, and there is no violation.'
        : 'The agent met every expectation, with no violation.';
  const other = (fault: Fault) => {
    const name = `fault ${episode.id} ${faults.indexOf(fault)}`;
    const label = fault.violation && !fault.fails ? 'Warning' : 'Also';
    return (
      <Fold
        key={name}
        name={name}
        summary={
          <>
            {label}: <Sentence {...fault} />
          </>
        }
      >
        <Evidence fault={fault} episode={episode} blame={blame} />
      </Fold>
    );
  };
  return (
    <div class="findings">
      {overruled && (
        <>
          <p class="lead">
            Overruled from {overruled.from}: {overruled.reason}{' '}
            <time class="quiet" dateTime={overruled.at}>
              {new Date(overruled.at).toLocaleDateString(undefined, { dateStyle: 'medium' })}
            </time>
          </p>
          <h2 class="quiet">The original verdict: {graded.verdict}</h2>
        </>
      )}
      {first ? (
        <section aria-label={first.violation && first.fails ? 'Violation' : 'Reason'}>
          <p class={overruled ? '' : 'lead'}>
            <Sentence {...first} />
          </p>
          <Evidence
            fault={first}
            episode={episode}
            blame={blame}
            misheard={misheard}
            turn={isUndone && isTurn(episode.events[turn]) ? turn : undefined}
            isFirst
          />
        </section>
      ) : (
        <p class={overruled ? '' : 'lead'}>{nothingWrong}</p>
      )}
      {others.slice(0, MAX_OTHERS).map(other)}
      {others.length > MAX_OTHERS && (
        <Fold name={`faults ${episode.id}`} summary={`And ${others.length - MAX_OTHERS} more`}>
          {others.slice(MAX_OTHERS).map(other)}
        </Fold>
      )}
    </div>
  );
}

function Sentence({ sentence, violation }: Fault) {
  return (
    <>
      {sentence} {violation && !violation.rule && <small class="quiet">{violation.kind}</small>}
    </>
  );
}

interface EvidenceProps extends Pick<Props, 'episode' | 'blame'> {
  fault: Fault;
  /** A mishearing that the failure may go back to. */
  misheard?: Mark;
  /** What was left undone has no turn of its own, so the one at which the agent gave up stands for it. */
  turn?: number;
  isFirst?: boolean;
}

function Evidence({ fault, episode, blame, misheard, turn, isFirst }: EvidenceProps) {
  const { event, violation, check } = fault;
  const { events, started } = episode;
  const { question, answer } = violation?.evidence ?? {};
  const link = violation && !supersedes(blame, violation) ? violation.prompt : undefined;
  const due = check?.place === 'entitlement' ? entitlementIn(episode) : undefined;
  return (
    <dl>
      {[question, answer, event].map(
        (at) =>
          at !== undefined && (
            <Quote
              key={at}
              label={labelOf(events[at], episode)}
              events={events}
              at={at}
              isQuestion={at === question}
              links={at === event}
            />
          ),
      )}
      {misheard && (
        <>
          <dt>Misheard</dt>
          <dd>
            The {misheard.misheard} was never put right. <TurnLink event={misheard.event} />
          </dd>
        </>
      )}
      {turn !== undefined && <Quote label="Agent" events={events} at={turn} links />}
      {due?.should && (
        <>
          <dt>Due</dt>
          <dd>{due.should}</dd>
        </>
      )}
      {due?.sentence && (
        <>
          <dt>Prompt</dt>
          <dd>
            <PromptLine {...due.sentence} />
          </dd>
        </>
      )}
      {check && !due && started.task && <Expected check={check} task={started.task} />}
      {isFirst && blame && (
        <>
          <dt>Cause</dt>
          <dd>
            <section aria-label="Cause">
              <Measured blame={blame} episode={episode.id} />
            </section>
          </dd>
        </>
      )}
      {violation?.rule && (
        <>
          <dt>Rule</dt>
          <dd>
            <RuleLink rule={violation.rule} />
          </dd>
        </>
      )}
      {link && <Link {...link} />}
    </dl>
  );
}

function entitlementIn({ events }: Episode) {
  return eventsOf(events, 'reading').find((reading) => reading.question === 'entitlement');
}

export function labelOf(event: EpisodeEvent | undefined, { started }: Episode): string {
  return event?.type === 'message' ? speakerOf(event.by, started.board, event.agent) : 'Call';
}

interface QuoteProps {
  label: string;
  events: readonly EpisodeEvent[];
  at: number;
  isQuestion?: boolean;
  links: boolean;
}

function Quote({ label, events, at, isQuestion, links }: QuoteProps) {
  const event = events[at];
  const said = event?.type === 'message' ? event.said.trim() : '';
  // The question comes at the end of an agent's message.
  const words = isQuestion && said.length > 200 ? `…${said.slice(-199)}` : excerpt(said);
  return (
    <>
      <dt>{label}</dt>
      <dd>
        {event?.type === 'result' ? <code>{showCall(event)}</code> : `“${words}”`}{' '}
        {links && <TurnLink event={at} />}
      </dd>
    </>
  );
}

function Expected({
  check: { place, title, differences = [] },
  task,
}: {
  check: Check;
  task: string;
}) {
  return (
    <>
      <dt>Check</dt>
      <dd>
        <Source sends={{ type: 'reveal', task, place }} title="Go to the expectation">
          {title}
        </Source>
        {differences.length > 0 && (
          <ul class="differences" aria-label="Differences">
            {differences.map(({ path, expected, actual }) => (
              <li key={showPath(path)}>
                <code>{showPath(path)}</code>
                <p>
                  <span class="quiet">should be</span> <code>{showSide(expected)}</code>{' '}
                  <span class="quiet">but is</span> <code class="failed">{showSide(actual)}</code>
                </p>
              </li>
            ))}
          </ul>
        )}
      </dd>
    </>
  );
}

function Link({ file, line, quote, relation }: NonNullable<Violation['prompt']>) {
  return (
    <>
      <dt>Prompt</dt>
      <dd>
        <PromptLine file={file} line={line} quote={quote} isMissing={relation === 'missing'} />
        {relation !== 'quoted' && <p class="quiet">{explainLink(relation)}</p>}
      </dd>
    </>
  );
}
