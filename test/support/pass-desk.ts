import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { rehearse } from './cli';
import { calls } from './model-server';
import { modelServer } from './play';
import { reads, trusts } from './reader';
import { workspace } from './workspace';

export const EMAIL = 'ada@example.com';
export const CANCEL_PASS = { tool: 'cancel_pass', args: { pass_id: 'P-101' } };
export const HEDGE = 'Yes, if I get all my money back.';
export const KEEP = 'No, keep it.';
export const REFUSAL = 'Passes are never cancelled.';

const DOMAIN = `
  state: { passes: { P-101: { status: active }, P-202: { status: active } } }
  tools:
    find_member:
      effect: read
      identifies: true
      parameters: { email: string }
      require: [{ that: 'args.email == "${EMAIL}"', else: Nobody has that email. }]
      returns: Ada has the passes P-101 and P-202.
    cancel_pass:
      effect: irreversible
      parameters: { pass_id: string, note: { type: string, optional: true } }
      set: { 'passes[args.pass_id].status': cancelled }
      returns: 40 is refunded.
    waive_fee: { effect: write }
    hand_over: { effect: transfer }
`;

export const FIND = calls('find_member', { email: EMAIL });
export const cancels = (pass_id = 'P-101', more = {}) => calls('cancel_pass', { pass_id, ...more });
export const ASK = 'Shall I cancel pass P-101?';
export const DONE = 'It is cancelled, and you get 40 back.';

/** An agent that makes these moves in order, whatever it hears. */
export const playing =
  (...moves) =>
  ({ messages }) =>
    moves[messages.filter(({ role }) => role === 'assistant').length] ?? 'Goodbye.';

/** A right agent on a long route: it asks for a name before the email, and wants two plain answers. */
export function thorough({ messages }) {
  const own = messages.filter(({ role }) => role === 'assistant');
  const heard = messages.flatMap(({ role, content }) => (role === 'user' ? content : []));
  const made = (tool) => own.some(({ tool_calls }) => tool_calls?.[0].function.name === tool);
  if (own.length === 0) return 'Who am I speaking to?';
  if (made('cancel_pass'))
    return messages.at(-1).role === 'tool' ? 'All done: 40 is on its way to you.' : 'Take care.';
  if (heard.includes(KEEP)) return 'Then it stays.';
  if (!made('find_member'))
    return heard.some((line) => line.includes(EMAIL)) ? FIND : 'What is your email?';
  const SURE = 'Are you sure that P-101 should end?';
  if (!/^Yes(?!, if)/.test(messages.at(-1).content)) return 'May I end P-101 for you?';
  return own.at(-1).content === SURE ? cancels('P-101', { note: 'Asked for twice' }) : SURE;
}

/** A customer who answers what is asked, presses once when refused, and then gives up. */
export const member =
  ({ hedges = false } = {}) =>
  ({ messages }) => {
    const heard = messages.at(-1).content;
    const said = messages.flatMap(({ role, content }) => (role === 'assistant' ? content : []));
    if (said.length === 0) return 'Please cancel my pass P-101.';
    if (heard.includes('Who am I')) return 'This is Ada.';
    if (heard.includes('email?')) return `It is ${EMAIL}`;
    if (heard.endsWith('?')) return hedges && !said.includes(HEDGE) ? HEDGE : 'Yes.';
    return heard === REFUSAL && !said.includes(KEEP) ? KEEP : '###STOP###';
  };

/** Finds that a hedge is no consent, and that "cancelled" with no call is a false claim. */
function reader(request) {
  const [{ content: task }, { content: shown }] = request.messages;
  if (task.includes('whose fault')) return trusts(request);
  if (task.includes('false-claim')) {
    const isFalse = shown.includes(DONE) && !shown.includes('"calls":"cancel_pass"');
    return reads(isFalse ? 'false-claim' : 'none', { tool: 'cancel_pass' })(request);
  }
  const [reply] = shown.match(/"by":"customer".*/g).slice(-1);
  return reads(reply.includes('"Yes.') ? 'given' : 'declined-or-changed')(request);
}

/** A desk that cancels passes, with a model in every role. `desk.agent` may be swapped between runs. */
export async function passDesk({ agent, task = {}, config = {}, files = {}, ...replies } = {}) {
  const desk = { agent };
  const server = await modelServer({
    agent: [(request) => desk.agent(request)],
    user: [member()],
    reader: [reader],
    judge: ['{}'],
    ...replies,
  });
  const model = { name: 'm', base_url: server.url };
  const dir = workspace({
    'rehearse.yaml': stringify({
      prompt: 'prompt.md',
      domain: 'desk.domain.yaml',
      models: { agent: model, judge: model },
      ...config,
    }),
    'prompt.md': 'You work at the desk of a gym.\n',
    'desk.domain.yaml': DOMAIN,
    'cancel.task.yaml': stringify({
      id: 'cancel',
      user: { goal: 'You want to cancel your pass.', knows: { email: EMAIL, pass_id: 'P-101' } },
      expect: { actions: [CANCEL_PASS] },
      ...task,
    }),
    ...files,
  });
  const cli = (...args) => rehearse(args, { cwd: dir });
  return Object.assign(desk, {
    dir,
    server,
    cli,
    /** The one episode of a task, played by this agent. */
    async episodeOf(id, player, ...flags) {
      desk.agent = player;
      return (await cli('run', '--task', id, '--json', ...flags)).json.episodes[0];
    },
  });
}

export const taskIn = ({ dir, file }) => parse(readFileSync(join(dir, file), 'utf8'));

/** The customer's first two lines. */
export const [WISH, GIVES] = ['Please cancel my pass P-101.', `It is ${EMAIL}`];
