import { SetupError } from '../base/text/setup-error';
import type { ChatModel } from '../models/chat-model';
import { connect } from '../models/connect';
import { choose, type Endpoint, OFFLINE } from '../models/endpoints';
import { environmentKeys } from '../models/environment-keys';
import { overridesOf } from '../models/overrides';
import { Traffic } from '../models/traffic';
import { DEFAULT_TIMEOUT } from '../suite/schema/config';
import { printProgress } from './output';

/** The model that the flags name, for a command that has no suite to name one. */
export function endpointOf(flags: { model?: string; baseUrl?: string }): Endpoint | undefined {
  const chosen = choose(undefined, overridesOf(flags));
  if (chosen !== OFFLINE) return chosen;
  if (flags.baseUrl) throw new SetupError('--base-url needs a model. Add --model NAME.');
  return undefined;
}

/** For a command whose only model is the judge. */
export function refuseServerWithoutJudge(flags: { judge?: unknown; baseUrl?: string }): void {
  if (flags.baseUrl && !flags.judge)
    throw new SetupError('--base-url is the server of the judge. Add --judge NAME.');
}

/** A model for work outside a run. Its waits and adaptations are told on stderr. */
export function connectTo(endpoint: Endpoint): Promise<ChatModel> {
  return connect(endpoint, environmentKeys, DEFAULT_TIMEOUT, new Traffic({}, printProgress));
}
