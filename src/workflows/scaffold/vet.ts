import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isError } from '../../base/text/finding';
import { writeSuite } from '../../store/new-suite';
import { loadSuite } from '../../suite/load';
import { checkSuite } from '../check/check';
import { domainFile, fileOf, taskLines, yamlLines } from './files';
import type { WrittenTask } from './task';
import type { ProposedTool } from './tools';

/** Gives what keeps tasks from being used, in the words of `check`. */
export type Vet = (tasks: readonly WrittenTask[]) => Promise<string[]>;

/** Vets tasks with the real loader, in a scratch suite, so that the user's folder gets only sound ones. */
export async function withScratchSuite<Result>(
  tools: readonly ProposedTool[],
  today: Date,
  work: (vet: Vet) => Promise<Result>,
): Promise<Result> {
  const dir = mkdtempSync(join(tmpdir(), 'rehearse-'));
  const domain = tools.length > 0 && { domain: 'tools.domain.yaml' };
  const vet: Vet = async (tasks) => {
    const unsaved = { [join(dir, 'tried.task.yaml')]: fileOf(taskLines(tasks)) };
    const loaded = await loadSuite(dir, { unsaved, trusted: true });
    const findings = await checkSuite(loaded, new AbortController().signal);
    return findings
      .filter((finding) => isError(finding) || finding.rule === 'impossible')
      .map(({ message }) => message);
  };
  try {
    writeSuite(dir, {
      'rehearse.yaml': fileOf(yamlLines({ version: 1, prompt: 'prompt.md', ...domain })),
      'prompt.md': 'No check of a task reads the prompt.',
      'tools.json': JSON.stringify(tools.map(({ name, parameters }) => ({ name, parameters }))),
      'tools.domain.yaml': domainFile('tools.json', tools, today),
      'tried.task.yaml': '',
    });
    return await work(vet);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
