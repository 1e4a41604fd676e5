import { useEffect } from 'preact/hooks';
import { blamesOf } from '../../../src/events/blame';
import type { RunHeader, Started } from '../../../src/events/events';
import type { Episode } from '../../../src/events/run';
import { EDITED_TASK } from '../../../src/grading/explain';
import { isRegraded } from '../../../src/grading/stored';
import { showChannel } from '../../../src/metrics/conditions';
import { outcomeOf } from '../../../src/metrics/verdict';
import { describeAgent, describeModel } from '../../../src/models/endpoints';
import { Caveats, labelsOf } from '../caveats';
import { Sections, Source } from '../controls';
import { Transcript } from '../conversation/transcript';
import { NextStep } from '../loop/next-step';
import { MapView } from '../map/map-view';
import { Misunderstanding } from '../mind/misunderstanding';
import { usePage, usePinned } from '../page';
import { isSeveral, type Row } from '../rows';
import { Badge, Tags } from '../status';
import { checksSection } from './checks';
import { faultsIn } from './faults';
import { metricsSection } from './metrics';
import { opinionsSection } from './opinions';
import { rulesSection } from './rules';
import { Verdict } from './verdict';

export function EpisodeView({ episode, row }: { episode: Episode; row: Row }) {
  const { state, send } = usePage();
  const { header } = state.run;
  const { id, started, events } = episode;
  const { status, digest, stale } = row;
  const heading = usePinned<HTMLElement>('top');
  const outcome = outcomeOf(episode);
  const task = outcome.task ?? id;
  const isOver = status !== 'running' && status !== 'waiting';
  const isResult = isOver && status !== 'stopped';
  // The episode has been overruled or resumed since its conversation was sent.
  const isBehind =
    isResult &&
    digest &&
    (digest.overruled?.at !== outcome.overruled?.at || digest.verdict !== outcome.verdict);
  useEffect(() => {
    if (isBehind) send({ type: 'open', episode: id });
  }, [isBehind, id, send]);
  const blames = blamesOf(state.blames ?? [], header, { ...outcome, cause: digest?.cause });
  const blame = blames.find(({ failure }) => !failure.picked);
  const faults = isResult ? faultsIn(outcome.original ?? outcome, events) : [];
  return (
    <article tabIndex={-1}>
      <header ref={heading} class="episode row">
        <Badge status={status} />
        <h1>
          <Source sends={{ type: 'reveal', task }} title="Go to the task">
            {task}
          </Source>
        </h1>
        <Tags
          of={[
            ...labelsOf(header),
            started.voice?.backend === 'simulated' && 'simulated voice',
            digest?.cached && 'cached',
          ]}
        />
      </header>
      {isOver && (
        <Verdict
          episode={episode}
          outcome={outcome}
          faults={faults}
          blame={blame}
          status={status}
        />
      )}
      {isOver && stale && (
        <p class="ungraded">Stale: the suite has been edited since this episode ran.</p>
      )}
      {header.replay?.edited && <p class="ungraded">{EDITED_TASK}</p>}
      {isResult && isRegraded(events) && (
        <p class="quiet">
          Format 1 stored no verdicts, so this episode was graded again, with no reader.
        </p>
      )}
      {isOver && <NextStep episode={episode} outcome={outcome} row={row} blames={blames} />}
      {isResult && <Misunderstanding episode={episode} failed={outcome.verdict === 'failed'} />}
      {!isSeveral(header) && <Caveats />}
      {isResult && (
        <Sections
          of={[
            checksSection((outcome.original ?? outcome).checks, task),
            rulesSection(events),
            digest && metricsSection(episode, outcome, digest, header),
            opinionsSection(events, outcome),
          ]}
        />
      )}
      <MapView episode={episode} />
      <Transcript
        episode={episode}
        about={aboutOf(header, started).filter(Boolean).join(' · ')}
        faults={outcome.verdict === 'passed' && outcome.overruled ? [] : faults}
        running={!isOver}
      />
    </article>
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
  const agent = describeAgent(models);
  if (replay?.typed) return [`agent: ${agent}`, 'customer: you'];
  const customer = scripted || !models.user ? 'scripted' : describeModel(models.user);
  return agent === customer
    ? [`agent and simulated customer: ${agent}`]
    : [`agent: ${agent}`, `simulated customer: ${customer}`];
}
