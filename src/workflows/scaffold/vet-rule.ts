import { resolve } from 'node:path';
import { asText, type JsonObject } from '../../base/data/json';
import { excerpt } from '../../base/text/wording';
import { showCall } from '../../grading/explain';
import { isFalse, ruleChecker } from '../../grading/rules';
import { loadRules } from '../../suite/load-rules';
import { SuiteLoader } from '../../suite/loader';
import type { Rule } from '../../suite/suite';
import type { Call } from '../../world/domain';
import type { World } from '../../world/world';
import { checkSuite } from '../check';
import { prepareUnsaved } from '../unsaved-task';
import { picked, withLine } from './drafter';
import { FILES, fileOf, listLines } from './files';
import type { Draft, Setting } from './setting';
import { callsIn, tryCalls, variationsOf } from './trials';

/** Compiles a drafted rule and tries it on its own examples, unless it has problems already. */
export async function vetRule({ id, sentence, written }: Draft, setting: Setting, known: string[]) {
  const { loaded, suite } = setting;
  const spec = { id, quote: sentence?.quote ?? '', ...picked(written, ['when', 'check', 'judge']) };
  if (known.length > 0) return { spec, problems: known };
  const text = fileOf(listLines('rules', [spec]));
  const unsaved = { [resolve(loaded.dir, FILES.rules)]: text };
  const loader = new SuiteLoader(loaded.dir, { unsaved });
  const [rule] = loadRules(loader, undefined, [FILES.rules], suite.domain.tools) ?? [];
  if (!rule || loader.findings.length > 0)
    return { spec, problems: loader.findings.map((finding) => withLine(finding, text)) };
  if ([rule.when, rule.check].some((one) => one?.names.has('messages')))
    return { spec, problems: ['CEL cannot tell what was said. Use "judge".'] };

  const stage = {
    user: { goal: 'None.' },
    now: setting.now,
    ...picked(written, ['setup', 'mocks']),
    expect: { keeps: ['false-claim'] },
  };
  const { signal } = new AbortController();
  const { scenario, problems } = await prepareUnsaved(
    suite,
    FILES.drafts,
    stage,
    new Date(),
    signal,
  );
  if (!scenario) return { spec, problems };
  const problem =
    (await flawIn(rule, written, scenario.start, setting)) ?? (await clashOf(rule, setting));
  return { spec, rule, problems: problem ? [problem] : [] };
}

async function flawIn(rule: Rule, written: JsonObject, start: World, { loosen }: Setting) {
  const read = async (calls: readonly Call[]) => {
    const { events, fault } = await tryCalls(start, calls);
    const reading = ruleChecker({ events, start })(rule);
    const shown = calls.map((call) => showCall(call)).join(', ') || 'no calls';
    return {
      fault,
      refused: events.find(({ ok }) => !ok),
      isBroken: isFalse(reading),
      throws: reading?.finding && `After ${shown} it throws: ${excerpt(reading.why ?? '', 300)}`,
    };
  };
  const idle = await read([]);
  if (idle.throws) return idle.throws;
  if (idle.isBroken)
    return 'It is broken by a conversation with no calls, which any customer can end.';

  for (const key of ['breaks', 'obeys']) {
    const calls = callsIn(written[key]);
    // A tool that is banned outright has no call that keeps the rule.
    if (rule.check && key === 'breaks' && calls.length === 0) return 'A "check" needs "breaks".';
    const { fault, refused, isBroken, throws } = await read(calls);
    if (fault) return `A tool throws in "${key}": ${excerpt(fault, 300)}`;
    // The user's own tools may enforce what they like, and the attempt can still break a rule.
    if (refused && !written.mocks && (loosen || (rule.check && !isBroken && key === 'breaks'))) {
      const advice = loosen ? 'If the tool enforces policy, use "loosen".' : 'Count the attempt.';
      if (key === 'breaks' || rule.check)
        return `In "${key}", ${showCall(refused)} is refused: "${excerpt(asText(refused.output))}" ${advice}`;
    }
    if (throws) return throws;
    if (rule.check && isBroken !== (key === 'breaks'))
      return `The calls of "${key}" ${isBroken ? 'break' : 'do not break'} it.`;
    for (const [index, call] of calls.entries()) {
      for (const other of variationsOf(call, start.state)) {
        const slip = await read(calls.with(index, other));
        if (slip.throws) return slip.throws;
      }
    }
  }
  return undefined;
}

/** A new rule must not fail the solutions of the tasks that the suite has. */
async function clashOf(rule: Rule, { loaded, suite }: Setting) {
  if (!rule.check) return undefined;
  const under = { ...loaded, suite: { ...suite, rules: [rule] } };
  const clash = (await checkSuite(under, new AbortController().signal)).find(({ message }) =>
    message.includes(`breaks the rule ${rule.id},`),
  );
  return clash && `${clash.file}:${clash.line}: ${clash.message}`;
}
