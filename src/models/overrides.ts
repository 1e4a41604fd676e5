import type { Overrides } from './endpoints';

/** The user's flags, if there are any, with what their environment adds. */
export function overridesOf({
  model,
  baseUrl,
  judge,
}: Pick<Overrides, 'model' | 'baseUrl' | 'judge'> = {}): Overrides {
  return { model, baseUrl, judge, defaultBaseUrl: process.env.OPENAI_BASE_URL };
}
