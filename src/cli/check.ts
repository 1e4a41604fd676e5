import { isError } from '../base/text/finding';
import { SetupError } from '../base/text/setup-error';
import { count } from '../base/text/wording';
import { type Score, takeExam } from '../grading/exam';
import { chooseJudges, describeModel, OFFLINE } from '../models/endpoints';
import { overridesOf } from '../models/overrides';
import { modelReader } from '../runner/readers';
import { storeScore } from '../store/exams';
import { suiteAround } from '../suite/find';
import { loadSuite } from '../suite/load';
import type { LoadedSuite } from '../suite/suite';
import { checkSuite } from '../workflows/check/check';
import { connectTo, refuseServerWithoutJudge } from './connect';
import { EXIT } from './exit-codes';
import { locateSuite } from './locate';
import { printJson, printProgress, printResult, showFinding, showFindingCounts } from './output';

interface CheckFlags {
  suite?: string;
  judge?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  json?: boolean;
}

export async function check(path: string | undefined, flags: CheckFlags): Promise<number> {
  refuseServerWithoutJudge(flags);
  const named = path ?? flags.suite;
  const { signal } = new AbortController();
  // A model can sit the exam where there is no suite.
  const needsSuite = named !== undefined || !flags.judge || suiteAround('.');
  const loaded = needsSuite
    ? await loadSuite(locateSuite(named).dir, { trusted: true })
    : undefined;
  const findings = loaded ? await checkSuite(loaded, signal) : [];
  const exam = flags.judge ? await examine(flags.judge, flags, loaded, signal) : undefined;

  if (flags.json) printJson({ findings, exam });
  else
    printResult([
      ...(loaded
        ? [
            ...findings.map((finding) => showFinding(loaded.dir, finding)),
            `${count(loaded.tasks.length, 'task')}: ${showFindingCounts(findings)}`,
          ]
        : []),
      ...(exam ? showScore(exam) : []),
    ]);
  return findings.some(isError) || exam?.passed === false ? EXIT.failed : EXIT.passed;
}

/** The exam is always sat afresh, and the suite remembers the score. */
async function examine(
  model: string,
  flags: CheckFlags,
  loaded: LoadedSuite | undefined,
  signal: AbortSignal,
): Promise<Score & { model: string }> {
  const [endpoint = OFFLINE] = chooseJudges(
    loaded?.config?.models ?? {},
    overridesOf({ ...flags, judge: [model] }),
  );
  if (endpoint === OFFLINE) throw new SetupError('The stand-in cannot read. Name a model.');
  const reader = modelReader(model, endpoint, await connectTo(endpoint));
  printProgress(`${describeModel(endpoint)} sits the exam for readers`);
  const { score, problem } = await takeExam(reader, { signal });
  if (problem) throw new SetupError(problem);
  if (loaded) storeScore(loaded.dir, endpoint, score);
  return { model, ...score };
}

function showScore({ model, passed, right, of, missed }: Score & { model: string }): string[] {
  return [
    `${model} ${passed ? 'passed' : 'failed'} the exam for readers: ${right} of ${of} right.`,
    ...missed.map((title) => `  missed: ${title}`),
  ];
}
