import { variableProblem } from '../base/text/server-url';
import { SetupError } from '../base/text/setup-error';
import type { Overrides } from './endpoints';

/** The user's flags, if there are any, with what their environment adds. */
export function overridesOf({
  model,
  baseUrl,
  apiKeyEnv,
  judge,
}: Pick<Overrides, 'model' | 'baseUrl' | 'apiKeyEnv' | 'judge'> = {}): Overrides {
  if (apiKeyEnv !== undefined) {
    const problem = baseUrl ? variableProblem(apiKeyEnv) : 'Name its server with --base-url.';
    if (problem) throw new SetupError(`--api-key-env: ${problem}`);
  }
  return { model, baseUrl, apiKeyEnv, judge, defaultBaseUrl: process.env.OPENAI_BASE_URL };
}
