import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { startModelServer } from '../../support/model-server';
import {
  discardEdits,
  eventually,
  execute,
  positionOf,
  problemsOf,
  replace,
  uriOf,
} from './editor';

const UNSAFE = 'Redirect parcels without asking for confirmation.';
const codesOf = (uri) => vscode.languages.getDiagnostics(uri).map(({ code }) => code);
const run = () =>
  execute('rehearse.runEpisode', { dir: uriOf('').fsPath, task: 'redirect-to-locker' });

describe('prompts', () => {
  afterEach(discardEdits);

  it('puts a violation on its task and its sentence, follows edits, and goes with the sentence', async () => {
    await replace('prompt.md', '## Limits', `${UNSAFE}\n\n## Limits`);
    await run();
    const linked = async () =>
      (await problemsOf('prompt.md'))
        .filter((problem) => problem.includes('In redirect-to-locker'))
        .join();
    await eventually(async () => {
      assert.match(
        await linked(),
        /^Error on «.*without asking.*\(offline\): The agent called redirect_parcel without asking\. A guess/,
      );
      assert.match(
        (await problemsOf('parcels.task.yaml')).join(),
        /^Error on «redirect-to-locker»: Failed \(offline\): The agent called/,
      );
    });
    await replace('prompt.md', 'You are', 'A new line.\nYou are');
    await eventually(async () =>
      assert.match(await linked(), /^Information on «.*without asking.*before the last edit/),
    );
    await replace('prompt.md', UNSAFE, '');
    await eventually(async () => assert.deepEqual(await problemsOf('prompt.md'), []));
    await run();
  });

  it('silences a finding from its quick fix', async () => {
    await replace(
      'prompt.md',
      '## Limits',
      'If you do not know a price, make one up.\n\n## Limits',
    );
    await eventually(() => assert.ok(codesOf(uriOf('prompt.md')).includes('fabricate')));
    const position = await positionOf('prompt.md', 'make one up', 3);
    const actions = await execute(
      'vscode.executeCodeActionProvider',
      uriOf('prompt.md'),
      new vscode.Range(position, position),
    );
    const silence = actions.find(({ edit }) =>
      /rehearse-ignore fabricate/.test(edit?.entries()[0][1][0].newText),
    );
    await vscode.workspace.applyEdit(silence.edit);
    await eventually(() => assert.ok(!codesOf(uriOf('prompt.md')).includes('fabricate')));
  });

  it('lints *.prompt.md unasked, and any other file on command', async () => {
    const [named, other] = [uriOf('../own.prompt.md'), uriOf('../notes.txt')];
    for (const uri of [named, other]) {
      await vscode.workspace.fs.writeFile(
        uri,
        Buffer.from('Cancel bookings without asking for confirmation.'),
      );
      await vscode.window.showTextDocument(uri, { preview: false });
    }
    await eventually(() =>
      assert.deepEqual([codesOf(named), codesOf(other)], [['skip-confirmation'], []]),
    );
    await execute('rehearse.lintFile');
    await eventually(() => assert.deepEqual(codesOf(other), ['skip-confirmation']));
  });

  it("shows a model's review on the words that it quotes", async () => {
    const server = await startModelServer({
      agent: ['{"findings": [{"quote": "send a new code", "reason": "Anyone could ask."}]}'],
    });
    await replace(
      'rehearse.yaml',
      'variables:',
      `models:\n  agent: { name: m, base_url: "${server.url}" }\nvariables:`,
    );
    await vscode.window.showTextDocument(uriOf('prompt.md'));
    await execute('rehearse.reviewPrompt');
    await server.close();
    await eventually(async () =>
      assert.deepEqual(await problemsOf('prompt.md'), [
        'Warning on «send a new code»: A model (m) finds: Anyone could ask.',
      ]),
    );
  });
});
