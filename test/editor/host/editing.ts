import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  discardEdits,
  eventually,
  execute,
  positionOf,
  problemsOf,
  replace,
  uriOf,
} from './editor';

const TASKS = 'parcels.task.yaml';

async function at(provider, text, further) {
  return execute(
    `vscode.execute${provider}Provider`,
    uriOf(TASKS),
    await positionOf(TASKS, text, further),
  );
}

describe('editing a suite', () => {
  afterEach(discardEdits);

  it('underlines a slip as it is typed, and its quick fix clears it', async () => {
    await replace(TASKS, 'Why the code fails.', 'Why order #W123 fails');
    await eventually(async () =>
      assert.match((await problemsOf(TASKS)).join(), /«Why order #W123 fails»: YAML reads "#W123"/),
    );
    const position = await positionOf(TASKS, '#W123');
    const actions = await execute(
      'vscode.executeCodeActionProvider',
      uriOf(TASKS),
      new vscode.Range(position, position),
    );
    await vscode.workspace.applyEdit(
      actions.find(({ title }) => title === 'Put the value in quotes').edit,
    );
    await positionOf(TASKS, 'does_not_know: "Why order #W123 fails"');
    await eventually(async () => assert.deepEqual(await problemsOf(TASKS), []));
  });

  it('underlines a reference action that fails, without any run', async () => {
    await replace(TASKS, 'args: { parcel_id: KP-4877 }', 'args: { parcel_id: KP-0 }');
    await eventually(async () =>
      assert.match(
        (await problemsOf(TASKS)).join(),
        /«\{ tool: get_parcel.*There is no parcel KP-0/,
      ),
    );
  });

  it('completes keys, tools and personas', async () => {
    const labels = async (text, further) =>
      (await at('CompletionItem', text, further)).items.map(({ label }) => label);
    assert.ok((await labels('tool: list_lockers', 6)).includes('redirect_parcel'));
    assert.ok((await labels('persona: hard', 9)).includes('hurried'));
    await replace(TASKS, 'transfer: true', 'nev');
    assert.ok((await labels('  nev\n', 5)).includes('never_says'));
  });

  it('explains keys and tools on hover', async () => {
    const hover = async (text) =>
      (await at('Hover', text, 2))
        .flatMap(({ contents }) => contents.map(({ value }) => value))
        .join();
    assert.match(await hover('says:'), /Values that the agent must say/);
    assert.match(
      await hover('redirect_parcel'),
      /redirect_parcel\(parcel_id: string, locker: string\).*irreversible/s,
    );
  });

  it('goes to the definition of a tool and of a persona', async () => {
    for (const [word, file] of [
      ['scan_code', 'parcels.domain.yaml'],
      ['hurried', 'hurried.persona.yaml'],
    ]) {
      const [{ targetUri, targetRange }] = await at('Definition', word, 2);
      assert.equal(targetUri.fsPath, uriOf(file).fsPath);
      assert.equal((await vscode.workspace.openTextDocument(targetUri)).getText(targetRange), word);
    }
  });
});
