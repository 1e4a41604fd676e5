import * as vscode from 'vscode';
import type { Selection } from '../../suite/selection';
import { axisItems } from '../pickers';
import type { Outline } from '../worker/outline';

type Axis = 'personas' | 'modalities' | 'injections' | 'tags';

/** Asks for a sweep's axes, tags and trials, starting from the suite's own. */
export async function pickAxes(outline: Outline): Promise<Selection | undefined> {
  const { personas, modalities, injections } = axisItems(outline);
  const tags = [...new Set(outline.tasks.flatMap((task) => task.tags ?? []))].map((label) => ({
    label,
  }));
  const own = outline.sweep ?? {};
  const group = (
    axis: Axis,
    title: string,
    items: readonly vscode.QuickPickItem[],
    ticked: readonly string[] = [],
  ) => [
    { axis, label: title, kind: vscode.QuickPickItemKind.Separator },
    ...items.map((item) => ({
      ...item,
      axis,
      picked: ticked.some((name) => name.toLowerCase() === item.label.toLowerCase()),
    })),
  ];
  const picked = await vscode.window.showQuickPick(
    [
      ...group('personas', "Personas (with none, each task's own)", personas, own.personas),
      ...group('modalities', 'Modalities', modalities, own.modalities ?? ['text']),
      ...group('injections', 'Injections', injections, own.injections ?? ['none']),
      ...(tags.length > 0 ? group('tags', 'Tags (with none, every task)', tags) : []),
    ],
    {
      title: 'Run sweep (1/2)',
      placeHolder: 'What should each task be crossed with?',
      canPickMany: true,
    },
  );
  const trials =
    picked &&
    (await vscode.window.showInputBox({
      title: 'Run sweep (2/2)',
      prompt: 'How many trials of each combination?',
      value: String(own.trials ?? 1),
      validateInput: (text) =>
        /^[1-9]\d{0,5}$/.test(text.trim()) ? undefined : 'Give a whole number, 1 or more.',
    }));
  if (!picked || !trials) return undefined;
  const chosen = <Name extends string>(axis: Axis, items: readonly { label: Name }[]) =>
    items
      .map(({ label }) => label)
      .filter((label) => picked.some((item) => item.axis === axis && item.label === label));
  const tagged = chosen('tags', tags);
  return {
    personas: chosen('personas', personas),
    modalities: chosen('modalities', modalities),
    injections: chosen('injections', injections),
    tags: tagged.length > 0 ? tagged : undefined,
    trials: Number(trials),
  };
}
