import type { Overrides } from './endpoints';

/** The user's flags, if there are any, with what their environment adds. */
export function overridesOf({
  model,
  baseUrl,
}: Pick<Overrides, 'model' | 'baseUrl'> = {}): Overrides {
  return { model, baseUrl, defaultBaseUrl: process.env.OPENAI_BASE_URL };
}
