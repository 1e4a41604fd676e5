import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { memoize } from '../../base/data/memoize';
import { isError } from '../../base/text/finding';
import { writeSuite } from '../../store/new-suite';
import { loadSuite } from '../../suite/load';
import { checkSuite } from '../check';
import { domainFile, fileOf, listLines } from './files';
import type { Subject, WrittenTask } from './task';

const scratchFiles = memoize((subject: Subject) => {
  const tools = subject.tools.map(({ name, parameters }) => ({ name, parameters }));
  const domain = tools.length > 0 && { domain: 'tools.domain.yaml' };
  return {
    'rehearse.yaml': JSON.stringify({ version: 1, prompt: 'prompt.md', ...domain }),
    'prompt.md': 'No check of a task reads the prompt.',
    'tools.json': JSON.stringify(tools),
    'tools.domain.yaml': domainFile('tools.json', subject),
  };
});

/**
 * What keeps tasks from being used, in the words of `check`. They are tried with the real loader, in a
 * scratch suite, so that the user's folder gets only sound ones.
 */
export async function vet(tasks: readonly WrittenTask[], subject: Subject): Promise<string[]> {
  const dir = mkdtempSync(join(tmpdir(), 'rehearse-'));
  try {
    writeSuite(dir, {
      ...scratchFiles(subject),
      'tried.task.yaml': fileOf(listLines('tasks', tasks)),
    });
    const loaded = await loadSuite(dir, { trusted: true });
    const findings = await checkSuite(loaded, new AbortController().signal);
    return findings
      .filter((finding) => isError(finding) || finding.rule === 'impossible')
      .map(({ message }) => message);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
