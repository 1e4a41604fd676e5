// A run as a file to commit. It has no id, time, address or model's words, so the same results give the same file.

import { readFileSync } from 'node:fs';
import { byKey, groupBy } from '../../base/data/collections';
import { fingerprint } from '../../base/data/fingerprint';
import { isObject, showPath, withKeysInOrder } from '../../base/data/json';
import * as s from '../../base/data/shape';
import { readJsonFile, readTextFile } from '../../base/input-file';
import { printableJson } from '../../base/text/printable';
import { secrets } from '../../base/text/secrets';
import { SetupError } from '../../base/text/setup-error';
import { messageOf } from '../../base/text/wording';
import { FORMAT_VERSION, type RunEvent, type RunHeader } from '../../events/events';
import { fingerprints, taskMark } from '../../events/header';
import { condition, idOf } from '../../events/matrix';
import type { Verdict, Violation } from '../../events/readings';
import { isOfTasks } from '../../events/run';
import { tally } from '../../metrics/breakdown';
import { servedOf } from '../../metrics/caveats';
import { type Compared, castOf, substanceOf } from '../../metrics/compare/differences';
import { movesOf } from '../../metrics/compare/divergence';
import { isRuleBased } from '../../metrics/compare/regressions';
import { brokenIn } from '../../metrics/compare/rules';
import { missingFromRun } from '../../metrics/run-metrics';
import { missingSummary, type Summary } from '../../metrics/summary';
import { cellOf } from '../../metrics/totals';
import { contentsOf } from '../../prompt/prompt';
import type { StoredRun } from '../../store/stored-run';
import type { ReportInput } from './contents';

const FORMAT = 'rehearse baseline';
const VERSION = 1;
/** How many passes of a cell are read to find its usual moves. */
const SAMPLE = 5;

const { trial: _, ...axes } = condition;
const cell = { ...axes, task: s.text };
const model = s.maybe(s.fields({ name: s.text, settings: s.text }));

type Baseline = s.TypeOf<typeof baseline>;
const baseline = s.fields({
  offline: s.flag,
  /** Nothing in it was left to chance. */
  exact: s.flag,
  seed: s.maybe(s.number),
  models: s.fields({ agent: model, customer: model }),
  served: s.list(s.fields({ model: s.text, served: s.text })),
  tools: s.text,
  fingerprints: s.maybe(fingerprints),
  results: s.list(
    s.fields({
      ...cell,
      passed: s.whole,
      failed: s.whole,
      ungraded: s.maybe(s.whole),
      /** How many of the failures had exactly these violations. */
      violations: s.maybe(s.list(s.fields({ of: s.texts, trials: s.whole }))),
    }),
  ),
  marks: s.list(taskMark),
  prompt: s.list(s.fields({ file: s.text, lines: s.texts })),
  variables: s.maybe(s.mapOf(s.text)),
  /** The fingerprint of each, by which an edited one is told. */
  tasks: s.mapOf(s.text),
  /** What the agent usually did when it passed. */
  passes: s.list(s.fields({ ...cell, moves: s.texts })),
});

export async function baselineReport({ run, tasks }: ReportInput, stored: StoredRun) {
  const { header, episodes } = run;
  demandWhole(run);
  const { prompt, variables } = await stored.opening();
  const cells = [...groupBy(episodes, ({ digest }) => cellOf(digest))].sort(byKey);
  const results: Baseline['results'][number][] = [];
  const passes: Baseline['passes'][number][] = [];
  for (const [, own] of cells) {
    const { task, persona, modality, injection } = (own[0] as Summary).digest;
    const about = { task: task ?? '', persona, modality, injection };
    const { passed, failed, ungraded } = tally(own.map(({ digest }) => digest));
    results.push({
      ...about,
      passed,
      failed,
      ...(ungraded > 0 && { ungraded }),
      ...violationsIn(own),
    });
    const sample = own.filter(({ digest }) => digest.verdict === 'passed').slice(0, SAMPLE);
    const read = await Promise.all(sample.map(({ digest }) => stored.episode(digest.id)));
    if (read.length > 0) passes.push({ ...about, moves: usualMoves(read) });
  }
  const content: Baseline = secrets.hide({
    offline: header.offline,
    exact: isRuleBased(run),
    seed: header.seed,
    models: castOf(run),
    served: [...servedOf(run)]
      .sort(byKey)
      .flatMap(([model, names]) => [...names.keys()].sort().map((served) => ({ model, served }))),
    tools: fingerprint(header.tools),
    fingerprints: sorted(header.fingerprints),
    results,
    marks: header.marks ?? [],
    prompt: contentsOf(prompt).map(({ file, text }) => ({
      file,
      lines: text.trimEnd().split('\n'),
    })),
    variables: sorted(variables),
    tasks: sorted(Object.fromEntries([...tasks].map(([id, { spec }]) => [id, substanceOf(spec)]))),
    passes,
  });
  return `${laidOut({ format: FORMAT, version: VERSION, ...content, checksum: checksumOf(content) })}\n`;
}

/** What a baseline lacks is never gated, and nobody would notice. */
function demandWhole(run: ReportInput['run']): void {
  const { header, episodes } = run;
  const problem = [
    !isOfTasks(header) && "is no run or sweep of the suite's tasks. Name one that is",
    header.sweep?.shard && 'is one shard of a sweep. Merge the shards first',
    missingFromRun(run) > 0 && 'is unfinished. Resume it, or play it again',
    episodes.every(({ digest }) => digest.verdict === 'ungraded') && 'has no graded episode',
  ].find(Boolean);
  if (problem) throw new SetupError(`No baseline was written. The run ${header.id} ${problem}.`);
}

function violationsIn(episodes: readonly Summary[]) {
  const sets = episodes
    .filter(({ digest }) => digest.verdict === 'failed')
    .map((one) => [...new Set(brokenIn(one))].sort())
    .filter(({ length }) => length > 0);
  const violations = [...groupBy(sets, (set) => JSON.stringify(set))]
    .sort(byKey)
    .map(([, alike]) => ({ of: alike[0] ?? [], trials: alike.length }));
  return violations.length > 0 && { violations };
}

function usualMoves(episodes: readonly RunEvent[][]): string[] {
  const alike = [...groupBy(episodes.map(movesOf), String)].sort(byKey);
  return alike.sort(([, a], [, b]) => b.length - a.length)[0]?.[1][0] ?? [];
}

function sorted<Value>(value: Value): Value {
  return value && JSON.parse(JSON.stringify(value, withKeysInOrder));
}

/** A formatter or another line ending leaves it as it was. */
function checksumOf(content: object): string {
  return fingerprint(sorted(content));
}

/** JSON with a line for each entry of a list, and for each line of the prompt. */
function laidOut(value: unknown, indent = '', isEntry = false): string {
  const isList = Array.isArray(value);
  const entries = isList || isObject(value) ? Object.entries(value) : [];
  if (entries.length === 0 || (isEntry && !(isObject(value) && value.lines)))
    return printableJson(value).replace(/(,?)\n\s*/g, (_, comma) => comma && ', ');
  const inner = `${indent}  `;
  const lines = entries
    .filter(([, own]) => own !== undefined)
    .map(
      ([key, own]) =>
        inner + (isList ? '' : `${printableJson(key)}: `) + laidOut(own, inner, isList),
    );
  return `${isList ? '[' : '{'}\n${lines.join(',\n')}\n${indent}${isList ? ']' : '}'}`;
}

/** Whether the file is a baseline, even one that is damaged. */
export function isBaseline(file: string): boolean {
  const text = readFileSync(file, 'utf8');
  return /^\s*\{/.test(text) && new RegExp(`"format":\\s*"${FORMAT}"`).test(text);
}

/** A baseline file as the first side of a comparison. */
export function readBaseline(file: string): Compared {
  const { results, tasks, prompt, variables, passes, served, ...rest } = parsed(file);
  const { offline, seed, fingerprints, marks, exact, models, tools } = rest;
  const episodes = results.flatMap(episodesOf);
  if (episodes[0]) episodes[0].served = [...served];
  const header: RunHeader = {
    ...{ type: 'run', version: FORMAT_VERSION, id: file, startedAt: '', models: {}, tools: [] },
    ...{ offline, seed, fingerprints, marks, episodes: episodes.length },
  };
  const moves = new Map(passes.map((one) => [cellOf(one), one.moves]));
  return {
    header,
    episodes,
    tasks: new Map(Object.entries(tasks).map(([id, substance]) => [id, { substance }])),
    prompt: prompt.map(({ file, lines }) => ({ file, text: lines.join('\n') })),
    variables,
    baseline: { exact, models, tools, moves },
  };
}

function parsed(file: string): Baseline {
  const refusal = (cause: string) =>
    new SetupError(`${cause} Write the baseline again from a run.`, { remedy: 'write-baseline' });
  const text = readTextFile(file, 'data');
  const conflict = text.split('\n').findIndex((line) => /^(?:<{7}|={7}|>{7})/.test(line));
  if (conflict >= 0) throw refusal(`${file}:${conflict + 1}: this baseline has a merge conflict.`);
  let json: unknown;
  try {
    json = readJsonFile(file, text);
  } catch (thrown) {
    throw refusal(`${messageOf(thrown)} If it is a baseline, it is damaged.`);
  }
  if (!isObject(json) || json.format !== FORMAT)
    throw refusal(`${file} is neither a baseline nor a stored run.`);
  const { format: _, version, checksum, ...content } = json;
  if (typeof version === 'number' && version > VERSION)
    throw new SetupError(
      `${file} is a baseline of version ${version}. Update Rehearse to read it.`,
    );
  const misfit = version === VERSION ? baseline(content) : ['version'];
  if (misfit) throw refusal(`${file} is damaged at ${showPath(misfit)}.`);
  if (checksum !== checksumOf(content))
    throw refusal(
      `${file} has been edited or merged since it was written, so it is no run's result.`,
    );
  return content as unknown as Baseline;
}

/** Stand-ins for the episodes that were counted, which hold what a comparison reads. */
function episodesOf(result: Baseline['results'][number]): Summary[] {
  const { passed, failed, ungraded = 0, violations = [], ...about } = result;
  const sets = violations.flatMap(({ of, trials }) => Array<readonly string[]>(trials).fill(of));
  const counts: [Verdict, number][] = [
    ['failed', failed],
    ['passed', passed],
    ['ungraded', ungraded],
  ];
  const verdicts = counts.flatMap(([verdict, n]) => Array<Verdict>(n).fill(verdict));
  return verdicts.map((verdict, trial) => {
    const own = { ...about, trial };
    const { outcome, digest, ...rest } = missingSummary(idOf(own), own, { cause: '', detail: '' });
    const broken = (sets[trial] ?? []).map((rule) => ({ rule }) as Violation);
    return {
      ...rest,
      outcome: { ...outcome, verdict, reason: undefined, violations: broken },
      digest: { ...digest, verdict, missing: undefined, cutOff: undefined },
    };
  });
}
