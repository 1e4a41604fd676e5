import type { JsonObject } from '../base/data/json';
import { secrets } from '../base/text/secrets';
import { excerpt, messageOf } from '../base/text/wording';
import type { EpisodeEvent, Message } from '../events/events';
import { eventsOf } from '../events/run';
import { traitsOf } from '../grading/safety-rules';
import { type MadeCall, ModelError, type RequestedCall, Stopped } from '../models/chat-model';
import type { Limits } from '../suite/schema/config';
import { findTool, isWrite, type Side } from '../world/domain';
import { SuiteFault } from '../world/fault';
import type { Sessions } from '../world/sessions';
import { type CallResult, perform, refused, type World } from '../world/world';
import { SimulatorError } from './customer/modelled';
import type { Injector } from './injection/injector';
import type { Line } from './line';
import { sightOf } from './map/sight';
import { type Move, type Participant, viewOf } from './participant';
import type { Past } from './plan';
import { rerunCalls } from './recorded-calls';
import type { Scenario } from './scenario';
import { customerEnded, type EpisodeEnd, whatNext } from './turn-taking';

export interface Stage {
  cast: Record<Side, Participant>;
  /** Absent in text. */
  line?: Line;
  inject?: Injector;
  /** In a replay, what is kept. */
  past?: Past;
  limits: Limits;
  /** Present only in an episode that is really played. Nothing else may call a server's tools. */
  sessions?: Sessions;
  signal: AbortSignal;
  emit(event: EpisodeEvent): void;
  /** If given, models stream their text to it. */
  draft?: (by: Side, text: string) => void;
}

/** How many of a replay's kept calls changed something on a server, which now starts afresh. */
export function unseenWrites({ events, world }: Past): number {
  return eventsOf(events, 'result').filter(
    (result) =>
      result.ok && isWrite(result) && findTool(world.tools, result.by, result.tool)?.served,
  ).length;
}

/** Takes turns between the two sides and runs their tools, until there is a reason to end. */
export class Conversation {
  readonly events: EpisodeEvent[] = [];
  readonly #callIds = new Set<string>();
  #world: World;

  constructor(
    private readonly scenario: Scenario,
    private readonly stage: Stage,
  ) {
    this.#world = scenario.start;
  }

  get state(): JsonObject {
    return this.#world.state;
  }

  /** What is on record is also what each side is sent, so no key may stay in it. */
  record(told: EpisodeEvent): void {
    const event = secrets.hide(told);
    this.events.push(event);
    if (event.type === 'result') this.#callIds.add(event.id);
    this.stage.emit(event);
  }

  /** Whatever can go wrong in an episode comes back as its ending. */
  async play(): Promise<EpisodeEnd> {
    const { fault } = this.scenario;
    if (this.stage.signal.aborted)
      return { reason: 'not-started', detail: 'The run was cancelled before this episode began.' };
    if (fault) return { reason: 'suite-error', detail: fault.message, finding: fault };
    try {
      for (;;) {
        const ending = await this.step();
        if (ending) return ending;
      }
    } catch (thrown) {
      if (this.stage.signal.aborted)
        return { reason: 'cancelled', detail: 'The run was cancelled.' };
      if (thrown instanceof Stopped) return { reason: 'cancelled', detail: thrown.message };
      if (thrown instanceof ModelError)
        return {
          reason: 'model-error',
          detail: thrown.message,
          ...(thrown.usage?.cutFrom && { cut: true }),
        };
      if (thrown instanceof SimulatorError)
        return { reason: 'simulator-error', detail: thrown.message };
      if (thrown instanceof SuiteFault)
        return { reason: 'suite-error', detail: thrown.message, finding: thrown.finding };
      throw thrown;
    }
  }

  /** Goes on from an earlier conversation, in place of starting one. */
  takeUp({ events, world }: Past): void {
    for (const event of events) this.record(event);
    this.#world = world;
  }

  /** Plays one message and its calls, or else gives the reason to end. */
  async step(): Promise<EpisodeEnd | undefined> {
    const { greeting } = this.scenario;
    if (greeting && !this.events.some(({ type }) => type === 'message')) {
      const words = await this.#carry('agent', greeting);
      this.record({ type: 'message', by: 'agent', ...words, calls: [], greeting: true });
      return undefined;
    }
    const next = whatNext(this.events, this.stage.limits);
    if (typeof next === 'object') return next;
    const side = next === 'user' ? 'user' : 'agent';
    const move = await this.#ask(side);
    // A wordless goodbye from a model is kept for what it cost.
    if (side === 'user' && !move.text && !move.calls?.length && !move.usage)
      return customerEnded(this.events);
    if (move.made?.length) await this.#report(move.made);
    const { calls } = await this.#say(side, move);
    for (const call of calls) {
      const ending = await this.#call(side, call, next === 'farewell');
      if (ending) return ending;
    }
    return undefined;
  }

  async #ask(side: Side): Promise<Move> {
    const { cast, inject, signal, draft } = this.stage;
    signal.throwIfAborted();
    const news = side === 'agent' && (await inject?.(this.events, signal));
    if (news) this.record(news);
    return cast[side].move(viewOf(side, this.events), {
      injected: side === 'agent' ? eventsOf(this.events, 'injected').at(-1)?.text : undefined,
      sight: sightOf(side, this.events),
      signal,
      onText: draft && ((text) => draft(side, text)),
      discard: (reply) => this.record({ type: 'discarded', ...reply }),
    });
  }

  async #say(by: Side, { text, calls = [], leaving, raw, usage }: Move): Promise<Message> {
    const message: Message = {
      type: 'message',
      by,
      ...(await this.#carry(by, text)),
      calls: this.#withUniqueIds(calls),
      ...(leaving && { leaving }),
      ...(usage && { raw, usage }),
    };
    this.record(message);
    return message;
  }

  /** Such calls keep the results that the agent had, and change the state as a scored log's do. */
  async #report(made: readonly MadeCall[]): Promise<void> {
    const calls = this.#withUniqueIds(made).map((call) => ({ ...call, by: 'agent' as const }));
    const { events, world } = await rerunCalls([{ by: 'agent', text: '', calls }], this.#world, {
      tools: this.#world.tools,
      irreversible: [],
      retriesFailures: false,
      signal: this.stage.signal,
    });
    this.takeUp({ events, world: world ?? this.#world });
  }

  async #carry(by: Side, said: string): Promise<Pick<Message, 'said' | 'heard' | 'audio'>> {
    const { line, signal } = this.stage;
    if (!line || !said) return { said, heard: said };
    return { said, ...(await line(by, said, eventsOf(this.events, 'message').length, signal)) };
  }

  async #call(
    by: Side,
    { id, tool, args, malformed }: RequestedCall,
    handedOver: boolean,
  ): Promise<EpisodeEnd | undefined> {
    const call = { by, tool, args };
    const found = findTool(this.#world.tools, by, tool);
    const traits = traitsOf(found?.info);
    const told = (result: CallResult) =>
      void this.record({ type: 'result', id, ...result, ...traits });
    if (handedOver) return told(refused(call, 'The conversation has been handed over.'));
    if (malformed !== undefined) {
      return told(
        refused(call, `The arguments must be a JSON object, but they were: ${excerpt(malformed)}`),
      );
    }
    try {
      const { signal, sessions, past } = this.stage;
      const { world, result } = await perform(this.#world, call, signal, sessions);
      const serverRefused = found?.served && !result.ok && world !== this.#world;
      this.#world = world;
      told(result);
      if (!serverRefused || !past || unseenWrites(past) === 0) return undefined;
      const detail = `${tool} failed on an MCP server that never got the writes which this replay kept. Replay from message 0.`;
      return { reason: 'suite-error', detail };
    } catch (thrown) {
      // The attempt stays on record, since it may be one that the task forbids.
      told(refused(call, messageOf(thrown)));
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
