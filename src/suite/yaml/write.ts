import { Document, visit } from 'yaml';
import { isList, isObject } from '../../base/data/json';

/** Leaves out the keys that only say what is the default. */
export function yamlOf(values: object): string {
  const isDefault = (value: unknown) =>
    value === false ||
    value === 'none' ||
    ((isList(value) || isObject(value)) && Object.keys(value).length === 0);
  const entries = Object.entries(values).filter(([, value]) => !isDefault(value));
  const document = new Document(Object.fromEntries(entries), { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      if (String(key) === 'args' && isObject(value)) Object.assign(value, { flow: true });
    },
  });
  return document.toString({ lineWidth: 100 });
}
