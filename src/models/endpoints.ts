import type { JsonObject } from '../base/data/json';
import { ANTHROPIC_URL, isSameServer, OPENAI_URL, serverProblem } from '../base/text/server-url';
import { SetupError } from '../base/text/setup-error';
import type { AgentSettings } from '../suite/schema/agent';
import type { Config } from '../suite/schema/config';
import type { ModelSettings } from '../suite/schema/model';
import type { VoiceSettings } from '../suite/schema/voice';

export const ROLES = ['agent', 'user', 'context', 'judge', 'mind'] as const;
export type Role = (typeof ROLES)[number];
export const OFFLINE = 'offline';
export type ModelChoice = Endpoint | typeof OFFLINE;
type GivenModel = string | ModelSettings | undefined;

/** A model on a server. It names where its key is kept and never holds the key. */
export interface Endpoint {
  name: string;
  baseUrl: string;
  /** Absent for Chat Completions. */
  api?: 'responses' | 'anthropic' | 'vscode';
  /** Present for Azure's older route, which also takes its key in another header. */
  apiVersion?: string;
  /** The environment variable whose value may be sent to this server, if any may. */
  keyVariable?: string;
  keyRequired: boolean;
  /** How to name a key for a server that the suite did not name. It may name a flag, so it is told and never stored. */
  keyAdvice?: string;
  /** Sent with every request, such as `temperature`. */
  parameters: JsonObject;
  /** Present if it is no model, but the user's own agent. */
  own?: Pick<AgentSettings, 'module' | 'calls' | 'uses_prompt'> & { showsState?: true };
}

/** What the person running the suite asked for, which is trusted further than the suite is. */
export interface Overrides {
  model?: string;
  baseUrl?: string;
  /** The environment variable with the key for `baseUrl`. */
  apiKeyEnv?: string;
  /** In place of the suite's judges. */
  judge?: readonly string[];
  /** The `baseUrl` of a stored run. A file may come from anyone, so it is trusted as a suite is. */
  storedUrl?: string;
  /** The value of OPENAI_BASE_URL. */
  defaultBaseUrl?: string;
}

export interface Models {
  agent: ModelChoice;
  /** The model of each of a team's agents, in their order. */
  team?: readonly ModelChoice[];
  user: ModelChoice;
  /** Offline, rules infer the context. */
  context: ModelChoice;
  judges: readonly Endpoint[];
  /** With no judge, the customer's model. It reads once it has passed the exam. */
  reader?: Endpoint;
  /** Predicts beliefs. */
  mind?: Endpoint;
}

export function chooseModels(
  { models, agent: own }: Pick<Config, 'models' | 'agent'>,
  overrides: Overrides,
): Models {
  const isOffline = overrides.model === OFFLINE;
  const asInSuite = (given: GivenModel) =>
    choose(given, { defaultBaseUrl: overrides.defaultBaseUrl });
  const judges = chooseJudges(models, overrides);
  const mind = isOffline ? OFFLINE : asInSuite(models.mind);
  // Beside `judge` alone, `baseUrl` is the judge's, and a model that has its own server stays there.
  const player = (given: GivenModel) => {
    const hasServer =
      typeof given === 'object' &&
      (given.base_url || given.api === 'vscode' || given.api === 'anthropic');
    const stays = hasServer && overrides.judge && !overrides.model;
    return stays ? asInSuite(given) : choose(given, overrides);
  };
  const agent = player(models.agent);
  if (agent === OFFLINE && overrides.baseUrl && !overrides.model && !overrides.judge) {
    throw new SetupError('The server that is named needs a model.', {
      remedy: 'name-model-of-server',
    });
  }
  const user = player(models.user ?? models.agent);
  return {
    agent: own && !isOffline ? endpointOf(own) : agent,
    user,
    context: models.context && !isOffline ? asInSuite(models.context) : agent,
    ...(mind !== OFFLINE && { mind }),
    judges: judges.filter((judge) => judge !== OFFLINE),
    ...(judges.length === 0 && user !== OFFLINE && { reader: user }),
  };
}

/** A judge called `offline` is a way to have no reader at all. */
export function chooseJudges(models: Config['models'], overrides: Overrides): ModelChoice[] {
  const own = [models.judge ?? []].flat();
  if (overrides.judge)
    return overrides.judge.map((model) => choose(own[0], { ...overrides, model }));
  // An offline run makes no calls at all.
  if (overrides.model === OFFLINE) return [];
  return own.map((judge) => choose(judge, { defaultBaseUrl: overrides.defaultBaseUrl }));
}

/** For work whose only model is the judge. */
export function demandJudgeOfServer({ judge, baseUrl }: Overrides): void {
  if (baseUrl && !judge)
    throw new SetupError('The server that is named is that of a judge.', {
      remedy: 'name-judge-of-server',
    });
}

/** Only the key that the suite names goes to an agent, since OpenAI's is not meant for it. */
function endpointOf({
  url,
  api_key_env,
  start: _start,
  reset: _reset,
  state,
  ...own
}: AgentSettings): Endpoint {
  return {
    name: 'your agent',
    baseUrl: url ?? 'file:///',
    keyVariable: api_key_env,
    keyRequired: api_key_env !== undefined,
    parameters: {},
    // This is stored with each run, and a command or a hook's URL may hold a secret.
    own: { ...own, ...(state && { showsState: true }) },
  };
}

export function ownAgentOf({ agent }: Partial<Models>): Endpoint['own'] {
  return typeof agent === 'object' ? agent.own : undefined;
}

/** Work that goes back to a stored run uses that run's flags, unless it has its own. */
export function withFlagsOf({ flags }: { flags?: Overrides }, overrides: Overrides): Overrides {
  if (!flags || overrides.model === OFFLINE) return overrides;
  const { model = flags.model, judge = flags.judge } = overrides;
  return { ...overrides, model, judge, storedUrl: flags.baseUrl };
}

export function endpointsOf(models: Partial<Models>): Endpoint[] {
  const { agent, team = [], user, context, judges = [], reader, mind } = models;
  return [agent, ...team, user, context, ...judges, reader, mind].filter(
    (one) => typeof one === 'object',
  );
}

/** A prompt is reviewed by the suite's judge, or else by its agent's model. */
export function chooseReviewer(
  models: Config['models'],
  overrides: Overrides,
  work = 'A review',
): Endpoint {
  const reviewer = choose([models.judge].flat()[0] ?? models.agent, overrides);
  if (reviewer !== OFFLINE) return reviewer;
  throw new SetupError(`${work} needs a model.`, { remedy: 'name-model' });
}

export function choose(given: GivenModel, overrides: Overrides): ModelChoice {
  const settings: Partial<ModelSettings> =
    typeof given === 'string' ? { name: given } : (given ?? {});
  const {
    name: ownName,
    base_url: ownUrl,
    api_key_env: ownVariable,
    api,
    api_version: apiVersion,
    ...others
  } = settings;
  const parameters = others as JsonObject;
  const name = overrides.model ?? ownName ?? OFFLINE;
  if (name === OFFLINE) return OFFLINE;
  // Flags come from the command line, where only a server can be meant.
  if (api === 'vscode' && !(overrides.model ?? overrides.baseUrl ?? overrides.storedUrl))
    return { name, baseUrl: 'vscode:', api, keyRequired: false, parameters };

  const defaultUrl = overrides.defaultBaseUrl || OPENAI_URL;
  // OpenAI has no Claude, but the gateway in OPENAI_BASE_URL may.
  const homeOf = (model = name) =>
    ownUrl ??
    (api === 'anthropic' || (model.startsWith('claude-') && !overrides.defaultBaseUrl)
      ? ANTHROPIC_URL
      : defaultUrl);
  const baseUrl = overrides.baseUrl ?? overrides.storedUrl ?? homeOf(name);
  const problem = serverProblem(baseUrl);
  if (problem) throw badServer(problem, overrides);
  const isAt = (url: string) => isSameServer(url, baseUrl);
  // Anthropic's imitation of Chat Completions is under /v1.
  const isAnthropic = api === 'anthropic' || baseUrl.replace(/\/$/, '') === ANTHROPIC_URL;

  // A key goes only to the server that it was named for.
  const named = overrides.apiKeyEnv ?? (isAt(homeOf(ownName)) ? ownVariable : undefined);
  const ofAnthropic = isAt(ANTHROPIC_URL) ? 'ANTHROPIC_API_KEY' : undefined;
  const takesOpenAiKey = !isAnthropic && (isAt(defaultUrl) || isAt(OPENAI_URL));
  const usual = takesOpenAiKey ? 'OPENAI_API_KEY' : ofAnthropic;
  return {
    name,
    baseUrl,
    ...(isAnthropic ? { api: 'anthropic' } : api === 'responses' && { api }),
    ...(apiVersion && (!ownUrl || isAt(ownUrl)) && { apiVersion }),
    keyVariable: named ?? usual,
    keyRequired: named !== undefined || (takesOpenAiKey ? isAt(OPENAI_URL) : isAt(ANTHROPIC_URL)),
    parameters,
  };
}

/** A suite's own `base_url` is checked when it is loaded, so a bad one has come from elsewhere. */
function badServer(problem: string, { baseUrl, storedUrl }: Overrides): SetupError {
  if (baseUrl !== undefined) return new SetupError(problem, { remedy: 'check-server' });
  const source = storedUrl === undefined ? 'OPENAI_BASE_URL' : "The stored run's server";
  return new SetupError(`${source}: ${problem}`);
}

export function describeAgent({ agent = OFFLINE }: Partial<Models>): string {
  return describeModel(agent);
}

export function describeModel(model: ModelChoice): string {
  if (model === OFFLINE) return 'the offline stand-in';
  if (model.api === 'vscode') return `${model.name} in VS Code`;
  return model.own?.module
    ? `${model.name} in ${model.own.module}`
    : `${model.name} at ${new URL(model.baseUrl).host}`;
}

/** The server that the voice channel will send a key to, if there is one. An offline run calls none. */
export function voiceServer(settings: VoiceSettings, overrides: Overrides): Endpoint | undefined {
  if (settings.backend !== 'openai' || overrides.model === OFFLINE) return undefined;
  const { base_url, api_key_env, speech_model: name = 'tts-1' } = settings;
  // As with a judge, a model's name and --base-url are about the agent and leave this server alone.
  const { defaultBaseUrl } = overrides;
  const given = { ...(base_url && { base_url }), ...(api_key_env && { api_key_env }) };
  // The name goes in afterwards, since no speech model is the offline stand-in.
  const server = choose({ name: 'speech', ...given }, { defaultBaseUrl });
  return { ...(server as Endpoint), name };
}
