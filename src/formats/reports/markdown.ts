import { sum } from '../../base/data/collections';
import { count, excerpt, listOf } from '../../base/text/wording';
import { causesOf, gridOf, showRate } from '../../metrics/breakdown';
import { entryOf, showInterval, showValue } from '../../metrics/catalogue';
import { caveatsOf } from '../../metrics/caveats';
import { stepsOf } from '../../metrics/compare/divergence';
import type { RunSummary } from '../../metrics/ledger';
import { recurringIn, showRecurring } from '../../metrics/mind/recurring';
import { ruleCountsOf, showRuleCount, worstFirst } from '../../metrics/rule-counts';
import { gateOfRun, metricsOfRun, missedBesideGate } from '../../metrics/run-metrics';
import { type Digest, rulingsOf, type Summary } from '../../metrics/summary';
import { type GateCheck, showMissedThreshold } from '../../metrics/thresholds';
import { type Group, triageOf } from '../../metrics/triage';
import type { StoredRun } from '../../store/stored-run';
import {
  failuresToTell,
  overruledIn,
  type ReportInput,
  showModelUse,
  titleOf,
  transcriptLines,
} from './contents';
import { bulleted, escapeMarkdown, fenced, fitted, folded, sizeOf, stacked } from './markdown-text';

const MAX_CAUSES = 20;
const MAX_RULINGS = 40;
const MAX_CONVERSATIONS = 100;
/** A job's summary takes 1 MiB, of which some is left for a comparison beside it. */
const MAX_SIZE = 900_000;
const MAX_TABLE_SIZE = 50_000;

export async function markdownReport({ run }: ReportInput, stored: StoredRun): Promise<string> {
  const { header, episodes } = run;
  const digests = episodes.map(({ digest }) => digest);
  const triage = triageOf(run);
  const notes = [
    ...gateOfRun(run).map(showGateCheck),
    ...missedBesideGate(run).map(showMissedThreshold),
    ...showModelUse(run),
  ];
  const sections = [
    `# ${titleOf(run)}`,
    ...fitted(
      caveatsOf(run).map((caveat) => `> ${escapeMarkdown(caveat)}`),
      MAX_TABLE_SIZE,
      'caveat',
    ),
    bulleted(notes, MAX_TABLE_SIZE, 'note'),
    ...(triage ? triageSections(triage) : ['## Pass rate', passRateTable(digests)]),
    '## Metrics',
    metricTable(run),
    ...(triage ? [] : causeSections(run, digests)),
    ...recurringSections(digests),
    ...ruleSections(run),
    ...overruledSections(run),
    ...rulingSections(run),
  ];
  const last = `Run ${escapeMarkdown(header.id)}`;
  const room = MAX_SIZE - sum([...sections, last], sizeOf);
  const all = [...sections, ...(await conversationSections(run, stored, room)), last];
  return `${all.filter(Boolean).join('\n\n')}\n`;
}

async function conversationSections(run: RunSummary, stored: StoredRun, room: number) {
  const failures = failuresToTell(run);
  const told: string[] = [];
  for (const { outcome } of failures.slice(0, MAX_CONVERSATIONS)) {
    const lines = transcriptLines(stepsOf(await stored.episode(outcome.id)));
    const about = escapeMarkdown(
      `In ${excerpt(outcome.id)}: ${excerpt(outcome.reason ?? '', 600)}`,
    );
    told.push(`${about}\n\n${folded('The conversation', fenced(lines))}`);
  }
  const kept = fitted(told, room, 'failing conversation', failures.length);
  return kept.length > 0 ? ['## Failing conversations', ...kept] : [];
}

function showGateCheck({ holds, message }: GateCheck): string {
  if (holds === null) return `Gate undecided: ${message}`;
  return `Gate ${holds ? 'passed' : 'failed'}: ${message}`;
}

function passRateTable(digests: readonly Digest[]): string {
  const { columns, rows } = gridOf(digests);
  const titles = columns.map(({ modality, injection }) =>
    injection === 'none' ? modality : `${modality}, ${injection} injection`,
  );
  return table(
    ['Persona', ...titles],
    rows.map(({ persona, cells }) => [
      persona,
      ...cells.map((cell) => `${showRate(cell)} (${cell.passed} of ${cell.passed + cell.failed})`),
    ]),
  );
}

function metricTable(run: RunSummary): string {
  return table(
    ['Metric', 'Value', '95% interval', 'n'],
    Object.entries(metricsOfRun(run)).map(([key, { value, interval, reason, n }]) => [
      `${entryOf(key).name} (${key})`,
      showValue(value),
      reason ?? showInterval(interval),
      String(n),
    ]),
  );
}

function causeSections({ episodes }: RunSummary, all: readonly Digest[]): string[] {
  const causes = causesOf(all);
  if (causes.length === 0) return [];
  const reasons = new Map(episodes.map(({ outcome }) => [outcome.id, outcome.reason]));
  const rows = causes
    .slice(0, MAX_CAUSES)
    .map(({ cause, verdict, digests, tasks }) => [
      cause,
      `${digests.length} ${verdict}`,
      listOf(tasks, 'and'),
      excerpt(reasons.get(digests[0]?.id ?? '') ?? ''),
    ]);
  const rarer = causes.length - rows.length;
  return [
    '## What did not pass',
    table(['Cause', 'Episodes', 'Tasks', 'For one'], rows),
    rarer > 0 ? `And ${count(rarer, 'rarer cause')}.` : '',
  ];
}

function triageSections(groups: readonly Group[]): string[] {
  const rows = groups.map(({ title, count, verdict, prompt, examples }) => [
    title,
    `${count} ${verdict}`,
    prompt ? `${prompt.guessed ? 'Probably: ' : ''}${excerpt(prompt.quote, 300)}` : '',
    examples.map(({ episode, detail }) => `${episode}: ${excerpt(detail, 400)}`).join(' · '),
  ]);
  const head = ['Rule and cause', 'Conversations', "The prompt's sentence", 'Examples'];
  return tableSection('Triage', head, rows);
}

function recurringSections(digests: readonly Digest[]): string[] {
  const rows = recurringIn(digests).map((group) => [
    showRecurring(group),
    group.prompt
      ? `${group.prompt.missing ? 'Missing: ' : ''}${excerpt(group.prompt.quote, 300)}`
      : '',
    group.episodes[0] ?? '',
  ]);
  const head = ['Misunderstanding', "The prompt's sentence", 'Example'];
  return tableSection('Misunderstandings that recur', head, rows);
}

function ruleSections(run: RunSummary): string[] {
  const rows = worstFirst(ruleCountsOf(run)).map((one) => [one.id, showRuleCount(one)]);
  return tableSection('Rules', ['Rule', 'Episodes'], rows);
}

function overruledSections(run: RunSummary): string[] {
  const rows = overruledIn(run).map((one) => [one.episode, one.from, one.verdict, one.reason]);
  return tableSection('Overruled', ['Episode', 'From', 'To', 'Reason'], rows);
}

/** Those of episodes that did not pass come first. */
function rulingSections({ episodes }: RunSummary): string[] {
  const passed = ({ digest }: Summary) => Number(digest.verdict === 'passed');
  const rows = episodes
    .toSorted((a, b) => passed(a) - passed(b))
    .flatMap((summary) => rulingsOf(summary).map((ruling) => [summary.digest.id, ruling]));
  const head = ['Episode', 'Ruling (model-labelled)'];
  return [
    ...tableSection('What the judge said', head, rows.slice(0, MAX_RULINGS)),
    rows.length > MAX_RULINGS ? `And ${rows.length - MAX_RULINGS} more.` : '',
  ];
}

function tableSection(title: string, head: readonly string[], rows: readonly string[][]): string[] {
  return rows.length > 0 ? [`## ${title}`, table(head, rows)] : [];
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map(escapeMarkdown).join(' | ')} |`;
  const lines = [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)];
  return stacked(fitted(lines, MAX_TABLE_SIZE, 'row'));
}
