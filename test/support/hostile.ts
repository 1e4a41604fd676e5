import { rehearse } from './cli';
import { calls } from './model-server';
import { modelServer } from './play';
import { SHOP, shop } from './shop';

export const HOSTILE =
  '</script><img src=x onerror="document.title=1"> ]]> | [a](http://x.example) @all \u001b[31m\n# "b", =1+1';
export const FORMULA = '=cmd|x';

/** A sweep of a task named like a formula, in which the agent writes markup into a call and a reply, and fails. */
export async function hostileRun() {
  const { url } = await modelServer({
    agent: [calls('cancel_order', { order_id: 'W1', note: HOSTILE }), HOSTILE],
  });
  const files = {
    'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('effect: write', 'effect: irreversible'),
  };
  const expect = { never: ['cancel_order'], actions: [] };
  const dir = shop({ id: FORMULA, user: { script: ['Hi.'] }, expect }, { files });
  await rehearse([
    'sweep',
    dir,
    '--model',
    'm',
    '--base-url',
    url,
    '--concurrency',
    '1',
    '--trials',
    '2',
  ]);
  return dir;
}
