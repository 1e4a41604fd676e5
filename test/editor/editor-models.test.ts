import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rehearse } from '../support/cli';
import { shop } from '../support/shop';
import { ROOT, workspace } from '../support/workspace';
import { startWindow } from './rig/window';
import { workbench } from './rig/workbench';

const MANIFEST = {
  name: 'provider',
  publisher: 'test',
  version: '1.0.0',
  engines: { vscode: '^1.104.0' },
  main: 'main.js',
  extensionKind: ['workspace'],
  activationEvents: ['*'],
  contributes: { languageModelChatProviders: [{ vendor: 'loopback', displayName: 'Loopback' }] },
};

/** `clerk-1` cancels the order. `slow-1` writes a few words and never ends. The others fail as Copilot's do at its limits. */
const PROVIDER = `
  const { appendFileSync } = require('node:fs');
  const vscode = require('vscode');
  const log = (entry) => appendFileSync(__dirname + '/log.jsonl', JSON.stringify(entry) + '\\n');
  const model = (family) => ({
    id: family + '-1', name: 'The ' + family, family, version: '1',
    maxInputTokens: 9000, maxOutputTokens: 900, capabilities: { toolCalling: true },
  });
  exports.activate = () => vscode.lm.registerLanguageModelChatProvider('loopback', {
    provideLanguageModelChatInformation: () => ['clerk', 'slow', 'ChatQuotaExceeded', 'ChatRateLimited'].map(model),
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse({ family }, messages, { tools }, progress) {
      if (family.startsWith('Chat')) {
        log({ family });
        throw Object.assign(new Error('That is the limit.'), { name: family });
      }
      if (family === 'slow') {
        progress.report(new vscode.LanguageModelTextPart('Let me think'));
        return new Promise(() => {});
      }
      const parts = messages.map(({ content: [part] }) => part.value ?? part.input ?? part.callId);
      log({ parts, tools: tools.map(({ name }) => name) });
      progress.report(messages.length === 1
        ? new vscode.LanguageModelToolCallPart('c1', 'cancel_order', { order_id: 'W1' })
        : new vscode.LanguageModelTextPart('It is cancelled.'));
    },
  });
`;

/** The shop in a window that also has an extension which provides models. */
async function openWithProvider(config) {
  const dir = shop({ user: { script: ['Cancel W1.'] } }, { config });
  const provider = workspace({ 'package.json': JSON.stringify(MANIFEST), 'main.js': PROVIDER });
  const editor = await startWindow({
    vsix: join(ROOT, 'rehearse.vsix'),
    settings: { 'chat.disableAIFeatures': false },
  });
  onTestFinished(editor.close);
  await editor.open(dir, [['extensionDevelopmentPath', editor.remote(provider)]]);
  const window = workbench(editor.page);
  await window.openFile('a.task.yaml');
  await window.lens('Run episode').waitFor();
  const log = join(provider, 'log.jsonl');
  const logged = () =>
    existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse) : [];
  return { ...window, dir, logged };
}

test("Select model offers VS Code's models, and a run on one is marked approximate", async () => {
  const { command, choose, lens, panel, dir, logged } = await openWithProvider({});
  await command('Rehearse: Select model');
  await choose("One of VS Code's models");
  await choose('The clerk');
  await expect
    .poll(() => readFileSync(join(dir, 'rehearse.yaml'), 'utf8'))
    .toMatch(/name: clerk-1\s+api: vscode/);

  await lens('Run episode').click();
  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Passed');
  await panel.getByText('Approximate.').waitFor();
  expect(logged().at(-1)).toEqual({
    parts: ['You are the shop agent.\n\nCancel W1.', { order_id: 'W1' }, 'c1'],
    tools: ['get_order', 'cancel_order', 'list_orders', 'hand_over'],
  });
  expect((await rehearse(['report', '--format', 'markdown'], { cwd: dir })).stdout).toContain(
    '> Approximate:',
  );
});

test('a model named by its family streams into the panel, and can be stopped', async () => {
  const models = { agent: { name: 'slow', api: 'vscode' } };
  const { lens, panel } = await openWithProvider({ models });
  await lens('Run episode').click();
  await panel.getByText('Let me think').waitFor();
  await panel.getByRole('button', { name: 'Stop' }).click();
  await panel.getByText('The run was cancelled.').first().waitFor();
});

test('a model that VS Code does not have is told before anything runs', async () => {
  const models = { agent: { name: 'absent', api: 'vscode' } };
  const { lens, notifications, dir } = await openWithProvider({ models });
  await lens('Run episode').click();
  await notifications.getByText('VS Code has no model "absent"').waitFor();
  expect(existsSync(join(dir, '.rehearse'))).toBe(false);
});

test("Create tests writes all of a VS Code model's settings", async () => {
  const { openFile, command, choose, answer, notifications, dir } = await openWithProvider({});
  await openFile('prompt.md');
  await command('Rehearse: Create tests for this prompt');
  await choose('No tools');
  await choose('Let a model draft');
  await choose("One of VS Code's models");
  await choose('The clerk');
  await answer("The suite's folder", 'more');
  await notifications.getByText(/Wrote \d+ tasks? for prompt.md/).waitFor();
  expect(readFileSync(join(dir, 'more/rehearse.yaml'), 'utf8')).toMatch(
    /name: clerk-1\s+api: vscode/,
  );
});

test("Copilot's quota stops at once, and its rate limit is waited out", async () => {
  const models = { agent: { name: 'ChatQuotaExceeded', api: 'vscode' } };
  const { lens, panel, dir, logged } = await openWithProvider({ models });
  await lens('Run episode').click();
  await panel.getByText('has used up its quota: That is the limit.').first().waitFor();
  expect(logged()).toHaveLength(1);

  const config = join(dir, 'rehearse.yaml');
  writeFileSync(config, readFileSync(config, 'utf8').replace('QuotaExceeded', 'RateLimited'));
  await panel
    .getByRole('button', { name: /Retry|Run again/ })
    .first()
    .click();
  await panel.getByText(/rate limit.*wait 15 s\. Then comes try 2 of 7/).waitFor();
});
