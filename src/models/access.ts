import { variableProblem } from '../base/text/server-url';
import { type Remedies, SetupError } from '../base/text/setup-error';
import type { Unsaved } from '../suite/find';
import type { AskEditor } from './editor-model';
import type { Endpoint, Overrides } from './endpoints';

/** What a front end lends to a workflow: the way to the models, and to the user. */
export interface Access {
  overrides: Overrides;
  keys: KeySource;
  signal: AbortSignal;
  remedies: Remedies;
  /** The files that are being edited, which stand in place of those on disk. */
  unsaved?: Unsaved;
  /** Absent outside the editor. */
  askEditor?: AskEditor;
  /** Tells the user of a long wait, or of a change that a server has asked for. */
  notify?(message: string): void;
}

/** Finds the key for a server: in the environment, or among the editor's secrets. */
export type KeySource = (endpoint: Endpoint) => string | undefined;

export type ModelChoices = Pick<Overrides, 'model' | 'baseUrl' | 'apiKeyEnv' | 'judge'>;

/** The access of a program, whose keys are in its environment. */
export function programAccess(
  choices: ModelChoices,
  remedies: Remedies,
  signal = new AbortController().signal,
): Access {
  const keys: KeySource = ({ keyVariable }) => keyVariable && process.env[keyVariable];
  return { overrides: overridesOf(choices), keys, remedies, signal };
}

/** The user's choices, if there are any, with what their environment adds. */
export function overridesOf({ model, baseUrl, apiKeyEnv, judge }: ModelChoices = {}): Overrides {
  if (apiKeyEnv !== undefined) {
    if (!baseUrl)
      throw new SetupError("A key's variable is named alone.", { remedy: 'name-server' });
    const problem = variableProblem(apiKeyEnv);
    if (problem) throw new SetupError(problem, { remedy: 'check-key-variable' });
  }
  return { model, baseUrl, apiKeyEnv, judge, defaultBaseUrl: process.env.OPENAI_BASE_URL };
}
