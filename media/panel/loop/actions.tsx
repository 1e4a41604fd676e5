import type { Episode } from '../../../src/events/run';
import type { Page, State } from '../state';

/** What can be done with an episode that has ended. */
export function EpisodeActions({
  episode,
  failed,
  state,
  send,
}: Page & { episode: Episode; failed: boolean }) {
  const { header } = state.run;
  const action = (
    type: 'find-cause' | 'try-fix' | 'replay' | 'save-task',
    label: string,
    style = 'secondary',
  ) => (
    <button type="button" class={style} onClick={() => send({ type, episode: episode.id })}>
      {label}
    </button>
  );
  const canMend = failed && canReplay(episode, state);
  return (
    <p class="steps in-editor">
      {canMend && action('find-cause', 'Find the cause', '')}
      {canMend && !header.offline && action('try-fix', 'Try a fix')}
      {canMend && action('replay', 'Replay')}
      {header.episodes === 1 && !header.sweep && !header.recorded && (
        <button
          type="button"
          class="secondary"
          title="Compare with previous run"
          onClick={() => send({ type: 'compare' })}
        >
          Compare
        </button>
      )}
      {action('save-task', 'Save as task')}
    </p>
  );
}

/** They go under a message, or under the first call of a message that has no words. */
export function TurnActions({
  episode,
  index,
  from,
  state,
  send,
}: Page & { episode: Episode; index: number; from: number | undefined }) {
  const [before, event] = [episode.events[index - 1], episode.events[index]];
  const message =
    event?.type === 'result' && before?.type === 'message' && !before.said ? before : event;
  if (message?.type !== 'message' || message.greeting || !canReplay(episode, state)) return null;
  const action = (type: 'find-cause' | 'take-over' | 'replay', label: string, title: string) => (
    <button
      type="button"
      class="link turn"
      title={title}
      onClick={() => send({ type, episode: episode.id, from })}
    >
      {label}
    </button>
  );
  return (
    <span class="turn-actions in-editor">
      {action('replay', 'Replay from here', "Keep what came before, and go on with today's prompt")}
      {action('take-over', 'Take over', 'The same, with you as the customer')}
      {message.by === 'agent' && action('find-cause', 'Why?', 'Find the sentences that cause this')}
    </span>
  );
}

function canReplay({ started: { task } }: Episode, { fingerprints }: State): boolean {
  return fingerprints?.tasks[task ?? ''] !== undefined;
}
