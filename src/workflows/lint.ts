import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readTextFile } from '../base/input-file';
import { type Finding, warning } from '../base/text/finding';
import { ANTHROPIC_URL, isSameServer, OPENAI_URL } from '../base/text/server-url';
import { SetupError } from '../base/text/setup-error';
import { count } from '../base/text/wording';
import type { Access } from '../models/access';
import { chooseReviewer, type Endpoint, type Overrides } from '../models/endpoints';
import type { LintContext } from '../prompt/context';
import { isCode, noPromptIn, promptsIn, skippedIn, splitName } from '../prompt/in-file';
import type { PromptFile } from '../prompt/prompt';
import { isWithin, projectOf } from '../suite/bounds';
import { configIn, isPromptFile, kindOfFile, suiteAround } from '../suite/find';
import { loadSuite } from '../suite/load';
import type { Config } from '../suite/schema/config';
import { promptsOf } from '../suite/team';
import { readNamedPrompt } from './named-prompt';
import { lintWithReview } from './review/findings';
import { type Remark, reviewerAt, reviewPrompt } from './review/review';

/** One prompt, with what is known of its agent. */
interface Subject {
  dir: string;
  files: readonly PromptFile[];
  context: LintContext;
  models: Config['models'];
  /** What loading found of the prompt and the variables, and what keeps the suite from telling its tools. */
  loading: Finding[];
  /** Set if just one file of the suite's prompt was asked for. */
  only?: string;
}

const PROMPT_RULES = ['prompt', 'unfilled-variable', 'data-prompt', 'empty-prompt', 'prompty-role'];

/** Lints the prompts at some paths, whose files the findings name in full. With `access`, a model reviews them too. */
export async function lintPaths(paths: readonly string[], access?: Access): Promise<Finding[]> {
  const found = new Map<string, Finding>();
  // By the prompt and its agent, so that one that is reached twice is paid for once.
  const reviews = new Map<string, Remark[]>();
  const bare: string[] = [];
  for (const path of paths) {
    const subjects = await subjectsAt(path, access !== undefined);
    // A shell's pattern names many files of code, of which only some need hold a prompt.
    if (isCode(path) && subjects.every(({ files }) => files.length === 0)) bare.push(path);
    else if (subjects.length === 0)
      throw new SetupError(`There is no suite, *.prompt.md or *.prompty in ${path}.`);
    for (const subject of subjects) {
      const key = JSON.stringify([subject.files, subject.context, subject.models]);
      if (access && subject.files.length > 0 && !reviews.has(key))
        reviews.set(key, await review(subject, access));
      // One prompt may be reached both as a file and through its suite.
      for (const finding of findingsOf(subject, reviews.get(key) ?? []))
        found.set(JSON.stringify(finding), finding);
    }
  }
  if (bare.length < paths.length) return [...found.values()];
  if (found.size === 0) throw new SetupError(bare.slice(0, 1).map(noPromptIn).join());
  // To have read no prompt at all is no pass.
  return [...found.values()].map((finding) => ({ ...finding, severity: 'error' }));
}

function findingsOf({ dir, files, context, loading, only }: Subject, remarks: Remark[]): Finding[] {
  const own = lintWithReview(files, context, remarks);
  const shown = <Place extends { file: string }>(place: Place) => ({
    ...place,
    file: resolve(dir, place.file),
  });
  return [...loading, ...own.filter(({ file }) => !only || file === only)].map((finding) => ({
    ...shown(finding),
    fix: finding.fix && { ...finding.fix, location: shown(finding.fix.location) },
  }));
}

async function subjectsAt(typed: string, isReviewed: boolean): Promise<Subject[]> {
  const { path: written, name } = splitName(typed);
  const path = resolve(written);
  if (!existsSync(path)) throw new SetupError(`There is no file or folder ${written}.`);
  if (statSync(path).isDirectory()) {
    const inside = readdirSync(path, { withFileTypes: true })
      .filter((entry) =>
        entry.isDirectory() ? !/^(\.|node_modules$)/.test(entry.name) : isPromptFile(entry.name),
      )
      // The user named the folder, and not wherever a link in it leads.
      .filter(({ name }) => !isReviewed || isWithin(join(path, name), projectOf(path)))
      .map(({ name }) => subjectsAt(join(path, name), isReviewed));
    return [
      ...(configIn(path) ? await suiteSubjects(path, isReviewed) : []),
      ...(await Promise.all(inside)).flat(),
    ];
  }
  const dir = suiteAround(path);
  const agents = dir ? await suiteSubjects(dir, isReviewed) : [];
  if (agents.length > 0 && kindOfFile(path) === 'config') return agents;
  const isAsked = ({ file, part }: PromptFile) =>
    isSameFile(resolve(dir ?? '', file), path) && (name === undefined || name === part?.name);
  const inSuite = agents.flatMap((agent) => {
    const own = agent.files.find(isAsked);
    const loading = agent.loading.filter(
      ({ rule, file }) => rule !== 'unfilled-variable' || file === own?.file,
    );
    return own ? { ...agent, loading, only: own.file } : [];
  });
  const known = inSuite.flatMap(({ files }) => files.filter(isAsked));
  if (known.length > 0 && (name !== undefined || !isCode(path))) return inSuite;
  const found =
    name === undefined ? await promptsIn(path, readTextFile(path)) : [await readNamedPrompt(typed)];
  const models = agents[0]?.models ?? {};
  const alone = found
    .filter(({ text }) => !known.some((one) => one.text === text))
    .map((prompt) => [{ ...prompt, file: basename(path) }])
    .map((files) => ({ dir: dirname(path), files, context: {}, models, loading: [] }));
  const skipped = name === undefined ? await skippedIn(path, readTextFile(path)) : [];
  const loading = skipped.map((one) =>
    warning(one.at, 'prompt', `The prompt "${one.name}" was not linted. ${one.problem}`),
  );
  return [...inSuite, ...alone, { dir: dirname(path), files: [], context: {}, models, loading }];
}

/** Windows and macOS find a path in any letter case, so each goes by its spelling on disk. */
function isSameFile(a: string, b: string): boolean {
  return realpathSync.native(a) === realpathSync.native(b);
}

/** Loaded as untrusted, so none of the suite's code runs, and it cannot have just any file reviewed. */
async function suiteSubjects(dir: string, isReviewed: boolean): Promise<Subject[]> {
  const folders = isReviewed ? projectOf(dir) : undefined;
  const loaded = await loadSuite(dir, { folders });
  const { suite, config, findings } = loaded;
  // Linting without the suite's tools would pass too much.
  const hidesTools = ({ file, severity }: Finding) =>
    !suite &&
    severity !== 'warning' &&
    !['task', 'persona', 'rules'].includes(kindOfFile(file) ?? '');
  const loading = findings.filter((one) => PROMPT_RULES.includes(one.rule) || hidesTools(one));
  const models = config?.models ?? {};
  return promptsOf(loaded).map(({ files, context }) => ({ dir, files, context, models, loading }));
}

/** Linting does not trust the suite, so it cannot pick both a variable and the server that gets it. */
function demandUsersServer({ baseUrl, keyVariable }: Endpoint, overrides: Overrides): void {
  const named = [OPENAI_URL, ANTHROPIC_URL, overrides.baseUrl, overrides.defaultBaseUrl];
  const isNamed = named.some((url) => isSameServer(url, baseUrl));
  if (keyVariable && !isNamed)
    throw new SetupError(`The suite would send ${keyVariable} to ${baseUrl}.`, {
      remedy: 'agree-to-server',
    });
}

async function review({ files, context, models }: Subject, access: Access): Promise<Remark[]> {
  const endpoint = chooseReviewer(models, access.overrides);
  demandUsersServer(endpoint, access.overrides);
  const reviewer = await reviewerAt(endpoint, access);
  const { remarks, unquoted } = await reviewPrompt(files, context, reviewer);
  if (unquoted > 0)
    access.notify?.(
      `Left out ${count(unquoted, 'finding')} of ${endpoint.name} that did not quote the prompt.`,
    );
  return remarks;
}
