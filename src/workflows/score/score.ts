import { resolve } from 'node:path';
import { SetupError, withRemedy } from '../../base/text/setup-error';
import { suggestion } from '../../base/text/suggest';
import { jsonReport } from '../../formats/reports/json';
import { nobody } from '../../grading/reader';
import type { Access } from '../../models/access';
import { connect } from '../../models/connect';
import { chooseJudges, demandJudgeOfServer, OFFLINE } from '../../models/endpoints';
import { openReaders } from '../../runner/readers';
import { type OnEvent, storeRun } from '../../store/run-writer';
import { projectOf } from '../../suite/bounds';
import { suiteAround } from '../../suite/find';
import { loadSuite } from '../../suite/load';
import { locateSuite } from '../locate';
import { type ScoreOptions, scoreFile } from './score-file';

export interface ScoreRequest extends Pick<ScoreOptions, 'tau2Data' | 'task' | 'concurrency'> {
  /** The suite that has the tasks of plain logs, and stores the run. Default: the one around the current folder. */
  suite?: string;
  irreversible?: readonly string[];
  onEvent?: OnEvent;
}

/** Grades a file of conversations that were recorded elsewhere, and stores them as a run. */
export async function score(
  file: string,
  { irreversible = [], onEvent, ...request }: ScoreRequest,
  access: Access,
) {
  const { task } = request;
  const { overrides, remedies, signal } = access;
  const around = request.suite || task ? locateSuite(request.suite).dir : suiteAround('.');
  // Loaded as untrusted: scoring a file must not run the code of whatever suite is around, nor
  // let it choose any file of the user's for a judge to be sent.
  const suite = around ? await loadSuite(around, { folders: projectOf(around) }) : undefined;
  const dir = around ?? process.cwd();
  for (const { rule, file, line, message } of suite?.findings ?? [])
    if (rule === 'outside-workspace')
      access.notify?.(`${resolve(dir, file)}:${line}: ${message} [${rule}]`);
  const ids = suite?.tasks.map(({ id }) => id) ?? [];
  if (task && !ids.includes(task))
    throw new SetupError(`Unknown task "${task}". ${suggestion(task, ids)}`);

  // A log may hold real customers' words, so it goes only to a model that the user names for it.
  demandJudgeOfServer(overrides);
  const judges = chooseJudges({}, overrides).filter((judge) => judge !== OFFLINE);
  const whyUnread = withRemedy('No reader was named.', 'name-judge-of-logs', remedies);
  const readers =
    judges.length > 0
      ? await openReaders({ judges }, { dir, connect: (endpoint) => connect(endpoint, access) })
      : { reader: nobody(whyUnread), judges: [] };
  const options = { ...request, suite, irreversible, judges, readers, remedies, signal };
  const work = (emit: ScoreOptions['emit']) => scoreFile(file, { ...options, emit });
  const { run, result } = await storeRun(dir, work, onEvent);
  return { dir, run, ...result };
}

export function jsonOfScore({ run, problems, warnings }: Awaited<ReturnType<typeof score>>) {
  return { ...jsonReport(run), problems, warnings };
}
