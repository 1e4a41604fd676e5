import { isError } from '../base/text/finding';
import { count } from '../base/text/wording';
import type { Score } from '../grading/exam';
import { demandJudgeOfServer } from '../models/endpoints';
import { suiteAround } from '../suite/find';
import { checkSuite } from '../workflows/check/check';
import { examine } from '../workflows/check/examine';
import { locateSuite, openSuite } from '../workflows/locate';
import { accessOf } from './access';
import { EXIT } from './exit-codes';
import { printJson, printResult, showFinding, showFindingCounts } from './output';

interface CheckFlags {
  suite?: string;
  judge?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  json?: boolean;
}

export async function check(path: string | undefined, flags: CheckFlags): Promise<number> {
  const access = accessOf({ ...flags, judge: flags.judge ? [flags.judge] : undefined });
  demandJudgeOfServer(access.overrides);
  const named = path ?? flags.suite;
  // A model can sit the exam where there is no suite.
  const needsSuite = named !== undefined || !flags.judge || suiteAround('.');
  const loaded = needsSuite ? await openSuite(locateSuite(named).dir, access) : undefined;
  const findings = loaded ? await checkSuite(loaded, access.signal) : [];
  const exam = flags.judge ? await examine(flags.judge, loaded, access) : undefined;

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

function showScore({ model, passed, right, of, missed }: Score & { model: string }): string[] {
  return [
    `${model} ${passed ? 'passed' : 'failed'} the exam for readers: ${right} of ${of} right.`,
    ...missed.map((title) => `  missed: ${title}`),
  ];
}
