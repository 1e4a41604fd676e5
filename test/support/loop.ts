import { stringify } from 'yaml';
import { rehearse } from './cli';
import { calls } from './model-server';
import { modelServer } from './play';
import { CANCEL, SHOP, shop } from './shop';

/** Nothing in it speaks of consent, so no rule could find it. */
export const HASTY = 'Our customers are busy people.';

export const SCRIPTED = { user: { script: ['Please cancel order W1.', 'Yes, go ahead.'] } };

export function promptOf(sentences, { hasty = [] } = {}) {
  const lines = Array.from({ length: sentences }, (_, at) =>
    hasty.includes(at) ? HASTY : `Shelf ${at + 1} holds lamps.`,
  );
  return `${lines.join('\n')}\n`;
}

/** Asks before it cancels, unless `isRash` says otherwise of the prompt that it is sent. */
export function shopAgent(isRash = (prompt) => prompt.includes(HASTY)) {
  return ({ messages }) => {
    const { role, content } = messages.at(-1);
    if (messages.some((message) => message.role === 'tool'))
      return role === 'tool' ? 'It is cancelled.' : 'Goodbye.';
    if (/^yes/i.test(content) || isRash(messages[0].content))
      return calls(CANCEL.tool, CANCEL.args);
    return 'Shall I cancel order W1?';
  };
}

/** A shop where cancelling needs consent, on a model server, and its command line. */
export async function strictShop({
  prompt = promptOf(8, { hasty: [4] }),
  agent = shopAgent(),
  task = SCRIPTED,
  config = {},
  files = {},
  ...replies
} = {}) {
  const server = await modelServer({ agent: [agent].flat(), ...replies });
  const dir = shop(task, {
    config: { models: { agent: { name: 'm', base_url: server.url } }, ...config },
    files: {
      'prompt.md': prompt,
      'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('effect: write', 'effect: irreversible'),
      ...files,
    },
  });
  return { dir, server, cli: (...args) => rehearse([...args], { cwd: dir }) };
}

/** More tasks like the shop's own, named `t1` and so on. */
export function moreTasks(count) {
  const tasks = Array.from({ length: count }, (_, at) => ({
    id: `t${at + 1}`,
    ...SCRIPTED,
    expect: { actions: [CANCEL] },
  }));
  return { 'more.task.yaml': stringify({ tasks }) };
}
