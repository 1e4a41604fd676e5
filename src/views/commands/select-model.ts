import * as vscode from 'vscode';
import { OPENAI_URL, originOfServer, serverProblem } from '../../base/text/server-url';
import { SetupError } from '../../base/text/setup-error';
import { OFFLINE } from '../../models/endpoints';
import { listModels } from '../../models/servers/list-models';
import type { AgentModel } from '../../suite/edit-config';
import { configIn } from '../../suite/find';
import type { Keys } from '../keys';
import { uriOf } from '../locations';
import { chooseSuite } from '../pickers';
import { inert, register, requireTrust } from '../register-command';
import type { Suites } from '../suites';

const ASKING = { title: 'Select model', ignoreFocusOut: true };

/** A key to keep in SecretStorage, the variable that holds one, or neither. */
interface KeyChoice {
  secret?: string;
  variable?: string;
}

export function activateSelectModel(suites: Suites, keys: Keys): vscode.Disposable[] {
  return [
    register('selectModel', async ({ dir }) => {
      const state = requireTrust() && (await chooseSuite(suites, dir));
      const model = state && (await askForModel(keys));
      if (!state || !model) return;
      await writeModel(state.outline.dir, model);
      await suites.refresh(state.outline.dir);
      void vscode.window.showInformationMessage(inert(`The agent now runs on ${model.name}.`));
    }),
  ];
}

export async function askForModel(keys: Keys): Promise<AgentModel | undefined> {
  const provider = await vscode.window.showQuickPick(
    [
      { label: 'OpenAI', id: 'openai' },
      {
        label: 'Another server',
        id: 'other',
        detail: 'Any OpenAI-compatible base URL: Ollama, llama.cpp, vLLM, OpenRouter…',
      },
      {
        label: "One of VS Code's models",
        id: 'vscode',
        detail: "Needs no key. Only in the editor, and the agent's results are approximate.",
      },
      {
        label: 'Offline stand-in',
        id: OFFLINE,
        detail: 'Rule-based. Shows that tasks can be solved, not how a model treats the prompt.',
      },
    ],
    { ...ASKING, placeHolder: 'Who plays the agent, and the customer unless models.user is set?' },
  );
  if (!provider) return undefined;
  if (provider.id === OFFLINE) return { name: OFFLINE };
  if (provider.id === 'vscode') return askForEditorModel();

  const isOpenAi = provider.id === 'openai';
  const baseUrl = isOpenAi ? OPENAI_URL : await askForUrl();
  const key = baseUrl && (await askForKey(keys, baseUrl, isOpenAi));
  const name = key && (await askForName(baseUrl, key.secret ?? process.env[key.variable ?? '']));
  if (!name) return undefined;

  await keys.store(baseUrl, key.secret);
  if (key.variable) await keys.approve({ baseUrl, keyVariable: key.variable });
  // With OPENAI_BASE_URL set, a bare name would not reach OpenAI.
  if (isOpenAi) return { name, base_url: process.env.OPENAI_BASE_URL ? baseUrl : undefined };
  return { name, base_url: baseUrl, api_key_env: key.variable };
}

async function askForEditorModel(): Promise<AgentModel | undefined> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0)
    throw new SetupError(
      'VS Code has no models. Install an extension that provides some, and sign in to it.',
    );
  const picked = await vscode.window.showQuickPick(
    models.map(({ id, name, vendor }) => ({ id, label: name, description: vendor })),
    { ...ASKING, placeHolder: 'Which model?' },
  );
  return picked && { name: picked.id, api: 'vscode' };
}

async function askForUrl(): Promise<string | undefined> {
  const validateInput = (typed: string) => serverProblem(typed.trim());
  const options = {
    ...ASKING,
    prompt: "The server's base URL",
    value: 'http://localhost:11434/v1',
    validateInput,
  };
  return (await vscode.window.showInputBox(options))?.trim();
}

async function askForKey(
  keys: Keys,
  baseUrl: string,
  isOpenAi: boolean,
): Promise<KeyChoice | undefined> {
  const origin = originOfServer(baseUrl);
  const stored = await keys.stored(baseUrl);
  const enter = async () => {
    const secret = (
      await vscode.window.showInputBox({
        ...ASKING,
        prompt: `The key for ${origin}`,
        password: true,
      })
    )?.trim();
    return secret ? { secret } : undefined;
  };
  const name = async () => {
    const validateInput = (typed: string) =>
      process.env[typed] ? undefined : 'VS Code was started without this variable.';
    const variable = await vscode.window.showInputBox({
      ...ASKING,
      prompt: `The variable to send to ${origin}`,
      validateInput,
    });
    return variable ? { variable } : undefined;
  };
  const ways = [
    stored && { label: 'Keep the stored key', choose: () => ({ secret: stored }) },
    isOpenAi &&
      process.env.OPENAI_API_KEY && {
        label: 'Use OPENAI_API_KEY',
        choose: () => ({ variable: 'OPENAI_API_KEY' }),
      },
    !isOpenAi && { label: 'No key', detail: 'Local servers seldom need one.', choose: () => ({}) },
    {
      label: 'Enter a key',
      detail: "It is kept in VS Code's secret storage, never in the suite.",
      choose: enter,
    },
    !isOpenAi && {
      label: 'Use an environment variable',
      detail: 'The command line can then use it too.',
      choose: name,
    },
  ].filter((way) => typeof way === 'object');
  const way =
    ways.length === 1
      ? ways[0]
      : await vscode.window.showQuickPick(ways, {
          ...ASKING,
          placeHolder: `The key for ${origin}`,
        });
  return way?.choose();
}

async function askForName(baseUrl: string, key: string | undefined): Promise<string | undefined> {
  const other = { label: 'Another name…', alwaysShow: true };
  const listed = await listModels(baseUrl, key);
  const items = [...listed.map((label) => ({ label })), other];
  const picked =
    listed.length > 0
      ? await vscode.window.showQuickPick(items, { ...ASKING, placeHolder: 'Which model?' })
      : other;
  if (picked !== other) return picked?.label;
  const prompt =
    listed.length > 0
      ? "The model's name"
      : `${originOfServer(baseUrl)} listed no models. Type the model's name.`;
  return (await vscode.window.showInputBox({ ...ASKING, prompt }))?.trim();
}

/** The choice goes into the suite, so that the command line and teammates get the same. */
async function writeModel(dir: string, model: AgentModel): Promise<void> {
  const { setAgentModel } = await import('../../suite/edit-config');
  const document = await vscode.workspace.openTextDocument(
    uriOf(dir, configIn(dir) ?? 'rehearse.yaml'),
  );
  const { isDirty } = document;
  const { start, end, text } = setAgentModel(document.getText(), model);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(
    document.uri,
    new vscode.Range(document.positionAt(start), document.positionAt(end)),
    text,
  );
  await vscode.workspace.applyEdit(edit);
  // Saving would also save edits that the user may not want to keep.
  if (!isDirty) await document.save();
}
