// The commands that write or examine a suite, and play nothing.

import { join, resolve } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import { count } from '../base/text/wording';
import type { ModelChoices } from '../models/access';
import { demandJudgeOfServer } from '../models/endpoints';
import { createSuite } from '../store/new-suite';
import { suiteAround } from '../suite/find';
import { checkSuite } from '../workflows/check';
import { examine } from '../workflows/examine';
import { importTau2 } from '../workflows/import';
import { lintPaths } from '../workflows/lint';
import { locateSuite, openSuite } from '../workflows/locate';
import { accessOf, cancellably, endpointOf } from './access';
import { EXIT, showFile, showFinding, showFindingCounts } from './output';
import { exitCodeOfFindings, type Reply, replyWithProblems } from './reply';
import { showChecked, showCreated, showExam, showScaffolded } from './suite-results';

export const SUITE_COMMANDS = {
  init: initCommand,
  check: checkCommand,
  lint: lintCommand,
  tau2: importCommand,
};

async function initCommand(
  path = '.',
  flags: ModelChoices & { template?: string; from?: string; tools?: string },
): Promise<Reply> {
  const { template, from: prompt, tools } = flags;
  if (prompt === undefined) {
    if (tools ?? flags.model ?? flags.baseUrl)
      throw new SetupError('--tools, --model and --base-url are for --from PROMPT.');
    const dir = resolve(path);
    const files = createSuite(join(__dirname, '..', 'templates'), template ?? 'blank', dir);
    return { json: () => ({ dir, files }), text: () => showCreated(dir, files, path) };
  }
  if (template) throw new SetupError('Give --template or --from, not both.');
  const endpoint = endpointOf(flags);
  const { initFromPrompt } = await import('../workflows/init');
  const made = await cancellably((signal) =>
    initFromPrompt({ dir: path, prompt, tools }, endpoint, accessOf(flags, signal)),
  );
  return { json: () => made, text: () => showScaffolded(made, path) };
}

async function checkCommand(
  path: string | undefined,
  { suite, judge, ...server }: Omit<ModelChoices, 'judge'> & { suite?: string; judge?: string },
): Promise<Reply> {
  const access = accessOf({ ...server, judge: judge ? [judge] : undefined });
  demandJudgeOfServer(access.overrides);
  const named = path ?? suite;
  // A model can sit the exam where there is no suite.
  const needsSuite = named !== undefined || !judge || suiteAround('.');
  const loaded = needsSuite ? await openSuite(locateSuite(named).dir, access) : undefined;
  const findings = loaded ? await checkSuite(loaded, access.signal) : [];
  const exam = judge ? await examine(judge, loaded, access) : undefined;
  return {
    json: () => ({ findings, exam }),
    text: () => [...(loaded ? showChecked(loaded, findings) : []), ...(exam ? showExam(exam) : [])],
    exitCode: exam?.passed === false ? EXIT.failed : exitCodeOfFindings(findings),
  };
}

async function lintCommand(
  paths: string[],
  flags: ModelChoices & { review?: boolean },
): Promise<Reply> {
  if ((flags.model || flags.baseUrl) && !flags.review)
    throw new SetupError('--model and --base-url are for --review.');
  const reviewing = flags.review ? accessOf(flags) : undefined;
  const found = await lintPaths(paths.length > 0 ? paths : ['.'], reviewing);
  const shown = <Place extends { file: string }>(place: Place) => ({
    ...place,
    file: showFile('.', place.file),
  });
  const findings = found.map((finding) => ({
    ...shown(finding),
    fix: finding.fix && { ...finding.fix, location: shown(finding.fix.location) },
  }));
  return {
    json: () => ({ findings }),
    text: () => [...findings.map((one) => showFinding('.', one)), showFindingCounts(findings)],
    exitCode: exitCodeOfFindings(findings),
  };
}

async function importCommand(data: string, flags: { domain: string; out: string }): Promise<Reply> {
  const imported = await importTau2(data, flags.domain, resolve(flags.out));
  return replyWithProblems(imported, [
    `Imported ${count(imported.tasks, 'task')} into ${showFile(imported.dir, '')}.`,
    ...imported.notes.map((note) => `- ${note}`),
  ]);
}
