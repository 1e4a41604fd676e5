import { Document, isSeq, visit } from 'yaml';

const LINE_WIDTH = 120;
/** Counted as JSON, which leaves room for the indentation and for YAML's spaces. */
const MAX_ONE_LINER_LENGTH = 100;

/** Short calls and lists of names go on one line each, as people write them. */
export function toYaml(value: object, comment?: string): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  document.commentBefore = comment ?? null;
  visit(document, {
    Scalar(role, scalar) {
      if (role === 'value' && /^.{80}.* /s.test(String(scalar.value))) scalar.type = 'BLOCK_FOLDED';
    },
    Pair(_, { key, value: list }) {
      if (!isSeq(list)) return;
      const name = String(key);
      const short = (node: unknown) => JSON.stringify(node).length < MAX_ONE_LINER_LENGTH;
      if (name === 'tasks')
        for (const task of list.items.slice(1))
          Object.assign(task as object, { spaceBefore: true });
      else if (['actions', 'asserts', 'setup'].includes(name))
        for (const call of list.items) Object.assign(call as object, { flow: short(call) });
      else list.flow = name !== 'judge' && short(list);
    },
  });
  return document.toString({ lineWidth: LINE_WIDTH });
}
