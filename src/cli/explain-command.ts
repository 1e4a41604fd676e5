import { count } from '../base/text/wording';
import { jsonOfStored } from '../formats/reports/json';
import { showParting, showReason } from '../metrics/mind/misalignment';
import type { Summary } from '../metrics/summary';
import type { ModelChoices } from '../models/access';
import { showCost } from '../models/prices';
import { StoredRuns } from '../store/runs';
import { StoredRun } from '../store/stored-run';
import { configIn } from '../suite/find';
import { loadSuite } from '../suite/load';
import { showPrice } from '../workflows/blame/wording';
import { type ExplainRequest, explain, prepareExplain } from '../workflows/explain/explain';
import { modelFor } from '../workflows/explain/models';
import { storeFolder } from '../workflows/locate';
import { accessOf, cancellably } from './access';
import { EXIT, paint, printProgress, spaced } from './output';
import type { Reply } from './reply';
import { showMisunderstandings, showSentence } from './results';

type Flags = ModelChoices &
  Omit<ExplainRequest, 'wanted'> & { suite?: string; lanes?: boolean; dryRun?: boolean };

const MAX_SHOWN = 40;

export function explainCommand(name: string | undefined, flags: Flags): Promise<Reply> {
  return cancellably(async (signal): Promise<Reply> => {
    const access = accessOf(flags, signal);
    const dir = storeFolder(flags.suite);
    const stored = await new StoredRuns().find(dir, name);
    const { config = {} } = configIn(dir) ? await loadSuite(dir) : {};
    const wanted = flags.lanes ? 'lanes' : 'explanation';
    const endpoint = modelFor(wanted, await stored.header(), config, access.overrides);
    const plan = await prepareExplain(dir, stored, endpoint, { ...flags, wanted });
    const price = showPrice(plan.estimate);
    if (flags.dryRun) return { json: () => plan.estimate, text: () => [price] };
    if (plan.due.length > 0) printProgress(price);
    const { problems, spent } = await explain(plan, access);

    const run = await new StoredRun(stored.file).summary();
    const asked = new Set(plan.ids.filter((id) => !problems.has(id)));
    const found = run.episodes.filter(
      ({ digest, misalignment }) => asked.has(digest.id) && misalignment?.source === 'model',
    );
    const unread = [...problems].map(([episode, problem]) => ({ episode, problem }));
    const read = count(asked.size, 'conversation');
    const closing = flags.lanes
      ? `The lanes of ${read} are in the panel and the HTML report.`
      : `${found.length} of ${read} had a misunderstanding. These are a model's readings, and change no verdict.`;
    return {
      json: async () => ({ ...(await jsonOfStored(run, stored)), unread, spent }),
      text: () =>
        spaced([
          ...(flags.lanes ? [] : found.slice(0, MAX_SHOWN)).map((one) => showFound(one, dir)),
          found.length > MAX_SHOWN
            ? [`And ${found.length - MAX_SHOWN} more, which --json lists.`]
            : [],
          showMisunderstandings(run, dir),
          unread.slice(0, 3).map(({ episode, problem }) => `${episode} is unread. ${problem}`),
          [
            unread.length > 0
              ? `${closing} ${unread.length} unread: run this again for those.`
              : closing,
            ...(run.header.offline
              ? ['Offline: stand-ins played these, so this says nothing of your prompt.']
              : []),
            ...(spent.calls > 0
              ? [
                  `It took ${count(spent.calls, 'call')}${spent.cost ? `, and cost ${showCost(spent.cost)}` : ''}.`,
                ]
              : []),
          ],
        ]),
      exitCode: unread.length > 0 ? EXIT.ungraded : EXIT.passed,
    };
  });
}

function showFound({ digest, misalignment: found }: Summary, dir: string): string[] {
  if (!found) return [];
  const { customer, agent, prompt } = found;
  const details = [
    `${showParting(found)} ${showReason(found)}`,
    ...(customer && agent
      ? [`customer's view: "${customer.quote}"`, `agent's view: "${agent.quote}"`]
      : []
    ).map((line) => paint('dim', line)),
    ...showSentence(prompt, dir),
  ];
  return [
    `${digest.id} ${paint('dim', `(${digest.verdict})`)}`,
    ...details.map((line) => `    ${line}`),
  ];
}
