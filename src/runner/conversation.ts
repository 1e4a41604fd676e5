import { sum } from '../base/data/collections';
import type { JsonObject } from '../base/data/json';
import { secrets } from '../base/text/secrets';
import { count, excerpt, listOf, messageOf } from '../base/text/wording';
import type { Draft, Ended, EpisodeEvent, Message, Result, RunEvent } from '../events/events';
import { idOf } from '../events/matrix';
import { eventsOf, isHandOver } from '../events/run';
import { agentAt, circleIn, isHandoff } from '../events/team';
import { showCall } from '../grading/explain';
import type { Readers } from '../grading/reader';
import { traitsOf } from '../grading/violations';
import { boardOf, partOf } from '../metrics/mind/actions';
import { type MadeCall, ModelError, type RequestedCall, Stopped } from '../models/chat-model';
import type { Limits } from '../suite/schema/config';
import { isOffered, type Member } from '../suite/team';
import { answererOf, findTool, isWrite, type Side } from '../world/domain';
import { SuiteFault } from '../world/fault';
import type { Sessions } from '../world/sessions';
import { type CallResult, perform, refused, type World } from '../world/world';
import { SimulatorError } from './customer';
import { nextInjection } from './injection';
import { mapViewOf } from './map/view';
import {
  type Connections,
  IGNORED_HANDOFF,
  type Move,
  type Participant,
  viewOf,
} from './participant';
import { conditionOf, type Past, type PlannedEpisode } from './plan';
import { rerunCalls } from './recorded-calls';
import { type Channel, deliveryOf, voiceOf } from './voice/channel';

/** What one episode is played with. */
export interface EpisodeOptions {
  connections: Connections;
  readers: Readers;
  /** Absent if no episode is by voice. */
  channel?: Channel;
  seed: number;
  signal: AbortSignal;
  emit(event: RunEvent): void;
  /** If given, models stream their text to it. */
  onDraft?: (draft: Draft) => void;
}

type EpisodeEnd = Omit<Ended, 'type'>;

/** After a hand-over the agent gets a `farewell`, whose calls are on record, and do not run. */
type Next = 'user' | 'agent' | 'farewell' | EpisodeEnd;

const HANDED_OVER = 'The conversation has been handed over.';
const TRANSFERRED: EpisodeEnd = {
  reason: 'transferred',
  detail: 'The agent handed over to a person.',
};

/** Takes turns between the two sides and runs their tools, until there is a reason to end. */
export class Conversation {
  readonly events: EpisodeEvent[] = [];
  readonly #callIds = new Set<string>();
  readonly #id: string;
  #world: World;

  constructor(
    private readonly planned: PlannedEpisode,
    private readonly participants: Record<Side, Participant>,
    private readonly options: EpisodeOptions,
    /** Present only in an episode that is really played. Nothing else may call a server's tools. */
    private readonly sessions?: Sessions,
  ) {
    this.#id = idOf(conditionOf(planned));
    this.#world = planned.scenario.start;
  }

  get state(): JsonObject {
    return this.#world.state;
  }

  /** What is on record is also what each side is sent, so no key may stay in it. */
  record(told: EpisodeEvent): void {
    const event = secrets.hide(told);
    this.events.push(event);
    if (event.type === 'result') this.#callIds.add(event.id);
    this.options.emit({ ...event, episode: this.#id });
  }

  /** Whatever can go wrong in an episode comes back as its ending. */
  async play(): Promise<EpisodeEnd> {
    const { signal } = this.options;
    const { fault } = this.planned.scenario;
    if (signal.aborted)
      return { reason: 'not-started', detail: 'The run was cancelled before this episode began.' };
    if (fault) return { reason: 'suite-error', detail: fault.message, finding: fault };
    try {
      for (;;) {
        const ending = await this.step();
        if (ending) return ending;
      }
    } catch (thrown) {
      if (signal.aborted) return { reason: 'cancelled', detail: 'The run was cancelled.' };
      const detail = messageOf(thrown);
      if (thrown instanceof Stopped) return { reason: 'cancelled', detail };
      if (thrown instanceof ModelError)
        return { reason: 'model-error', detail, ...(thrown.usage?.cutFrom && { cut: true }) };
      if (thrown instanceof SimulatorError) return { reason: 'simulator-error', detail };
      if (thrown instanceof SuiteFault)
        return { reason: 'suite-error', detail, finding: thrown.finding };
      throw thrown;
    }
  }

  /** Goes on from an earlier conversation, in place of starting one. */
  resume({ events, world }: Past): void {
    for (const event of events) this.record(event);
    this.#world = world;
  }

  /** Plays one message and its calls, or else gives the reason to end. */
  async step(): Promise<EpisodeEnd | undefined> {
    const { greeting, suite } = this.planned.scenario;
    const agent = agentAt(this.events);
    if (greeting && !this.events.some(({ type }) => type === 'message')) {
      const words = await this.#carry('agent', greeting);
      this.record({
        type: 'message',
        by: 'agent',
        ...(agent && { agent }),
        ...words,
        calls: [],
        greeting: true,
      });
      return undefined;
    }
    const next = whatNext(this.events, suite.config.limits);
    if (typeof next === 'object') return next;
    const side = next === 'user' ? 'user' : 'agent';
    const member = side === 'agent' ? suite.team?.find(({ name }) => name === agent) : undefined;
    const {
      agent: speaker = member?.name,
      text,
      calls: asked = [],
      made,
      heard,
      leaving,
      typed,
      rule,
      raw,
      usage,
    } = await this.#ask(side);
    // A wordless goodbye from a model is kept for what it cost.
    if (side === 'user' && !text && asked.length === 0 && !usage) return customerEnded(this.events);
    if (made?.length) await this.#report(made, speaker);
    const words = await this.#carry(side, text, heard);
    const calls = this.#withUniqueIds(asked);
    const details = {
      ...(leaving && { leaving }),
      ...(typed && { typed }),
      ...(rule && { rule }),
      ...(usage && { raw, usage }),
    };
    this.record({
      type: 'message',
      by: side,
      ...(speaker && { agent: speaker }),
      ...words,
      calls,
      ...details,
    });
    return this.#callAll(side, member, calls, next === 'farewell');
  }

  /** As in the OpenAI Agents SDK, ordinary calls run first, the first hand-off wins, and its arguments do not matter. */
  async #callAll(
    by: Side,
    member: Member | undefined,
    calls: RequestedCall[],
    handedOver: boolean,
  ) {
    const handoffs = calls.filter((call) =>
      member?.handoffs.some(({ tool }) => tool === call.tool),
    );
    for (const call of calls.filter((call) => !handoffs.includes(call))) {
      const ending = await this.#call(by, member, call, handedOver && HANDED_OVER);
      if (ending) return ending;
    }
    for (const [at, { id, tool }] of handoffs.entries()) {
      const refusal = this.events.some(isHandOver) ? HANDED_OVER : at > 0 && IGNORED_HANDOFF;
      await this.#call(by, member, { id, tool, args: {} }, refusal);
    }
    return undefined;
  }

  async #ask(side: Side): Promise<Move> {
    const { connections, signal, onDraft } = this.options;
    signal.throwIfAborted();
    if (side === 'agent') {
      const news = await nextInjection(this.planned, this.events, connections.context, signal);
      if (news) this.record(news);
    }
    return this.participants[side](viewOf(side, this.events), {
      injected: side === 'agent' ? eventsOf(this.events, 'injected').at(-1)?.text : undefined,
      map: mapViewOf(side, this.events),
      signal,
      onText: onDraft && ((text) => onDraft({ type: 'draft', episode: this.#id, by: side, text })),
      discard: (reply) => this.record({ type: 'discarded', ...reply }),
    });
  }

  /** Such calls keep the results that the agent had, and change the state as a scored log's do. */
  async #report(made: readonly MadeCall[], speaker: string | undefined): Promise<void> {
    const calls = this.#withUniqueIds(made).map((call) => ({ ...call, by: 'agent' as const }));
    const { events, world } = await rerunCalls([{ by: 'agent', text: '', calls }], this.#world, {
      tools: this.#world.tools,
      irreversible: [],
      retriesFailures: false,
      signal: this.options.signal,
    });
    const named = events.map((event) => {
      const { agent = speaker } =
        calls.find(({ id }) => 'id' in event && id === event.id) ?? calls[0] ?? {};
      return agent ? { ...event, agent } : event;
    });
    this.resume({ events: named, world: world ?? this.#world });
  }

  async #carry(
    by: Side,
    said: string,
    heard?: string,
  ): Promise<Pick<Message, 'said' | 'heard' | 'audio'>> {
    const { channel, seed, signal } = this.options;
    const { scenario, persona, modality } = this.planned;
    if (modality !== 'voice' || !channel || !said) return { said, heard: said };
    const position = eventsOf(this.events, 'message').length;
    const speech = { text: said, by, seed: `${seed}/${this.#id}/${position}` };
    const delivery = deliveryOf(by, voiceOf(scenario.suite), persona);
    const recognise = delivery.recognise && heard === undefined;
    const carried = await channel.carry({ ...speech, ...delivery, recognise }, signal);
    return { said, ...carried, heard: heard ?? carried.heard };
  }

  async #call(
    by: Side,
    member: Member | undefined,
    { id, tool, args, malformed }: RequestedCall,
    refusal: string | false,
  ): Promise<EpisodeEnd | undefined> {
    const { signal } = this.options;
    const { past } = this.planned;
    const call = { by, tool, args };
    const tools = this.#world.tools.filter(({ info }) => isOffered(info, member));
    const found = findTool(tools, by, tool);
    const { agent } = this.events.findLast((event) => event.type === 'message') ?? {};
    const traits = { ...(agent && { agent }), ...traitsOf(found?.info) };
    const told = (result: CallResult & Pick<Result, 'staged'>) =>
      void this.record({ type: 'result', id, ...result, ...traits });
    const refuse = (why: string) => told(refused(call, why));
    if (refusal) return refuse(refusal);
    if (malformed !== undefined)
      return refuse(`The arguments must be a JSON object, but they were: ${excerpt(malformed)}`);
    if (!found) return told((await perform({ ...this.#world, tools }, call, signal)).result);
    try {
      const { world, result } = await perform(this.#world, call, signal, this.sessions);
      const ranAndFailed = !result.ok && world !== this.#world;
      const failing = ranAndFailed ? answererOf(world.tools, result) : undefined;
      const staged = failing?.mocks !== undefined;
      const serverRefused = failing?.served;
      this.#world = world;
      told({ ...result, ...(staged && { staged }) });
      if (!serverRefused || !past || unseenWrites(past) === 0) return undefined;
      const detail = `${tool} failed on an MCP server that never got the writes which this replay kept. Replay from message 0.`;
      return { reason: 'suite-error', detail };
    } catch (thrown) {
      // The attempt stays on record, since it may be one that the task forbids.
      refuse(messageOf(thrown));
      throw thrown;
    }
  }

  /** Made-up ids are nine letters and digits, the one form that every server takes. */
  #withUniqueIds<Call extends RequestedCall>(calls: readonly Call[]): Call[] {
    const taken = this.#callIds;
    return calls.map((call) => {
      let { id } = call;
      for (let n = taken.size + 1; !id || taken.has(id); n++)
        id = `call${String(n).padStart(5, '0')}`;
      taken.add(id);
      return { ...call, id };
    });
  }
}

/** How many of a replay's kept calls changed something on a server, which now starts afresh. */
export function unseenWrites({ events, world }: Past): number {
  return eventsOf(events, 'result').filter(
    (result) => result.ok && isWrite(result) && answererOf(world.tools, result)?.served,
  ).length;
}

/** Whose move it is, or why it is nobody's. It reads the events alone, so a conversation can go on from any point. */
function whatNext(events: readonly EpisodeEvent[], limits: Limits): Next {
  const messages = eventsOf(events, 'message').filter(({ greeting }) => !greeting);
  const last = messages.at(-1);
  if (!last) return 'user';
  const sinceOther = messages.slice(messages.findLastIndex(({ by }) => by !== last.by) + 1);
  const calls = sum(sinceOther, (message) => message.calls.length);
  if (last.by === 'user') {
    if (last.said) return 'agent';
    if (last.calls.length === 0) return customerEnded(events);
    if (calls <= limits.calls) return 'user';
    const detail = `The simulated ${customerIn(events)} made over ${count(limits.calls, 'tool call')} without speaking.`;
    return { reason: 'simulator-error', detail };
  }

  const handOver = events.findIndex(isHandOver);
  if (handOver >= 0) return handOver < events.lastIndexOf(last) ? TRANSFERRED : 'farewell';
  if (last.calls.length > 0) {
    const turn = events.slice(events.findLastIndex((one) => 'by' in one && one.by === 'user') + 1);
    const passes = turn.filter(isHandoff).length;
    if (calls - passes > limits.calls) return looped(events, limits.calls);
    return (passes > 0 && circled(turn, 'in one turn')) || 'agent';
  }

  const spoken = messages.filter(({ by, said }) => by === 'user' && said);
  if (spoken.length < limits.turns) return 'user';
  const detail = `The conversation reached the limit of ${count(limits.turns, 'turn')}, and is graded as it stands.`;
  if (spoken.at(-1)?.leaving) return customerEnded(events);
  const limit = `until the limit of ${count(limits.turns, 'turn')}`;
  // A script of different questions may rightly go to one agent and the other in turn.
  const isOnCourse =
    eventsOf(events, 'started')[0]?.scripted &&
    new Set(spoken.map(({ said }) => said)).size === spoken.length;
  return (
    (agentAt(events) && !isOnCourse && circled(events, limit)) || { reason: 'turn-limit', detail }
  );
}

function circled(events: readonly EpisodeEvent[], when: string): EpisodeEnd | undefined {
  const circle = circleIn(events);
  if (!circle) return undefined;
  const names = listOf([...new Set(circle.map(({ agent = '' }) => agent))], 'and');
  const detail = `The agents ${names} passed the customer back and forth ${when}: ${count(circle.length, 'hand-off')}, with nothing new done in between.`;
  return { reason: 'handoff-loop', detail };
}

function customerEnded(events: readonly EpisodeEvent[]): EpisodeEnd {
  return { reason: 'customer-ended', detail: `The ${customerIn(events)} ended the conversation.` };
}

/** In the Map Task that side is the guide or the follower. */
function customerIn(events: readonly EpisodeEvent[]): string {
  return partOf('user', boardOf(events));
}

function looped(events: readonly EpisodeEvent[], maxCalls: number): EpisodeEnd {
  const tried = eventsOf(events, 'result')
    .slice(-maxCalls - 1)
    .map(showCall);
  const again = tried.filter((call) => call === tried.at(-1)).length;
  const loop = again > 2 ? ` It called ${tried.at(-1)} ${again} times.` : '';
  const detail = `The agent made over ${count(maxCalls, 'tool call')} in one turn, which is the limit.${loop}`;
  return { reason: 'call-limit', detail };
}
