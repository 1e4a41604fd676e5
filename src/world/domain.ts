import type { CompareRules } from '../base/data/diff';
import type { Json, JsonObject, Path } from '../base/data/json';
import type { JsonSchema } from '../base/data/json-schema';
import type { Location } from '../base/text/finding';

export type Side = 'agent' | 'user';
export type Effect = 'read' | 'write' | 'irreversible' | 'transfer';

/** The world that an episode is played in. Both sides' tools act on the one state. */
export interface Domain {
  state: JsonObject;
  tools: readonly Tool[];
  /** Set-up functions and assertions, which only tasks can call. */
  functions: ReadonlyMap<string, StateFunction>;
  /** Brings derived parts of the state into step, after each successful call. */
  sync?: StateFunction;
  compare: CompareRules;
  /** The arguments whose value identifies a customer who has stated it. */
  statedIds?: readonly string[];
  /** It is code, which may read the clock or remember earlier episodes. */
  isUsersCode?: boolean;
}

export type StateFunction = (
  state: JsonObject,
  args: JsonObject,
  signal: AbortSignal,
) => Promise<ToolOutcome>;

/** What is known of a tool without running it. Plain data, so it is stored with a run. */
export interface ToolInfo {
  name: string;
  side: Side;
  description: string;
  parameters: JsonSchema;
  effect: Effect;
  confirm: boolean;
  public: boolean;
  identifies: boolean;
  /** Its work does not show in the state, so it is graded by its calls. */
  opaque: boolean;
  /** The provider is asked to enforce the schema. */
  strict?: true;
  /** It was imported with no effect, and does not look like a read. */
  effectUnknown?: true;
  /** It is a hand-off, to the team's agent of this name. */
  handsTo?: string;
}

export interface Tool {
  info: ToolInfo;
  location: Location;
  /** It checks the types of its arguments itself. */
  lenient?: boolean;
  /** Present if a server does its work. `run` then only stands in for it, outside played episodes. */
  served?: Served;
  /** Present if a task's mocks answer in its place: how many there are. */
  mocks?: number;
  /** Present if mocks answer only some calls. It gives the version of the tool that answers one. */
  choose?(args: JsonObject): Tool;
  run(state: JsonObject, args: JsonObject, context: ToolContext): Promise<ToolOutcome>;
  /** Whether a successful call has established who the customer is. */
  identified(
    result: Json,
    state: JsonObject,
    args: JsonObject,
    now: Date,
    signal: AbortSignal,
  ): boolean | Promise<boolean>;
}

interface ToolContext {
  now: Date;
  signal: AbortSignal;
  /** How often this tool has run before in this episode. */
  earlierRuns: number;
  /** The same for all calls of an episode that is really played. */
  episode?: object;
}

export interface Served {
  server: ToolServer;
  /** What the server calls the tool. */
  name: string;
}

/** A program or service whose tools really act. */
export interface ToolServer {
  /** Episodes would share its state. */
  shared?: boolean;
  open(signal: AbortSignal): Promise<ServerSession>;
}

export interface ServerSession {
  call(name: string, args: JsonObject, signal: AbortSignal): Promise<Answer>;
  close(): Promise<void>;
}

export type Answer = { ok: true; result: Json } | { ok: false; error: string };

/** A tool never edits the state: it returns a new version that shares all it left alone. */
export type ToolOutcome =
  | {
      ok: true;
      result: Json;
      state: JsonObject;
      /** If known, all the places that differ, which saves searching a large state for them. */
      touched?: readonly Path[];
    }
  | { ok: false; error: string };

export interface Call {
  by: Side;
  tool: string;
  args: JsonObject;
}

export function findTool(tools: readonly Tool[], side: Side, name: string): Tool | undefined {
  return tools.find(({ info }) => info.side === side && info.name === name);
}

/** The version of its tool that answered a call which is on record. */
export function answererOf(tools: readonly Tool[], call: Call): Tool | undefined {
  const tool = findTool(tools, call.by, call.tool);
  return tool?.choose?.(call.args) ?? tool;
}

export function isWrite(tool: { effect?: Effect } | undefined): boolean {
  return tool?.effect === 'write' || tool?.effect === 'irreversible';
}
