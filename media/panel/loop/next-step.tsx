import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Blame } from '../../../src/events/blame';
import { type Episode, eventsOf, numbersOf } from '../../../src/events/run';
import type { FromPanel } from '../../../src/formats/panel-messages';
import type { Outcome } from '../../../src/metrics/verdict';
import { ownAgentOf } from '../../../src/models/endpoints';
import { Action } from '../controls';
import { Overrule } from '../episode/overrule';
import { goTo, type Page, usePage } from '../page';
import { canResume, isSeveral, type Row } from '../rows';
import type { State } from '../state';
import { Explanation, isOutdated } from './causes';
import { Mending } from './mending';

const NEXT_STEP = 'next-step';

interface Props {
  episode: Episode;
  outcome: Outcome;
  row: Row;
  blames: readonly Blame[];
}

/** The one thing to do next with an episode that has ended, and quietly all the others. */
export function NextStep(props: Props) {
  const { episode, outcome, row, blames } = props;
  const page = usePage();
  const { state, choices, inEditor } = page;
  const step = state.steps?.[episode.id] ?? {};
  const stage = Object.entries(step)
    .flatMap(([field, value]) => (value ? field : []))
    .join();
  const section = useRef<HTMLElement>(null);
  const before = useRef(stage);
  // A step comes into view when it begins. After that it follows only a user who is still with it.
  useLayoutEffect(() => {
    const isFollowed = section.current?.contains(document.activeElement);
    if (stage !== before.current && (!before.current || isFollowed))
      section.current?.scrollIntoView({ block: 'nearest' });
    before.current = stage;
  }, [stage]);
  if (!inEditor) return null;

  const { search, busy, problem, fix, tested, accepted } = step;
  const isPending = search || busy || problem || (fix && !accepted && tested?.works !== false);
  const offers = state.live ? {} : offersFor(props, page);
  const wanted = accepted ? ['Run again'] : tested ? ['Try a fix'] : preferred(props, state);
  const next = isPending ? undefined : wanted.find((label) => offers[label]);
  const labels = Object.keys(offers).sort((a, b) => Number(b === next) - Number(a === next));
  const isGraded = row.status !== 'stopped' && eventsOf(episode.events, 'checked').length > 0;
  return (
    <section ref={section} id={NEXT_STEP} class="next" aria-label="Next step" tabIndex={-1}>
      {blames
        .filter(({ failure }) => failure.picked)
        .map((blame) => (
          <Explanation key={blame.failure.message} blame={blame} episode={episode} />
        ))}
      <div aria-live="polite">{stage && <Mending step={step} episode={episode.id} />}</div>
      {offers['Continue the take-over'] && choices.typed.line && (
        <p>You had typed: “{choices.typed.line}”</p>
      )}
      <div class="row">
        {labels.map(
          (label) =>
            offers[label] && (
              <Action
                key={label}
                sends={offers[label]}
                look={label === next ? 'primary' : undefined}
              >
                {label}
              </Action>
            ),
        )}
        {!state.live && isGraded && <Overrule outcome={outcome} />}
      </div>
    </section>
  );
}

/** What can be asked for, by the words on its button. */
function offersFor(
  { episode, outcome, row, blames }: Props,
  { state }: Page,
): Record<string, FromPanel | false | undefined> {
  const { header } = state.run;
  const { id } = episode;
  const { search, busy, fix, tested, accepted } = state.steps?.[id] ?? {};
  const isAlone = !isSeveral(header);
  const hasTask = !header.recorded && !header.hunt && !header.varied;
  const ending = outcome.ending?.reason ?? 'cancelled';
  const failed = row.status === 'failed' && canReplay(episode, state);
  const canMend = failed && usesPrompt(state) && !search && !busy;
  const isRefused = ending === 'model-error';
  const [cause] = blames.find(({ failure }) => !failure.picked)?.causes ?? [];
  const from = ([...numbersOf(episode.events).values()].at(-1) ?? -1) + 1;
  const isInterrupted = header.replay?.typed && ending === 'cancelled';
  const isResult = row.status !== 'stopped' && !isRefused;
  return {
    'Continue the take-over': isInterrupted && { type: 'take-over', episode: id, from },
    Resume: isAlone && !isResult && !isRefused && canResume(state) && { type: 'resume' },
    'Find the cause': canMend && { type: 'find-cause', episode: id },
    'Try a fix': canMend &&
      !header.offline &&
      (!fix || Boolean(tested ?? accepted)) && { type: 'try-fix', episode: id },
    'Edit the sentence': header.offline &&
      cause && { type: 'reveal-prompt', quote: cause.text, line: cause.line },
    [isRefused ? 'Retry' : 'Run again']: hasTask && { type: 'run-again', episode: id },
    'Select model': isRefused && !header.offline && { type: 'select-model' },
    Replay: failed && { type: 'replay', episode: id },
    Compare: isResult && isAlone && hasTask && { type: 'compare' },
    'Save as task': isResult && { type: 'save-task', episode: id },
  };
}

/** The first of these that is on offer is the next step. A plain pass needs none. */
function preferred({ row: { status, stale }, blames }: Props, state: State): string[] {
  const { replay } = state.run.header;
  const blame = blames.find((one) => !one.failure.picked && !isOutdated(one, state));
  const again = ['Continue the take-over', 'Resume', 'Retry', 'Run again'];
  if (stale || status === 'stopped') return again;
  if (replay?.typed) return ['Continue the take-over', 'Save as task', 'Retry'];
  if (status === 'ungraded') return again;
  if (status === 'passed') return replay ? ['Compare'] : [];
  if (blame?.outcome === 'not-repeated') return again;
  const mend = blame && blame.outcome !== 'inconclusive' ? ['Try a fix', 'Edit the sentence'] : [];
  return [...mend, 'Find the cause', ...again, 'Save as task'];
}

/** They go with a message, or with the first call of a message that has no words. */
export function TurnActions({
  episode,
  by,
  from,
}: {
  episode: Episode;
  by: 'agent' | 'user';
  from: number | undefined;
}) {
  const { state, inEditor, send } = usePage();
  if (!inEditor || state.live || !canReplay(episode, state)) return null;
  const here = { episode: episode.id, from };
  const askWhy = () => {
    send({ type: 'find-cause', ...here });
    goTo(NEXT_STEP);
  };
  return (
    <span class="turn-actions">
      <Action
        sends={{ type: 'replay', ...here }}
        title="Keep what came before, and go on with today's prompt"
      >
        Replay <span class="if-wide">from here</span>
      </Action>
      <Action sends={{ type: 'take-over', ...here }} title="The same, with you as the customer">
        Take over
      </Action>
      {by === 'agent' && usesPrompt(state) && (
        <button type="button" title="Find the sentences that cause this" onClick={askWhy}>
          Why?
        </button>
      )}
    </span>
  );
}

function canReplay({ started: { task } }: Episode, { fingerprints }: State): boolean {
  return fingerprints?.tasks[task ?? ''] !== undefined;
}

function usesPrompt({ run }: State): boolean {
  const own = ownAgentOf(run.header.models);
  return !own || Boolean(own.uses_prompt);
}
