// What the steps of one hunt share: the models, the limit, and a way to play and store tasks that are in no file.

import type { RunEvent } from '../../events/events';
import type { Grade } from '../../events/readings';
import type { Episode } from '../../events/run';
import { NO_READERS } from '../../grading/reader';
import { gradingOf } from '../../grading/stored';
import type { Access } from '../../models/access';
import type { ChatMessage, ChatModel } from '../../models/chat-model';
import type { Models } from '../../models/endpoints';
import type { Price } from '../../models/prices';
import { hidingSecretsOf } from '../../prompt/secrets';
import { play } from '../../runner/episode';
import { headerOf, preambleOf } from '../../runner/header';
import type { Plan, PlannedEpisode } from '../../runner/plan';
import type { Scenario } from '../../runner/scenario';
import { storeRun } from '../../store/run-writer';
import type { Suite, Task } from '../../suite/suite';
import { openSearch } from '../search';
import { prepareUnsaved } from '../unsaved-task';

export interface Ground {
  dir: string;
  suite: Suite;
  tasks: readonly Task[];
  /** The ids of all tasks, the broken ones too. */
  taken: readonly string[];
  models: Partial<Models>;
  access: Access & { concurrency?: number };
}

export interface Played extends Pick<Episode, 'events'> {
  planned: PlannedEpisode;
  grade: Grade;
  told: RunEvent[];
}

const MAX_LINES = 5;

export type Field = Awaited<ReturnType<typeof openField>>;

export async function openField(ground: Ground, price: Price) {
  const { dir, suite, models, access } = ground;
  const { maxCalls } = price;
  const { signal } = access;
  const clock = new Date();
  const empty: Plan = { dir, suite, scenarios: [], episodes: [], skipped: [], findings: [] };
  const { meter, options, inTurn, spent } = await openSearch(empty, models, access, price);
  const { connections, readers } = options;

  return {
    ...ground,
    maxCalls,
    meter,
    spent,
    reader: readers.reader,
    /** After so many of the customer's lines an attempt is graded as it stands. */
    maxLines: Math.min(suite.config.limits.turns, MAX_LINES),
    /** Only the agent is sent the prompt's secrets. */
    hide: hidingSecretsOf(suite.prompt.map(({ text }) => text).join('\n')),
    left: () => (signal.aborted || meter.stopped ? 0 : maxCalls - meter.calls),

    async askCustomer(messages: ChatMessage[]): Promise<string> {
      const request = { messages, tools: [], maySayNothing: true };
      return (await (connections.user as ChatModel).complete(request, { signal })).text;
    },

    prepare: (id: string, spec: object) =>
      prepareUnsaved(suite, `${id}.task.yaml`, { id, ...spec }, clock, signal),

    /** Unless it `isRead`, no reader is asked. */
    async play(scenario: Scenario, { trial = 0, isRead = true } = {}): Promise<Played> {
      const { persona } = scenario.task;
      const planned = { scenario, persona, modality: 'text', injection: 'none', trial } as const;
      const told: RunEvent[] = [];
      await inTurn(play, planned, {
        ...options,
        readers: isRead ? readers : NO_READERS,
        emit: (event) => told.push(event),
      });
      const events = told as Episode['events'];
      return { planned, told, events, grade: gradingOf(events).grade };
    },

    /** Gives the run's id. The attempts date from the hunt's start, so that the last run is a find's. */
    async store(played: readonly Played[], purpose?: Plan['purpose']): Promise<string> {
      const episodes = played.map(({ planned }) => planned);
      const scenarios = [...new Set(episodes.map(({ scenario }) => scenario))];
      const plan = { ...empty, scenarios, episodes, purpose };
      const header = headerOf(plan, models, 0, access.overrides, purpose && clock);
      const events = [header, ...preambleOf(plan), ...played.flatMap(({ told }) => told)];
      await storeRun(dir, async (emit) => {
        for (const event of events) emit(event);
      });
      return header.id;
    },
  };
}
