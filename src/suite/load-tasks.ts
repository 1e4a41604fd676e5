import { asText } from '../base/data/json';
import { error, type Finding, isError, warning } from '../base/text/finding';
import { type Location, startOf } from '../base/text/location';
import type { Domain } from '../world/domain';
import { checkCritical, checkPersona, checkRewardBasis, checkScript } from './check-task';
import { compileExpectations, placesOf } from './expectations';
import { stemOf } from './file-kinds';
import { readKnows } from './knows';
import { findPersona } from './load-personas';
import type { SuiteReader } from './reader';
import type { Config } from './schema/config';
import { type TaskSpec, taskListSchema, taskSchema } from './schema/task';
import type { PersonaEntry, Task, TaskEntry } from './suite';
import { compileSetup, withMocks } from './task-world';
import { fillTask } from './variables';
import { validate } from './yaml/validate';
import type { YamlValue } from './yaml/value';

/** With no `domain`, because it is broken, tasks are only checked for their shape. */
interface Surroundings {
  config: Config | undefined;
  configSource: YamlValue | undefined;
  domain: Domain | undefined;
  personas: readonly PersonaEntry[];
}

export function loadTasks(
  reader: SuiteReader,
  files: readonly string[],
  around: Surroundings,
): TaskEntry[] {
  const entries = files.flatMap((file) => loadFile(reader, file, around));
  const firsts = new Map<string, Location>();
  return entries.map((entry) => {
    const { id, location } = entry;
    const first = firsts.get(id);
    if (!first) {
      firsts.set(id, location);
      return entry;
    }
    const message = `The task "${id}" is already defined at ${first.file}:${first.line}. Give each task its own id.`;
    const finding = error(location, 'repeated-id', message);
    reader.findings.push(finding);
    return { id, location, findings: [...entry.findings, finding] };
  });
}

function loadFile(reader: SuiteReader, file: string, around: Surroundings): TaskEntry[] {
  const { documents, unreadable, findings: slips } = reader.yaml(file, 'tasks');
  const strays: Finding[] = [];
  const sources = documents.flatMap((document) => tasksIn(document, strays));
  reader.report(strays);
  if (sources.length + unreadable.length === 0) {
    reader.findings.push(warning(startOf(file), 'no-tasks', 'This file holds no task.'));
  }
  const nameless = (index: number) =>
    sources.length > 1 ? `${stemOf(file)}-${index + 1}` : stemOf(file);
  const entries = sources.map((written, index): TaskEntry => {
    const { config, configSource } = around;
    const { filled: source = written, unfilled = [] } =
      config && configSource ? fillTask(written, config, configSource) : {};
    const id = asText(source.entries().get('id')?.read({ type: 'string' }) ?? nameless(index));
    const own: Finding[] = [];
    const spec = validate(source, taskSchema, own);
    if (spec?.user.knows) spec.user.knows = readKnows(source.at('user', 'knows'), own);
    const task = spec && compileTask(id, spec, source, around, own);
    reader.report([...own, ...unfilled]);
    // A stray key beside the list has most likely slipped out of the task above it.
    const above = ({ line }: Finding) =>
      sources.findLast(({ extent }) => extent.line <= line) ?? written;
    const findings = [
      ...slips.filter((slip) => source.drawsOn(slip.line)),
      ...strays.filter((stray) => above(stray) === written),
      ...own,
    ];
    const { location } = source.at('id');
    return { id, location, task: findings.some(isError) ? undefined : task, findings };
  });
  const broken = unreadable.map((entry) => ({
    ...entry,
    id: entry.id ?? `${file}:${entry.location.line}`,
  }));
  return [...entries, ...broken].sort((a, b) => a.location.line - b.location.line);
}

function tasksIn(document: YamlValue, findings: Finding[]): YamlValue[] {
  const list = document.entries().get('tasks') ?? document.entries().get('task');
  if (!list) return document.items();
  validate(document, taskListSchema, findings);
  return list.items();
}

function compileTask(
  id: string,
  spec: TaskSpec,
  source: YamlValue,
  { domain, personas }: Surroundings,
  findings: Finding[],
): Task | undefined {
  findings.push(
    ...checkPersona(spec, source, personas),
    ...checkCritical(spec, source),
    ...checkRewardBasis(spec, source),
  );
  if (!domain) return undefined;

  findings.push(...checkScript(spec, source, domain));
  const tools = withMocks(domain.tools, source.entries().get('mocks'), findings);
  const setup = compileSetup(source.entries().get('setup'), domain, findings);
  const expected = source.entries().get('expect') ?? source.at('id');
  const expect = compileExpectations(spec, expected, domain, findings);
  const places = placesOf(expected);
  for (const index of spec.critical?.keys() ?? [])
    places[`critical.${index}`] = source.at('critical', index).location;
  const { location } = source.at('id');
  const persona = findPersona(personas, spec.persona)?.persona;
  return persona && { id, spec, persona, tools, setup, expect, places, location };
}
