import * as vscode from 'vscode';
import { listOf } from '../base/text/wording';
import { OFFLINE_NOTICE } from '../grading/explain';
import type { Status } from '../workflows/cover/cover';
import { rangeOf, uriOf } from './locations';
import { marked } from './marks';
import { plainText, showError } from './register-command';
import type { Stores } from './stores';
import type { Suites } from './suites';
import type { JobOutput } from './worker/worker';

const SHOWN = 'suites whose coverage is shown';
const DRAFT = 'rehearse.draftRule';
/** Word wrap makes no room for a decoration, so the words are left to the lens and the hover. */
export const SIGNS: Record<Status, string> = {
  guarded: '●',
  exercised: '◐',
  unguarded: '⊘',
  untested: '○',
};

export type Covered = NonNullable<JobOutput<'coverage'>>;
type Sentence = Covered['sentences'][number];

/** Marks each sentence's status in the prompt, until the user hides it. */
export class CoverageMarks implements vscode.Disposable {
  readonly #shown: Map<string, Covered | undefined>;
  /** The readings that are under way, and whether something has changed since each began. */
  readonly #isBehind = new Map<string, boolean>();
  readonly #types = Object.entries(SIGNS).map(([status, contentText]) => ({
    status,
    type: vscode.window.createTextEditorDecorationType({
      backgroundColor: new vscode.ThemeColor(
        `testing.${status === 'guarded' || status === 'exercised' ? 'covered' : 'uncovered'}Background`,
      ),
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      before: {
        contentText,
        color: new vscode.ThemeColor('editor.foreground'),
        margin: '0 0.3em 0 0',
      },
    }),
  }));
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #disposables: vscode.Disposable[];

  constructor(
    private readonly suites: Suites,
    stores: Stores,
    private readonly memento: vscode.Memento,
  ) {
    this.#shown = new Map(memento.get<string[]>(SHOWN, []).map((dir) => [dir, undefined]));
    const catchUp = (dir: string) => this.#shown.has(dir) && this.#read(dir).catch(showError);
    this.#disposables = [
      this.#changed,
      ...this.#types.map(({ type }) => type),
      suites.onDidChange(catchUp),
      stores.onDidChange(catchUp),
      vscode.window.onDidChangeVisibleTextEditors(() => this.#draw()),
    ];
  }

  /** Present while it is shown. */
  of(dir: string): Covered | undefined {
    return this.#shown.get(dir);
  }

  async show(dir: string): Promise<void> {
    this.#shown.set(dir, this.of(dir));
    await Promise.all([this.#remember(), this.#read(dir)]);
  }

  /** With no folder, that of every suite. */
  async hide(dir?: string): Promise<void> {
    if (dir) this.#shown.delete(dir);
    else this.#shown.clear();
    this.#draw();
    this.#changed.fire();
    await this.#remember();
  }

  dispose(): void {
    vscode.Disposable.from(...this.#disposables).dispose();
  }

  #remember(): Thenable<void> {
    return this.memento.update(SHOWN, [...this.#shown.keys()]);
  }

  async #read(dir: string): Promise<void> {
    const isReading = this.#isBehind.has(dir);
    this.#isBehind.set(dir, isReading);
    if (isReading) return;
    let isBehind: boolean | undefined;
    const covered = await this.suites.read('coverage', { dir }).finally(() => {
      isBehind = this.#isBehind.get(dir);
      this.#isBehind.delete(dir);
    });
    if (!this.#shown.has(dir)) return;
    const before = JSON.stringify(this.of(dir));
    this.#shown.set(dir, this.suites.known(dir) && covered);
    this.#draw();
    // A lens that is redrawn cannot be clicked.
    if (before !== JSON.stringify(covered)) this.#changed.fire();
    if (isBehind) await this.#read(dir);
  }

  #draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const own = [...this.#shown].flatMap(([dir, covered]) =>
        (covered?.sentences ?? [])
          .filter(({ file }) => `${uriOf(dir, file)}` === `${editor.document.uri}`)
          .map((sentence) => ({ status: sentence.status, mark: markOf(dir, sentence) })),
      );
      for (const { status, type } of this.#types)
        editor.setDecorations(
          type,
          own.flatMap((one) => (one.status === status ? one.mark : [])),
        );
    }
  }
}

function markOf(dir: string, sentence: Sentence): vscode.DecorationOptions {
  const { status, offline, reason, model, rules, guard, file, line, column } = sentence;
  const label = marked(status, { offline });
  // The reason for a guard names only its one task.
  const links = guard && rules.length > 0 && `It is quoted by ${listOf(rules, 'and')}.`;
  const basis = offline ? OFFLINE_NOTICE : model && `Measured on ${model}.`;
  const hover = [
    new vscode.MarkdownString(`${SIGNS[status]} **${label}**`),
    plainText([reason, links, basis].filter(Boolean).join(' ')),
  ];
  // The link is alone in being trusted, as the rest names what a suite's author wrote.
  const target = encodeURIComponent(JSON.stringify([{ dir, at: { file, line, column } }]));
  const link = new vscode.MarkdownString(`[Draft a rule and a task](<command:${DRAFT}?${target}>)`);
  link.isTrusted = { enabledCommands: [DRAFT] };
  return {
    range: rangeOf(sentence),
    hoverMessage: sentence.lacksRule && vscode.workspace.isTrusted ? [...hover, link] : hover,
  };
}
