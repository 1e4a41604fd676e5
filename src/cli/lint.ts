import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readTextFile } from '../base/input-file';
import { type Finding, isError } from '../base/text/finding';
import { isSameServer, OPENAI_URL, originOfServer } from '../base/text/server-url';
import { SetupError } from '../base/text/setup-error';
import { count } from '../base/text/wording';
import { chooseReviewer, type Endpoint, type Overrides } from '../models/endpoints';
import { overridesOf } from '../models/overrides';
import type { LintContext } from '../prompt/context';
import type { PromptFile } from '../prompt/prompt';
import { isWithin, projectOf } from '../suite/bounds';
import { isPromptFile, kindOfFile } from '../suite/file-kinds';
import { configIn, suiteAround } from '../suite/find';
import { loadSuite } from '../suite/load';
import type { Config } from '../suite/schema/config';
import { lintWithReview } from '../workflows/review/findings';
import { type Remark, reviewPrompt } from '../workflows/review/review';
import { connectTo } from './connect';
import { EXIT } from './exit-codes';
import {
  printJson,
  printProgress,
  printResult,
  showFile,
  showFinding,
  showFindingCounts,
} from './output';

interface LintFlags {
  review?: boolean;
  model?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  json?: boolean;
}

/** One prompt, with what is known of its agent. */
interface Subject {
  dir: string;
  files: readonly PromptFile[];
  context: LintContext;
  models?: Config['models'];
  /** What loading found of the prompt and the variables, and what keeps the suite from telling its tools. */
  loading: Finding[];
  /** Set if just one file of the suite's prompt was asked for. */
  only?: string;
}

const OF_THE_PROMPT = ['unfilled-variable', 'data-prompt', 'empty-prompt', 'prompty-role'];

/** By the prompt and its agent, so that one that is reached twice is paid for once. */
type Reviews = Map<string, Remark[]>;

export async function lint(paths: string[], flags: LintFlags): Promise<number> {
  if ((flags.model || flags.baseUrl) && !flags.review)
    throw new SetupError('--model and --base-url are for --review.');
  const found = new Map<string, Finding>();
  const reviews: Reviews = new Map();
  for (const path of paths.length > 0 ? paths : ['.']) {
    const subjects = await subjectsAt(path, flags);
    if (subjects.length === 0)
      throw new SetupError(`There is no suite, *.prompt.md or *.prompty in ${path}.`);
    for (const subject of subjects) {
      // One prompt may be reached both as a file and through its suite.
      for (const finding of await findingsOf(subject, flags, reviews))
        found.set(JSON.stringify(finding), finding);
    }
  }
  const findings = [...found.values()];
  if (flags.json) printJson({ findings });
  else
    printResult([
      ...findings.map((finding) => showFinding('.', finding)),
      showFindingCounts(findings),
    ]);
  return findings.some(isError) ? EXIT.failed : EXIT.passed;
}

/** Their files are named from the current folder. */
async function findingsOf(
  subject: Subject,
  flags: LintFlags,
  reviews: Reviews,
): Promise<Finding[]> {
  const { dir, files, context, loading, only } = subject;
  const remarks = flags.review && files.length > 0 ? await review(subject, flags, reviews) : [];
  const own = lintWithReview(files, context, remarks);
  const shown = <Place extends { file: string }>(place: Place) => ({
    ...place,
    file: showFile(dir, place.file),
  });
  return [...loading, ...own.filter(({ file }) => !only || file === only)].map((finding) => ({
    ...shown(finding),
    fix: finding.fix && { ...finding.fix, location: shown(finding.fix.location) },
  }));
}

async function subjectsAt(typed: string, flags: LintFlags): Promise<Subject[]> {
  const path = resolve(typed);
  if (!existsSync(path)) throw new SetupError(`There is no file or folder ${typed}.`);
  if (statSync(path).isDirectory()) {
    const inside = readdirSync(path, { withFileTypes: true })
      .filter((entry) =>
        entry.isDirectory() ? !/^(\.|node_modules$)/.test(entry.name) : isPromptFile(entry.name),
      )
      // The user named the folder, and not wherever a link in it leads.
      .filter(({ name }) => !flags.review || isWithin(join(path, name), projectOf(path)))
      .map(({ name }) => subjectsAt(join(path, name), flags));
    return [
      ...(configIn(path) ? [await suiteSubject(path, flags)] : []),
      ...(await Promise.all(inside)).flat(),
    ];
  }
  const dir = suiteAround(path);
  const suite = dir ? await suiteSubject(dir, flags) : undefined;
  if (suite && kindOfFile(path) === 'config') return [suite];
  const own = suite?.files.find(({ file }) => isSameFile(resolve(suite.dir, file), path));
  if (suite && own) {
    const loading = suite.loading.filter(({ rule }) => rule !== 'unfilled-variable');
    return [{ ...suite, loading, only: own.file }];
  }
  return [
    {
      dir: dirname(path),
      files: [{ file: basename(path), text: readTextFile(path) }],
      context: {},
      models: suite?.models,
      loading: [],
    },
  ];
}

/** Windows and macOS find a path in any letter case, so each goes by its spelling on disk. */
function isSameFile(a: string, b: string): boolean {
  return realpathSync.native(a) === realpathSync.native(b);
}

/** Loaded as untrusted, so none of the suite's code runs, and it cannot have just any file reviewed. */
async function suiteSubject(dir: string, { review }: LintFlags): Promise<Subject> {
  const folders = review ? projectOf(dir) : undefined;
  const { prompt, lint: context, suite, config, findings } = await loadSuite(dir, { folders });
  // Linting without the suite's tools would pass too much.
  const hidesTools = ({ file, severity }: Finding) =>
    !suite && severity !== 'warning' && !['task', 'persona'].includes(kindOfFile(file) ?? '');
  return {
    dir,
    files: prompt,
    context,
    models: config?.models,
    loading: findings.filter(
      (finding) => OF_THE_PROMPT.includes(finding.rule) || hidesTools(finding),
    ),
  };
}

/** Linting does not trust the suite, so it cannot pick both a variable and the server that gets it. */
function demandUsersServer({ baseUrl, keyVariable }: Endpoint, overrides: Overrides): void {
  const named = [OPENAI_URL, overrides.baseUrl, overrides.defaultBaseUrl];
  const isNamed = named.some((url) => isSameServer(url, baseUrl));
  if (keyVariable && !isNamed)
    throw new SetupError(
      `The suite would send ${keyVariable} to ${originOfServer(baseUrl)}. To agree, add --base-url ${baseUrl}`,
    );
}

async function review(
  { files, context, models = {} }: Subject,
  flags: LintFlags,
  reviews: Reviews,
): Promise<Remark[]> {
  const key = JSON.stringify([files, context, models]);
  const known = reviews.get(key);
  if (known) return known;
  const overrides = overridesOf(flags);
  const endpoint = chooseReviewer(models, overrides);
  demandUsersServer(endpoint, overrides);
  const reviewer = {
    name: endpoint.name,
    model: await connectTo(endpoint),
    signal: new AbortController().signal,
  };
  const { remarks, unquoted } = await reviewPrompt(files, context, reviewer);
  if (unquoted > 0)
    printProgress(
      `Left out ${count(unquoted, 'finding')} of ${endpoint.name} that did not quote the prompt.`,
    );
  reviews.set(key, remarks);
  return remarks;
}
