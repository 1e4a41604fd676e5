import type { JsonObject } from '../data/json';
import type { Config, ModelSettings } from '../suite/schema/config';
import { OPENAI_URL, originOfServer, serverProblem } from '../text/server-url';
import { SetupError } from '../text/setup-error';

export type Role = 'agent' | 'user' | 'context' | 'judge' | 'mind';
export const OFFLINE = 'offline';
export type ModelChoice = Endpoint | typeof OFFLINE;

/** A model on a server. It names where its key is kept and never holds the key. */
export interface Endpoint {
  name: string;
  baseUrl: string;
  /** The environment variable whose value may be sent to this server, if any may. */
  keyVariable?: string;
  keyRequired: boolean;
  /** Sent with every request, such as `temperature`. */
  parameters: JsonObject;
}

/** What the person running the suite asked for, which is trusted further than the suite is. */
export interface Overrides {
  model?: string;
  baseUrl?: string;
  /** The `--base-url` of a stored run. A file may come from anyone, so it is trusted as a suite is. */
  storedUrl?: string;
  /** The value of OPENAI_BASE_URL. */
  defaultBaseUrl?: string;
}

export interface Models {
  agent: ModelChoice;
  user: ModelChoice;
  /** Offline, rules infer the context. */
  context: ModelChoice;
  judges: readonly Endpoint[];
  /** Without it, only the local predictor reads beliefs. */
  mind?: Endpoint;
}

export function chooseModels(models: Config['models'], overrides: Overrides): Models {
  const { defaultBaseUrl } = overrides;
  const judges = [models.judge ?? []].flat().map((judge) => choose(judge, { defaultBaseUrl }));
  const mind = overrides.model === OFFLINE ? OFFLINE : choose(models.mind, { defaultBaseUrl });
  const agent = choose(models.agent, overrides);
  if (agent === OFFLINE && overrides.baseUrl && !overrides.model) {
    throw new SetupError(
      '--base-url needs a model. Add --model NAME, or name one in rehearse.yaml.',
    );
  }
  return {
    agent,
    user: choose(models.user ?? models.agent, overrides),
    context:
      models.context && overrides.model !== OFFLINE
        ? choose(models.context, { defaultBaseUrl })
        : agent,
    ...(mind !== OFFLINE && { mind }),
    // An offline run makes no calls at all, and the stand-in cannot judge.
    judges: overrides.model === OFFLINE ? [] : judges.filter((judge) => judge !== OFFLINE),
  };
}

/** Work that goes back to a stored run uses that run's flags, unless it has its own. */
export function withFlagsOf({ flags }: { flags?: Overrides }, overrides: Overrides): Overrides {
  if (!flags || overrides.model === OFFLINE) return overrides;
  return { ...overrides, model: overrides.model ?? flags.model, storedUrl: flags.baseUrl };
}

export function endpointsOf({
  agent,
  user,
  context,
  judges = [],
  mind,
}: Partial<Models>): Endpoint[] {
  return [agent, user, context, ...judges, mind].filter((model) => typeof model === 'object');
}

/** A prompt is reviewed by the suite's judge, or else by its agent's model. */
export function chooseReviewer(
  models: Config['models'],
  overrides: Overrides,
  work = 'A review',
): Endpoint {
  const reviewer = choose([models.judge].flat()[0] ?? models.agent, overrides);
  if (reviewer !== OFFLINE) return reviewer;
  throw new SetupError(
    `${work} needs a model. Name one in rehearse.yaml, with Select model, or with --model.`,
  );
}

export function choose(
  given: string | ModelSettings | undefined,
  overrides: Overrides,
): ModelChoice {
  const settings: Partial<ModelSettings> =
    typeof given === 'string' ? { name: given } : (given ?? {});
  const {
    name: ownName,
    base_url: ownUrl,
    api_key_env: ownVariable,
    api: _api,
    ...parameters
  } = settings;
  const name = overrides.model ?? ownName ?? OFFLINE;
  if (name === OFFLINE) return OFFLINE;

  const usersUrl = overrides.baseUrl ?? (overrides.defaultBaseUrl || OPENAI_URL);
  const baseUrl = overrides.baseUrl ?? overrides.storedUrl ?? ownUrl ?? usersUrl;
  const problem = serverProblem(baseUrl);
  if (problem)
    throw new SetupError(`${overrides.baseUrl ? '--base-url' : 'OPENAI_BASE_URL'}: ${problem}`);
  const isAt = (url: string) =>
    URL.canParse(url) && originOfServer(url) === originOfServer(baseUrl);

  // The suite's key stays with the suite's server, and OpenAI's with servers that the user named.
  const named = !ownUrl || isAt(ownUrl) ? ownVariable : undefined;
  const usual = isAt(usersUrl) || isAt(OPENAI_URL) ? 'OPENAI_API_KEY' : undefined;
  return {
    name,
    baseUrl,
    keyVariable: named ?? usual,
    keyRequired: named !== undefined || isAt(OPENAI_URL),
    parameters: parameters as JsonObject,
  };
}

export function describeModel(model: ModelChoice): string {
  return model === OFFLINE
    ? 'the offline stand-in'
    : `${model.name} at ${new URL(model.baseUrl).host}`;
}
