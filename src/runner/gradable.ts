import type { EpisodeEvent, Started } from '../events/events';
import type { Gradable } from '../grading/grade';
import { type Start, startOf } from '../grading/scope';
import { linkToPrompt } from '../prompt/link';
import { sentenceOf } from '../suite/load-rules';
import { instructionsIn } from '../suite/schema/config';
import { promptAsSent, type Scenario } from './scenario';

/** What grading is told of a conversation that was played in this scenario. */
export function gradableOf(
  scenario: Scenario,
  events: readonly EpisodeEvent[],
  real?: Start['real'],
): Gradable {
  const { suite, prompt, user, task, filling } = scenario;
  const { instructions, agent } = suite.config;
  const { customer: persona } = events[0] as Started;
  const { extra, instead: told = extra } = instructionsIn(instructions?.customer);
  // A prompt that stands in an agent's code is the one that it follows, though it is not sent.
  const ownsPrompt = agent?.uses_prompt === false && !suite.prompt.some(({ part }) => part);
  return {
    events,
    tools: task.tools.map(({ info }) => info),
    rules: suite.rules,
    start: { ...startOf(scenario), real },
    sentenceOf: (rule, agent) => sentenceOf(suite, rule, agent),
    brief: {
      prompt: prompt.text,
      // A time of day from the clock would make every question new to the cache.
      now: scenario.statedNow ?? filling.builtIn.now?.slice(0, 10),
      customer: { ...user, persona, told },
      ...instructionsIn(instructions?.judge),
    },
    link(kind, tool, agent) {
      if (ownsPrompt) return undefined;
      const { files, context } = promptAsSent(scenario, agent);
      const { location, relation, quote } = linkToPrompt(files, context, kind, tool);
      return { ...location, relation, quote };
    },
  };
}
