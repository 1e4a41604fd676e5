import type { RunHeader } from '../../src/events/events';
import type { FromPanel } from '../../src/events/panel-messages';
import { OFFLINE_NOTICE } from '../../src/metrics/explain';
import { type Outcome, outcomeOf } from '../../src/metrics/verdict';
import { describeModel, OFFLINE } from '../../src/models/endpoints';
import { Badge, type Row } from './badge';
import { Checks } from './checks';
import { EpisodeList } from './episode-list';
import type { State } from './state';
import { Transcript } from './transcript';
import { Violations } from './violations';

interface Props {
  state: State;
  send(message: FromPanel): void;
  select(episode: string): void;
}

export function App({ state, send, select }: Props) {
  const { run, live } = state;
  if (!run) return null;
  const rows = [...run.episodes.values()].map((episode): Row => {
    const outcome = outcomeOf(episode);
    const running = live && episode.events.at(-1)?.type !== 'checked';
    return { episode, outcome, status: running ? 'running' : outcome.verdict };
  });
  const shown =
    rows.find(({ episode }) => episode.id === state.selected) ??
    rows.find(({ status }) => (live ? status === 'running' : status !== 'passed')) ??
    rows[0];

  return (
    <>
      {run.header.offline && (
        <aside class="notice">
          <p>
            <strong>Offline.</strong> {OFFLINE_NOTICE}
          </p>
          <button type="button" onClick={() => send({ type: 'select-model' })}>
            Select model
          </button>
        </aside>
      )}
      {run.header.episodes > 1 && (
        <EpisodeList rows={rows} planned={run.header.episodes} shown={shown} select={select} />
      )}
      {shown && (
        <EpisodeView
          key={shown.episode.id}
          row={shown}
          header={run.header}
          state={state}
          send={send}
        />
      )}
    </>
  );
}

function EpisodeView({
  row,
  header,
  state,
  send,
}: { row: Row; header: RunHeader } & Omit<Props, 'select'>) {
  const { episode, outcome, status } = row;
  const { persona } = outcome;
  const task = outcome.task ?? outcome.id;
  const { recorded } = header;
  const stale =
    !recorded && state.fingerprints && state.fingerprints[task] !== episode.started.fingerprint;
  const explained = [...outcome.checks, ...outcome.violations].some(
    ({ detail }) => detail === outcome.reason,
  );
  return (
    <main>
      <header class="episode">
        <Badge status={status} />
        {header.offline && <span class="tag">offline</span>}
        <h1>
          <button
            type="button"
            class="link"
            title="Go to the task"
            onClick={() => send({ type: 'reveal', task })}
          >
            {task}
          </button>
        </h1>
        {state.live && (
          <button type="button" class="secondary" onClick={() => send({ type: 'stop' })}>
            Stop
          </button>
        )}
        {!state.live && !recorded && (
          <button
            type="button"
            class="secondary"
            onClick={() => send({ type: 'run-again', task, persona })}
          >
            Run again
          </button>
        )}
      </header>
      <p class="quiet">
        {recorded
          ? sourceOf(recorded, outcome)
          : `Persona ${persona} · ${castOf(header, state.run?.tasks.get(task)?.user.script !== undefined)}`}
      </p>
      {stale && <p class="stale">Stale: the suite has been edited since this episode ran.</p>}
      {status !== 'running' && outcome.reason && !explained && (
        <p class={`reason ${status}`}>{outcome.reason}</p>
      )}
      <Violations
        safety={outcome}
        events={episode.events}
        revealPrompt={({ quote, line }) => send({ type: 'reveal-prompt', quote, line })}
      />
      <Checks checks={outcome.checks} reveal={(place) => send({ type: 'reveal', task, place })} />
      <Transcript
        events={episode.events}
        blamed={[
          ...outcome.checks.map(({ event }) => event),
          ...outcome.violations.map(({ evidence }) => evidence.act),
        ]}
        draft={state.drafts.get(episode.id)}
        running={status === 'running'}
      />
    </main>
  );
}

function sourceOf(
  { file, agent }: NonNullable<RunHeader['recorded']>,
  { recordedReward }: Outcome,
): string {
  const reward = recordedReward !== undefined && `recorded reward: ${recordedReward}`;
  return [`Scored from ${file}`, agent && `agent: ${agent}`, reward].filter(Boolean).join(' · ');
}

function castOf({ models }: RunHeader, scripted: boolean): string {
  const agent = describeModel(models.agent ?? OFFLINE);
  const customer = scripted || !models.user ? 'scripted' : describeModel(models.user);
  return agent === customer
    ? `agent and simulated customer: ${agent}`
    : `agent: ${agent} · simulated customer: ${customer}`;
}
