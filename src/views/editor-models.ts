import * as vscode from 'vscode';
import { SetupError } from '../base/text/setup-error';
import { listOf, messageOf } from '../base/text/wording';
import { type ChatMessage, ModelError, RETRY, STOP } from '../models/chat-model';
import type { EditorReply, EditorRequest } from '../models/editor-model';
import { demandSize } from '../models/reply-body';
import { quoting } from '../models/servers/error-body';
import type { Asker } from './worker/protocol';

const JUSTIFICATION = "Rehearse plays and judges your suite's test conversations with it.";
/** Copilot names no wait. Six of these outlast a limit that counts by the minute. */
const RATE_LIMIT_WAIT_MS = 15_000;

/** The model with this id, or else of this family. Throws a `SetupError` if VS Code has none. */
export async function findEditorModel(name: string): Promise<vscode.LanguageModelChat> {
  const models = await vscode.lm.selectChatModels();
  const found =
    models.find(({ id }) => id === name) ?? models.find(({ family }) => family === name);
  if (found) return found;
  const known = listOf([...new Set(models.map(({ id }) => id))], 'and');
  throw new SetupError(
    `VS Code has no model "${name}". ${known ? `It has ${known}.` : 'Install an extension that provides models, and sign in to it.'}`,
    { remedy: 'change-model' },
  );
}

/** Makes one call for a job on a worker thread. */
export async function askEditorModel(request: EditorRequest, asker: Asker): Promise<EditorReply> {
  const cancellation = new vscode.CancellationTokenSource();
  asker.signal.addEventListener('abort', () => cancellation.cancel(), { once: true });
  try {
    return await ask(request, asker, cancellation.token);
  } catch (thrown) {
    cancellation.cancel();
    return { type: 'failure', ...explain(thrown) };
  } finally {
    cancellation.dispose();
  }
}

async function ask(
  { name, messages, tools, parameters }: EditorRequest,
  { signal, onText }: Asker,
  token: vscode.CancellationToken,
): Promise<EditorReply> {
  const model = await findEditorModel(name);
  const options = {
    justification: JUSTIFICATION,
    modelOptions: parameters,
    tools: tools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters,
    })),
  };
  const { stream } = await model.sendRequest(messages.map(messageFor), options, token);
  const calls = [];
  let text = '';
  let callsSize = 0;
  for await (const part of stream) {
    // VS Code does not always pass a cancellation on to a provider that has begun.
    signal.throwIfAborted();
    if (part instanceof vscode.LanguageModelToolCallPart) {
      const written = JSON.stringify(part.input ?? {});
      calls.push({ id: part.callId, name: part.name, arguments: written });
      callsSize += written.length;
    }
    if (part instanceof vscode.LanguageModelTextPart) text += part.value;
    demandSize(text.length + callsSize);
    onText?.(text);
  }
  return { type: 'reply', text, calls };
}

function messageFor(message: ChatMessage): vscode.LanguageModelChatMessage {
  const text = new vscode.LanguageModelTextPart(message.text);
  if (message.role === 'tool')
    return vscode.LanguageModelChatMessage.User([
      new vscode.LanguageModelToolResultPart(message.callId, [text]),
    ]);
  if (message.role !== 'assistant') return vscode.LanguageModelChatMessage.User([text]);
  return vscode.LanguageModelChatMessage.Assistant([
    ...(message.text ? [text] : []),
    ...message.calls.map(
      ({ id, tool, args }) => new vscode.LanguageModelToolCallPart(id, tool, args),
    ),
  ]);
}

function explain(thrown: unknown): Pick<ModelError, 'message' | 'recovery'> {
  if (thrown instanceof ModelError) return { message: thrown.message };
  const cause = quoting(messageOf(thrown));
  const code = thrown instanceof vscode.LanguageModelError ? thrown.code : undefined;
  if (code === 'NoPermissions')
    return {
      message: 'may not be used without your consent. Run again, and allow it',
      recovery: STOP,
    };
  // Copilot's limits come as plain errors, which only their names tell apart.
  const name = thrown instanceof Error ? thrown.name : undefined;
  if (name === 'ChatQuotaExceeded')
    return { message: `has used up its quota${cause}`, recovery: STOP };
  if (name === 'ChatRateLimited')
    return {
      message: `has reached its rate limit${cause}`,
      recovery: { type: 'retry', busy: true, afterMs: RATE_LIMIT_WAIT_MS },
    };
  const isLasting = thrown instanceof SetupError || code === 'Blocked' || code === 'NotFound';
  return isLasting
    ? { message: `cannot be used${cause}`, recovery: STOP }
    : { message: `failed${cause}`, recovery: RETRY };
}
