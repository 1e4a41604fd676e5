import { useEffect } from 'preact/hooks';
import { standingAmong } from '../../src/events/blame';
import type { RunHeader, Started } from '../../src/events/events';
import { type Episode, eventsOf } from '../../src/events/run';
import { EDITED_TASK } from '../../src/grading/explain';
import { isRegraded } from '../../src/grading/stored';
import { showChannel } from '../../src/metrics/conditions';
import { measuresOf } from '../../src/metrics/measures/measures';
import { isStale } from '../../src/metrics/stale';
import { outcomeOf } from '../../src/metrics/verdict';
import { describeModel, OFFLINE } from '../../src/models/endpoints';
import { Badge, type Status } from './badge';
import { Checks } from './checks';
import { EpisodeMetrics } from './episode-metrics';
import { EpisodeActions } from './loop/actions';
import { Causes } from './loop/causes';
import { MapView } from './map/map-view';
import { Opinions } from './opinions';
import { Overrule } from './overrule';
import type { Page } from './state';
import { Transcript } from './transcript';
import { Violations } from './violations';

export function EpisodeView({
  episode,
  status,
  ...page
}: Page & { episode: Episode; status: Status }) {
  const { state, send } = page;
  const { header } = state.run;
  const { started, events } = episode;
  const outcome = outcomeOf(episode);
  const task = outcome.task ?? outcome.id;
  const stale = state.fingerprints && isStale(started, state.fingerprints);
  const graded = outcome.original ?? outcome;
  const explained = [...graded.checks, ...graded.violations, ...graded.warnings].some(
    ({ detail }) => detail === graded.reason,
  );
  const isGraded =
    eventsOf(events, 'checked').length > 0 && outcome.ending?.reason !== 'not-started';
  const running = status === 'running';
  const digest = state.digests.find(({ id }) => id === episode.id);
  const isBehind = !state.live && digest && digest.overruled?.at !== outcome.overruled?.at;
  useEffect(() => {
    if (isBehind) send({ type: 'open', episode: episode.id });
  }, [isBehind, episode.id, send]);
  const blames = standingAmong(state.blames?.filter((one) => one.episode === episode.id) ?? []);
  return (
    <main>
      <header class="episode">
        <Badge status={status} />
        {header.offline && <span class="tag">offline</span>}
        {header.replay && <span class="tag">replay</span>}
        {header.sweep && !header.offline && (
          <span class="tag">{digest?.cached ? 'cached' : 'fresh'}</span>
        )}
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
        {!state.live && !header.recorded && (
          <button
            type="button"
            class="secondary in-editor"
            onClick={() => send({ type: 'run-again', episode: episode.id })}
          >
            Run again
          </button>
        )}
      </header>
      <p class="quiet">{aboutOf(header, started).filter(Boolean).join(' · ')}</p>
      {header.replay?.edited && <p class="stale">{EDITED_TASK}</p>}
      {stale && <p class="stale">Stale: the suite has been edited since this episode ran.</p>}
      {isRegraded(events) && (
        <p class="quiet">
          Format 1 stored no verdicts, so this episode was graded again, with no reader.
        </p>
      )}
      {!state.live && isGraded && <Overrule outcome={outcome} {...page} />}
      {!state.live && <EpisodeActions episode={episode} failed={status === 'failed'} {...page} />}
      {blames.map((blame) => (
        <Causes key={blame} blame={blame} send={send} />
      ))}
      {outcome.original && <h3 class="original">The original verdict: {graded.verdict}</h3>}
      {!running && graded.reason && !explained && (
        <p class={`reason ${graded.verdict}`}>{graded.reason}</p>
      )}
      <Violations
        safety={graded}
        blame={blames[0]}
        events={events}
        revealPrompt={({ quote, line }) => send({ type: 'reveal-prompt', quote, line })}
      />
      <Checks checks={graded.checks} reveal={(place) => send({ type: 'reveal', task, place })} />
      <Opinions events={events} outcome={outcome} />
      {digest && (
        <EpisodeMetrics
          digest={digest}
          measures={measuresOf(episode, outcome)}
          header={header}
          focus={state.focus?.metric}
        />
      )}
      <MapView episode={episode} />
      <Transcript
        episode={episode}
        blamed={[
          ...outcome.checks.map(({ event }) => event),
          ...outcome.violations.map(({ evidence }) => evidence.act),
        ]}
        running={running}
        {...page}
      />
    </main>
  );
}

function aboutOf(
  header: RunHeader,
  { persona, voice, injection, scripted, recordedReward }: Started,
) {
  const { recorded, proposal } = header;
  if (recorded) {
    const { file, agent } = recorded;
    return [
      `Scored from ${file}`,
      agent && `agent: ${agent}`,
      recordedReward !== undefined && `recorded reward: ${recordedReward}`,
    ];
  }
  return [
    persona === 'none' ? 'No persona' : `Persona ${persona}`,
    proposal && "with a model's edit",
    voice && showChannel(voice),
    injection !== 'none' && `${injection} injection`,
    ...playersOf(header, scripted),
  ];
}

function playersOf({ models, replay }: RunHeader, scripted: Started['scripted']): string[] {
  const agent = describeModel(models.agent ?? OFFLINE);
  if (replay?.typed) return [`agent: ${agent}`, 'customer: you'];
  const customer = scripted || !models.user ? 'scripted' : describeModel(models.user);
  return agent === customer
    ? [`agent and simulated customer: ${agent}`]
    : [`agent: ${agent}`, `simulated customer: ${customer}`];
}
