import { isError } from '../base/text/finding';
import { SetupError } from '../base/text/setup-error';
import { count, excerpt } from '../base/text/wording';
import type { ModelChoices } from '../models/access';
import { describeAgent } from '../models/endpoints';
import { showCost } from '../models/prices';
import { chooseWithTeam } from '../models/team';
import { type Coverage, coverageOf, type Status } from '../workflows/cover/cover';
import { type MutationRequest, mutate, prepareMutation } from '../workflows/cover/mutate';
import {
  OFFLINE_COVERAGE,
  showCaveats,
  showCounts,
  showEstimate,
  showReason,
} from '../workflows/cover/wording';
import { locateSuite, openSuite } from '../workflows/locate';
import { accessOf, cancellably } from './access';
import {
  EXIT,
  type Line,
  paint,
  printProgress,
  quoted,
  showFile,
  showFinding,
  spaced,
  table,
} from './output';
import { withFindings } from './progress';
import type { Reply } from './reply';

interface CoverFlags extends ModelChoices, MutationRequest {
  suite?: string;
  mutate?: boolean;
  dryRun?: boolean;
}

const CALLS_A_LINE = 100;
const COLOURS = {
  guarded: 'green',
  unguarded: 'red',
  exercised: 'dim',
  untested: 'yellow',
} as const;

export function coverCommand(path: string | undefined, flags: CoverFlags): Promise<Reply> {
  return cancellably(async (signal) => {
    const { dir } = locateSuite(path ?? flags.suite);
    const access = accessOf(flags, signal);
    const loaded = await openSuite(dir, access);
    if (!flags.mutate) {
      const { suite, findings } = loaded;
      for (const finding of findings) printProgress(showFinding(dir, finding));
      if (!suite)
        throw new SetupError('Coverage cannot be told until the errors are put right.', {
          findings: findings.filter(isError),
        });
      const model = flags.model && describeAgent(chooseWithTeam(suite.config, access.overrides));
      const coverage = await coverageOf(loaded, { model });
      const text = () => showCoverage(dir, coverage, [nextStep(dir, coverage)]);
      return { json: () => coverage, text };
    }

    const prepared = await withFindings(dir, prepareMutation(loaded, flags, access));
    const { estimate } = prepared;
    const preview = showEstimate(estimate);
    if (flags.dryRun) return { json: () => ({ dryRun: true, ...estimate }), text: () => preview };
    preview.forEach(printProgress);
    let told = 0;
    const found = await mutate(prepared, ({ calls, guarded }) => {
      if (calls < told + CALLS_A_LINE) return;
      told = calls;
      printProgress(`${calls} of ${estimate.maxCalls} calls, ${guarded} guarded so far`);
    });
    const { calls, cost, model, unsettled } = found;
    const next =
      calls > 0 && found.stopped && calls >= estimate.maxCalls
        ? 'Next: run this again with a higher --max-calls. What was found guarded is kept.'
        : unsettled === 0 && nextStep(dir, found);
    const spent =
      calls > 0 && paint('dim', `${count(calls, 'call')} to ${model}, cost ${showCost(cost)}`);
    return {
      json: () => ({ ...found, message: [showCounts(found), ...showCaveats(found)].join(' ') }),
      text: () => showCoverage(dir, found, [...showCaveats(found), spent, next]),
      exitCode: unsettled > 0 ? EXIT.ungraded : EXIT.passed,
    };
  });
}

function showCoverage(dir: string, coverage: Coverage, closing: readonly Line[]): string[] {
  const { sentences, offline } = coverage;
  const heads = table(
    sentences.map(({ status, offline, file, line }) => [
      offline ? `${status} (offline)` : status,
      `${showFile(dir, file)}:${line}`,
    ]),
  );
  const width = Math.max(...heads.map(({ length }) => length));
  const lines = sentences.flatMap((one, at) => [
    `${paint(COLOURS[one.status], (heads[at] ?? '').padEnd(width))}  ${excerpt(one.text, 90)}`,
    one.rules.length + one.tasks.length > 0 && paint('dim', `    ${showReason(one)}`),
  ]);
  const { model } = sentences.find((one) => one.model && !one.offline) ?? {};
  const counts = `${showCounts(coverage)}${model ? ` Sentences were left out on ${model}.` : ''}`;
  return spaced([lines, [paint('bold', counts), offline && OFFLINE_COVERAGE, ...closing]]);
}

function nextStep(dir: string, { sentences, offline }: Coverage): Line {
  if (offline)
    return 'Next: play on a model, named with --model NAME, or under "models" in rehearse.yaml.';
  const suite = showFile(dir, '');
  const command = (name: string) => `rehearse ${name}${suite === '.' ? '' : ` ${quoted(suite)}`}`;
  const having = (wanted: Status) => sentences.filter(({ status }) => status === wanted);
  const mutating = `see which sentences a task would miss, with ${command('cover')} --mutate`;
  if (having('untested').some(({ tasks }) => tasks.length > 0))
    return `Next: play the tasks, with ${command('run')}`;
  if (having('untested').length > 0)
    return `Next: quote each untested sentence in a rule or a task that puts it to the test, and use ${command('run')}. Or ${mutating}`;
  if (having('exercised').length > 0) return `Next: ${mutating}`;
  return (
    having('unguarded').length > 0 &&
    `Next: for each unguarded sentence that matters, write a task that fails without it, or look for one with ${command('hunt')}`
  );
}
