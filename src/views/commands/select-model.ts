import * as vscode from 'vscode';
import { originOfServer, serverProblem } from '../../base/text/server-url';
import { remedyOf, SetupError } from '../../base/text/setup-error';
import { messageOf } from '../../base/text/wording';
import { overridesOf } from '../../models/access';
import { choose, OFFLINE } from '../../models/endpoints';
import { listModels } from '../../models/servers/list-models';
import type { AgentModel } from '../../suite/edit-config';
import { configIn } from '../../suite/find';
import type { ModelSettings } from '../../suite/schema/model';
import { type Keys, PROVIDERS } from '../keys';
import { uriOf } from '../locations';
import { chooseSuite } from '../pickers';
import { withCancelButton } from '../progress';
import { inert, register, requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';

const ASKING = { title: 'Select model', ignoreFocusOut: true };

/** A key to keep in SecretStorage, the variable that holds one, or neither. */
interface KeyChoice {
  secret?: string;
  variable?: string;
}

/** A model that the user has picked. Nothing of it is stored yet. */
interface Candidate {
  model: AgentModel;
  server?: { baseUrl: string; key: KeyChoice };
}

export function activateSelectModel(suites: Suites, runs: Runs, keys: Keys): vscode.Disposable[] {
  return [
    register('selectModel', async ({ dir }) => {
      const state = requireTrust() && (await chooseSuite(suites, dir));
      const chosen = state && (await askForModel(runs, keys, state.outline.models?.agent));
      if (!state || !chosen) return;
      const { model, works } = chosen;
      await writeModel(state.outline.dir, model);
      await suites.refresh(state.outline.dir);
      const told = works
        ? `The agent now runs on ${model.name}.`
        : `The suite now names ${model.name}, though its trial call failed.`;
      void vscode.window.showInformationMessage(inert(told));
    }),
  ];
}

/** Gives a model that has answered a call, or that the user insists on. Only then is its key kept. */
export async function askForModel(
  runs: Runs,
  keys: Keys,
  current?: string | ModelSettings,
): Promise<{ model: AgentModel; works: boolean } | undefined> {
  let candidate = await askForCandidate(keys);
  while (candidate) {
    const outcome = await tryOut(candidate, runs, current);
    if (!outcome) return undefined;
    if (outcome === 'Choose again') candidate = await askForCandidate(keys);
    else if (outcome !== 'Retry') {
      const { model, server } = candidate;
      if (server) await keys.store(server.baseUrl, server.key.secret);
      if (server?.key.variable)
        await keys.approve({ baseUrl: server.baseUrl, keyVariable: server.key.variable });
      return { model, works: outcome === 'answered' };
    }
  }
  return undefined;
}

/** Makes one small call. If that fails, it shows why, and gives what the user wants to do. */
async function tryOut({ model, server }: Candidate, runs: Runs, current?: string | ModelSettings) {
  // On the same server, the suite keeps its way of calling it.
  const { keepsApi } = await import('../../suite/edit-config');
  const isSameServer = typeof current === 'object' && keepsApi(current, model);
  const kept = isSameServer && { api: current.api, api_version: current.api_version };
  const endpoint = choose({ ...kept, ...model } as ModelSettings, overridesOf());
  if (endpoint === OFFLINE) return 'answered';
  const input = { endpoint, key: server && keyIn(server.key) };
  try {
    return await withCancelButton(`Trying ${model.name}`, (options) =>
      runs.alone('tryModel', input, options).then(() => 'answered' as const),
    );
  } catch (thrown) {
    return vscode.window.showErrorMessage(
      inert(`A trial call to ${model.name} failed, so nothing has been changed.`),
      { modal: true, detail: messageOf(thrown) },
      'Choose again',
      ...(remedyOf(thrown) === 'try-again' ? (['Retry'] as const) : []),
      'Use it anyway',
    );
  }
}

function keyIn({ secret, variable }: KeyChoice): string | undefined {
  return secret ?? (variable && process.env[variable]);
}

async function askForCandidate(keys: Keys): Promise<Candidate | undefined> {
  const provider = await vscode.window.showQuickPick(
    [
      { label: 'OpenAI', id: 'openai' },
      { label: 'Anthropic', id: 'anthropic' },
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
  if (provider.id === OFFLINE) return { model: { name: OFFLINE } };
  if (provider.id === 'vscode') return askForEditorModel();

  const api = provider.id === 'anthropic' ? provider.id : undefined;
  const known = provider.id === 'other' ? undefined : PROVIDERS[api ?? 'openai'];
  const baseUrl = known?.baseUrl ?? (await askForUrl());
  const key = baseUrl && (await askForKey(keys, baseUrl, known?.variable));
  const name = key && (await askForName(baseUrl, keyIn(key), api));
  if (!name) return undefined;
  if (api) return { model: { name, api }, server: { baseUrl, key } };

  // With OPENAI_BASE_URL set, a bare name would not reach OpenAI.
  const model = known
    ? { name, base_url: process.env.OPENAI_BASE_URL ? baseUrl : undefined }
    : { name, base_url: baseUrl, api_key_env: key.variable };
  return { model, server: { baseUrl, key } };
}

async function askForEditorModel(): Promise<Candidate | undefined> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0)
    throw new SetupError(
      'VS Code has no models. Install an extension that provides some, and sign in to it.',
    );
  const picked = await vscode.window.showQuickPick(
    models.map(({ id, name, vendor }) => ({ id, label: name, description: vendor })),
    { ...ASKING, placeHolder: 'Which model?' },
  );
  return picked && { model: { name: picked.id, api: 'vscode' } };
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
  usualVariable: string | undefined,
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
    usualVariable &&
      process.env[usualVariable] && {
        label: `Use ${usualVariable}`,
        choose: () => ({ variable: usualVariable }),
      },
    !usualVariable && {
      label: 'No key',
      detail: 'Local servers seldom need one.',
      choose: () => ({}),
    },
    {
      label: 'Enter a key',
      detail: "It is kept in VS Code's secret storage, never in the suite.",
      choose: enter,
    },
    !usualVariable && {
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

async function askForName(
  baseUrl: string,
  key: string | undefined,
  api?: 'anthropic',
): Promise<string | undefined> {
  const other = { label: 'Another name…', alwaysShow: true };
  const { names: listed, refusal } = await listModels(baseUrl, key, api);
  const items = [...listed.map((label) => ({ label })), other];
  const picked =
    listed.length > 0
      ? await vscode.window.showQuickPick(items, { ...ASKING, placeHolder: 'Which model?' })
      : other;
  if (picked !== other) return picked?.label;
  // Some keys may call a model and not list any, so a refusal does not end the choice.
  const unlisted = refusal
    ? `${refusal} To try it anyway, type the model's name.`
    : `${originOfServer(baseUrl)} listed no models. Type the model's name.`;
  const prompt = listed.length > 0 ? "The model's name" : inert(unlisted);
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
