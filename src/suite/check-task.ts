// What a task's schema cannot see: names that must exist, and keys that need one another.
import { isObject } from '../base/data/json';
import { error, type Finding, warning } from '../base/text/finding';
import { unknownName } from '../base/text/suggest';
import type { Domain } from '../world/domain';
import { findPersona } from './load-personas';
import type { TaskSpec } from './schema/task';
import type { PersonaEntry } from './suite';
import type { YamlValue } from './yaml/value';

export function checkPersona(
  { persona: id }: TaskSpec,
  source: YamlValue,
  personas: readonly PersonaEntry[],
): Finding[] {
  const entry = findPersona(personas, id);
  if (entry?.persona) return [];
  const { location } = source.at('persona');
  const ids = personas.map((known) => known.id);
  if (!entry) return [unknownName(location, 'persona', id, ids)];
  const message = `The persona "${entry.id}" has an error in ${entry.location?.file}.`;
  return [error(location, 'broken-persona', message)];
}

export function checkCritical({ user, critical = [] }: TaskSpec, source: YamlValue): Finding[] {
  const facts = isObject(user.knows) ? Object.keys(user.knows) : [];
  return critical.flatMap((name, index) => {
    if (facts.includes(name)) return [];
    const finding = unknownName(source.at('critical', index).location, 'fact', name, facts);
    return { ...finding, message: `${finding.message} Critical fields are names in "user.knows".` };
  });
}

export function checkRewardBasis(
  { reward_basis, grading }: TaskSpec,
  source: YamlValue,
): Finding[] {
  if (!reward_basis || grading) return [];
  const message = '"reward_basis" counts only under "grading: tau2".';
  return [warning(source.at('reward_basis').keyLocation, 'invalid-value', message)];
}

export function checkScript({ user }: TaskSpec, source: YamlValue, { tools }: Domain): Finding[] {
  const own = tools.flatMap(({ info }) => (info.side === 'user' ? info.name : []));
  return (user.script ?? []).flatMap((step, index) => {
    if (typeof step === 'string' || own.includes(step.tool)) return [];
    const { location } = source.at('user', 'script', index, 'tool');
    return { ...unknownName(location, "customer's tool", step.tool, own), rule: 'unknown-tool' };
  });
}
