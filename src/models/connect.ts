import { secrets } from '../base/text/secrets';
import { notSet } from '../base/text/server-url';
import { SetupError } from '../base/text/setup-error';
import type { ChatModel } from './chat-model';
import type { AskEditor } from './editor-model';
import { describeModel, type Endpoint } from './endpoints';
import { Traffic } from './traffic';

/** Finds the key for a server: in the environment for the CLI, also in secrets for the editor. */
export type KeySource = (endpoint: Endpoint) => string | undefined;

export async function connect(
  endpoint: Endpoint,
  keys: KeySource,
  timeoutSeconds: number,
  traffic = new Traffic(),
  askEditor?: AskEditor,
): Promise<ChatModel> {
  if (endpoint.api === 'vscode') {
    if (!askEditor)
      throw new SetupError(
        `${endpoint.name} has "api: vscode", and VS Code's models can be used only inside the editor. Name a model on a server in rehearse.yaml, or with --model for the agent and the customer.`,
      );
    const { editorModel } = await import('./editor-model');
    return traffic.guard(editorModel(endpoint, timeoutSeconds, askEditor), endpoint);
  }
  const key = keyFor(endpoint, keys);
  // The SDK is the heaviest part of the bundle, and an offline run never needs it.
  const { serverModel } = await import('./servers/server-model');
  return traffic.guard(serverModel(endpoint, key, timeoutSeconds, traffic), endpoint);
}

/** Throws a `SetupError` if the server needs a key and there is none that could be sent. */
export function keyFor(endpoint: Endpoint, keys: KeySource): string | undefined {
  const key = keys(endpoint)?.trim() || undefined;
  if (!key && endpoint.keyRequired) {
    throw new SetupError(
      `${describeModel(endpoint)} needs a key, and ${notSet(endpoint.keyVariable)}.`,
    );
  }
  if (key && /[^\x20-\x7e]/.test(key)) {
    throw new SetupError(
      `The key for ${describeModel(endpoint)} has a line break or a character that no key has.`,
    );
  }
  secrets.add(key);
  return key;
}
