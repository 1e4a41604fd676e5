// Settles what is to be scored, against what and by whom. It calls no model and stores nothing.

import { basename, resolve } from 'node:path';
import { fingerprint } from '../../base/data/fingerprint';
import { isError } from '../../base/text/finding';
import { type Remedies, SetupError, withRemedy } from '../../base/text/setup-error';
import { suggestion } from '../../base/text/suggest';
import { listOf } from '../../base/text/wording';
import type { RunHeader } from '../../events/events';
import { openLogs } from '../../formats/logs/open';
import type { Logs, Recording } from '../../formats/recording';
import type { Access } from '../../models/access';
import {
  chooseJudges,
  demandJudgeOfServer,
  endpointsOf,
  type Models,
  OFFLINE,
} from '../../models/endpoints';
import { demandPrices } from '../../models/prices';
import { newHeader, partsOfRules } from '../../runner/header';
import { listHeaders, StoredRuns } from '../../store/runs';
import { projectOf } from '../../suite/bounds';
import { loggedTool } from '../../suite/domain/guess-effect';
import { suiteAround } from '../../suite/find';
import { loadSuite } from '../../suite/load';
import { lacksPrompt } from '../../suite/programs';
import type { LoadedSuite } from '../../suite/suite';
import type { ToolInfo } from '../../world/domain';
import { locateSuite } from '../locate';
import { type Standards, standardsFor } from './standards';
import { kindOf, numbered, type Survey, sampleOf, surveyOf } from './survey';

export interface ScoreRequest {
  /** The suite whose rules, tools and tasks apply, and which stores the run. Default: the one around the current folder. */
  suite?: string;
  /** The suite's task for every log. */
  task?: string;
  tau2Data?: string;
  irreversible?: readonly string[];
  /** Only so many conversations are scored, chosen by `seed`. */
  sample?: number;
  seed?: number;
  maxCalls?: number;
  maxCost?: number;
  concurrency?: number;
  /** Goes on with the last run of the same logs, rules and reader. */
  resume?: boolean;
  /** The models that the editor's user has agreed to, in place of the flags'. */
  readers?: Partial<Pick<Models, 'judges' | 'reader'>>;
}

export type Scoring = Awaited<ReturnType<typeof prepare>>;

/** `paths` are files, folders, or `-` for stdin. The logs stay open for as long as `work` takes. */
export async function withScoring<Result>(
  paths: readonly string[],
  request: ScoreRequest,
  access: Access,
  work: (scoring: Scoring) => Promise<Result>,
): Promise<Result> {
  const setting = await settingOf(request, access);
  const logs = openLogs(paths);
  try {
    return await work(await prepare(logs, paths, setting, access));
  } finally {
    logs.close();
  }
}

async function settingOf(request: ScoreRequest, { overrides, notify, unsaved }: Access) {
  const { task, maxCalls, maxCost } = request;
  const around = request.suite || task ? locateSuite(request.suite).dir : suiteAround('.');
  // Loaded as untrusted: scoring a file must not run the code of whatever suite is around, nor
  // let it choose any file of the user's for a judge to be sent.
  const suite = around
    ? await loadSuite(around, { folders: projectOf(around), unsaved })
    : undefined;
  if (suite) demandUsable(suite, task, notify);

  // A log may hold real customers' words, so it goes only to a model that the user names for it.
  demandJudgeOfServer(overrides);
  const judges = chooseJudges({}, overrides).filter((judge) => judge !== OFFLINE);
  const models = request.readers ?? (judges.length > 0 ? { judges } : {});
  const budget = { maxCalls, maxCost, prices: suite?.config?.prices };
  if (maxCost !== undefined) demandPrices(endpointsOf(models), budget.prices);
  return { request, dir: around ?? process.cwd(), suite, models, budget };
}

function demandUsable(suite: LoadedSuite, task: string | undefined, notify: Access['notify']) {
  const { dir, findings, rules, tasks } = suite;
  const show = ({ file, line, message }: (typeof findings)[number]) =>
    `${resolve(dir, file)}:${line}: ${message}`;
  for (const finding of findings)
    if (finding.rule === 'outside-workspace') notify?.(`${show(finding)} [${finding.rule}]`);
  if (lacksPrompt(suite))
    notify?.('Scoring runs no command, so the logs are not held to the prompt that one prints.');
  if (!rules) {
    const errors = findings.filter(isError);
    const cause = "The suite's rules cannot be applied until its errors are put right.";
    throw new SetupError([cause, ...errors.map(show)].join('\n'), { findings: errors });
  }
  const ids = tasks.map(({ id }) => id);
  if (task && !ids.includes(task))
    throw new SetupError(`Unknown task "${task}". ${suggestion(task, ids)}`);
}

async function prepare(
  logs: Logs,
  paths: readonly string[],
  setting: Awaited<ReturnType<typeof settingOf>>,
  { signal, remedies }: Access,
) {
  const { request, dir, suite, models } = setting;
  const { sample = Number.POSITIVE_INFINITY, seed = 0, task, irreversible, tau2Data } = request;
  // With no reader, scoring anew takes no longer than finding out where it stopped.
  const isResumable = endpointsOf(models).length > 0;
  const survey = await surveyOf(logs, isResumable, signal);
  const { ids, problems, kinds, agent } = survey;
  if (ids.length === 0) throw new SetupError(problems.slice(0, 10).join('\n'));
  const standards = new Map<string, Standards>();
  for (const one of kinds) standards.set(kindOf(one), await standardsFor(one, setting, remedies));

  const chosen = sampleOf(ids, sample, seed);
  const { rules = [], prompt, config, tools } = suite ?? {};
  const heldTo = [rules.map(({ spec }) => spec), prompt, tools?.map(({ info }) => info)];
  const options = [models, task, irreversible, tau2Data, chosen.size, seed];
  const tasks = suite?.tasks.map((one) => one.task?.spec);
  const { tau2 } = kinds.length === 1 ? (kinds[0] as Recording) : ({} as Recording);
  const fresh = newHeader({
    offline: false,
    models,
    prices: config?.prices,
    metrics: config?.metrics,
    tools: toolsOf([...standards.values()], survey),
    ...(rules.length > 0 && { rules: rules.map(({ id }) => id), ruleParts: partsOfRules(rules) }),
    episodes: chosen.size,
    recorded: {
      file: listOf(paths.map(nameOf), 'and'),
      format: tau2 ? 'tau2' : 'openai',
      domain: tau2?.domain,
      agent,
      ...(chosen.size < ids.length && { sampledFrom: ids.length }),
      ...(isResumable && { fingerprint: fingerprint(survey.fingerprint, heldTo, tasks, options) }),
    },
  });
  const earlier = request.resume && isResumable ? await runLike(fresh, dir) : undefined;
  const left = [...chosen].filter((id) => !earlier?.finished.has(id));
  return {
    ...setting,
    header: earlier?.header ?? fresh,
    earlier,
    /** The ids of the conversations that are still to be scored. */
    left,
    /** How to get a verdict on a log that has no task. */
    unread: withRemedy('A reader could go by the policy.', 'name-judge-of-logs', remedies),
    problems,
    warnings: [...showPassedOver(logs), ...unusedOptions(survey, request, remedies)],
    standardsOf: (recording: Recording) => standards.get(kindOf(recording)) as Standards,
    *read(wanted: Iterable<string>) {
      const rest = new Set(wanted);
      for (const one of rest.size > 0 ? numbered(logs) : []) {
        if (rest.delete(one.id)) yield one;
        if (rest.size === 0) return;
      }
    },
  };
}

function showPassedOver({ passedOver }: Logs): string[] {
  const advice = 'To score a file with another ending, name it.';
  return passedOver.length > 0 ? [`Passed over: ${listOf(passedOver, 'and')}. ${advice}`] : [];
}

function nameOf(path: string): string {
  return path === '-' ? 'stdin' : basename(resolve(path));
}

/** The effect of a tool that only the log defines is a guess, for a suite that is made from it. Grading never goes by it. */
function toolsOf(standards: readonly Standards[], { offered }: Survey): ToolInfo[] {
  const logged = offered.map((tool) => loggedTool(tool, 'agent'));
  const all = [...logged, ...standards.flatMap(({ tools }) => tools.map(({ info }) => info))];
  return [...new Map(all.map((tool) => [`${tool.side} ${tool.name}`, tool])).values()];
}

async function runLike({ recorded }: RunHeader, dir: string) {
  const headers = await listHeaders(dir);
  const header = headers.find((one) => one.recorded?.fingerprint === recorded?.fingerprint);
  if (!header) return undefined;
  const stored = new StoredRuns().open(dir, header.id);
  const finished = (await stored.summary()).episodes.filter(
    ({ digest, unjudged }) => digest.overruled || (digest.cutOff !== 'stop' && !unjudged),
  );
  return { header, stored, finished: new Map(finished.map(({ digest }) => [digest.id, digest])) };
}

function unusedOptions(
  { called, kinds }: Survey,
  { irreversible = [], tau2Data, task }: ScoreRequest,
  remedies: Remedies,
): string[] {
  const hint = (name: string) => (called.length > 0 ? suggestion(name, called) : '');
  const warnings = irreversible
    .filter((name) => !called.includes(name))
    .map((name) => `No conversation calls ${name}. ${hint(name)}`.trim());
  const hasResults = kinds.some(({ tau2 }) => tau2);
  if (tau2Data && !hasResults) {
    const cause = "tau2-bench's data has no effect on plain logs until it is imported.";
    warnings.push(withRemedy(cause, 'score-with-task', remedies));
  }
  if (task && hasResults)
    warnings.push('Naming a task has no effect on a results file, which holds its own tasks.');
  return warnings;
}
