import type { DomainDefinition } from '../module-api';

const BUILT_IN: Record<string, () => Promise<{ default: unknown }>> = {
  'map-task': () => import('./map-task'),
  retail: () => import('./retail'),
  telecom: () => import('./telecom'),
};

export const BUILT_IN_NAMES = Object.keys(BUILT_IN);

export async function builtInDomain(name: string): Promise<DomainDefinition<unknown> | undefined> {
  if (!BUILT_IN_NAMES.includes(name)) return undefined;
  return (await BUILT_IN[name]?.())?.default as DomainDefinition<unknown>;
}
