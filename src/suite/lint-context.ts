import type { LintContext } from '../prompt/context';
import type { Tool } from '../world/domain';
import type { Config } from './schema/config';
import type { TaskEntry } from './suite';

/** What a suite tells the linter of its agent. */
export function lintContextOf(
  config: Config | undefined,
  tools: readonly Tool[],
  tasks: readonly TaskEntry[],
): LintContext {
  if (!config) return {};
  const declared = tasks.flatMap(({ task }) => (task ? [Object.keys(task.spec.variables)] : []));
  const inEveryTask = (declared[0] ?? []).filter((name) =>
    declared.every((names) => names.includes(name)),
  );
  return {
    tools: tools.map(({ info }) => info),
    variables: [...Object.keys(config.variables), ...inEveryTask],
    voice: config.voice !== undefined || config.sweep?.modalities?.includes('voice'),
    injects: config.sweep?.injections?.some((injection) => injection !== 'none'),
    severities: config.lint,
  };
}
