import { secrets } from '../base/text/secrets';
import { SetupError, withRemedy } from '../base/text/setup-error';
import { DEFAULT_TIMEOUT } from '../suite/schema/config';
import type { Access, KeySource } from './access';
import type { ChatModel } from './chat-model';
import { describeModel, type Endpoint } from './endpoints';
import { Traffic } from './traffic';

export async function connect(
  endpoint: Endpoint,
  { keys, overrides, remedies, askEditor, notify }: Access,
  timeoutSeconds = DEFAULT_TIMEOUT,
  traffic = new Traffic({}, notify),
): Promise<ChatModel> {
  if (endpoint.api === 'vscode') {
    if (!askEditor)
      throw new SetupError(
        `${endpoint.name} has "api: vscode", and VS Code's models can be used only inside the editor. A model on a server is needed.`,
        { remedy: 'name-model' },
      );
    const { editorModel } = await import('./editor-model');
    return traffic.guard(editorModel(endpoint, timeoutSeconds, askEditor), endpoint);
  }
  const key = keyFor(endpoint, keys);
  // The SDK is the heaviest part of the bundle, and an offline run never needs it.
  const { serverModel } = await import('./servers/server-model');
  const keyAdvice = !key && overrides.baseUrl ? withRemedy('', 'name-key-variable', remedies) : '';
  const model = await serverModel({ ...endpoint, keyAdvice }, key, timeoutSeconds, traffic);
  return traffic.guard(model, endpoint);
}

/** Throws a `SetupError` if the server needs a key and there is none that could be sent. */
export function keyFor(endpoint: Endpoint, keys: KeySource): string | undefined {
  const key = keys(endpoint)?.trim() || undefined;
  if (!key && endpoint.keyRequired) {
    throw new SetupError(
      `${describeModel(endpoint)} needs a key, and ${endpoint.keyVariable} is not set.`,
      { remedy: 'give-key' },
    );
  }
  if (key && /[^\x20-\x7e]/.test(key)) {
    throw new SetupError(
      `The key for ${describeModel(endpoint)} has a line break or a character that no key has.`,
      { remedy: 'change-model' },
    );
  }
  secrets.add(key);
  return key;
}
