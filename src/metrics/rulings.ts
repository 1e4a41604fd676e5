import { dissenters, isSole, showQuestion } from './opinions';
import type { Summary } from './summary';

/**
 * What judges said of an episode, with their reasons: on its statements, on a goal that nothing
 * else could check, and where they disagree with what was computed.
 */
export function rulingsOf({ outcome, digest }: Summary): string[] {
  const statements = outcome.checks.filter(
    ({ place, holds }) => place.startsWith('judge.') && holds !== null,
  );
  const opinions = digest.opinions.flatMap((opinion) => {
    const sole = isSole(opinion);
    return (sole ? opinion.judged : dissenters(opinion)).map(
      ({ judge, holds, reason }) =>
        `${judge} ${sole ? 'rules' : 'disagrees'}. ${showQuestion(opinion)}: ${holds ? 'yes' : 'no'}. ${reason}`,
    );
  });
  return [...statements.flatMap(({ detail }) => detail ?? []), ...opinions];
}
