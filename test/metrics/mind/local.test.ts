import { describe, expect, it } from 'vitest';
import { predictLocally as predict } from '../../../src/metrics/mind/local/predict';
import { DEFAULT_WEIGHTS } from '../../../src/metrics/mind/local/weights';

const predictLocally = (observation, weights = DEFAULT_WEIGHTS) => predict(observation, weights);

const says = (by, content) => ({ by, type: 'message', content });
const draw = (content) => ({ by: 'follower', type: 'draw', content });
const SMOOTH = Array.from({ length: 20 }, (_, n) => [
  says('guide', `go down ${n + 1} more`),
  draw(`${n},5`),
  says('follower', 'ok'),
]).flat();
const after = (by, ...more) => predictLocally({ by, history: [...SMOOTH, ...more] });

describe('labels', () => {
  it.each([
    [
      'smooth work',
      after('guide'),
      { team_goal: 'clear', partner_intent: 'understood', self_reasoning: 'executing' },
    ],
    [
      'the start',
      predictLocally({ by: 'guide', history: [] }),
      { team_goal: 'figuring-out', partner_intent: 'no-signal', self_reasoning: 'grounding' },
    ],
    [
      'a question with no mark',
      after('guide', says('follower', 'where do i go')),
      { partner_intent: 'waiting' },
    ],
    ['a check', after('guide', says('follower', 'like this?')), { self_reasoning: 'confirming' }],
    [
      'confusion',
      after('guide', says('follower', 'wait i dont have a mill')),
      { team_goal: 'resolving', partner_intent: 'misunderstood' },
    ],
    [
      'a correction',
      after('follower', says('guide', 'no thats too far')),
      { team_goal: 'resolving', self_reasoning: 'repairing' },
    ],
    [
      'erasing',
      after('follower', { by: 'follower', type: 'erase', content: '19,5' }),
      { self_reasoning: 'repairing' },
    ],
    ['"no problem"', after('guide', says('follower', 'no problem')), { team_goal: 'clear' }],
  ])('reads %s', (_, prediction, expected) => {
    expect(prediction).toMatchObject(expected);
  });

  it("takes a tool's error for trouble, and says so", () => {
    const history = [
      says('agent', 'Hello.'),
      says('customer', 'Please cancel order 15.'),
      { by: 'agent', type: 'call', content: 'cancel(50)', tool: 'cancel', error: 'No such order' },
    ];
    expect(predictLocally({ by: 'agent', history })).toMatchObject({
      team_goal: 'resolving',
      self_reasoning: 'repairing',
      rationale: expect.stringMatching(/^My tool gave an error/),
      next: { type: 'message' },
    });
  });

  it('keeps to an earlier true label', () => {
    const earlierLabels = [{ team_goal: 'resolving' }];
    expect(
      predictLocally({ by: 'guide', history: SMOOTH.slice(0, -1), earlierLabels }),
    ).toMatchObject({
      team_goal: 'resolving',
      partner_intent: 'understood',
    });
  });

  it('predicts only the targets that its weights have', () => {
    const prediction = predictLocally(
      { by: 'guide', history: SMOOTH },
      { team_goal: { resolving: { always: Math.log(4) } } },
    );
    expect(prediction).toMatchObject({ team_goal: 'resolving', partner_intent: undefined });
  });
});

describe('the next action', () => {
  const strokes = [draw('9,5 10,5'), draw('7,5 8,5')];
  const next = (...more) => after('follower', ...strokes, ...more).next;

  it.each([
    ['go left 2', '7,4 7,3'],
    ['up and right 2', '6,6 5,7'],
    ['right 1 then down 2', '7,6 8,6 9,6'],
    ['left 9', '7,4 7,3 7,2 7,1 7,0'],
  ])('goes on from the end of the last stroke for "%s"', (words, content) => {
    expect(next(says('guide', words))).toEqual({ type: 'draw', content });
  });

  it('goes straight ahead once the directions are used up', () => {
    expect(next()).toEqual({ type: 'draw', content: '6,5 5,5' });
  });

  it('does not go on from a stroke that was undone', () => {
    const undone = [draw('30,30'), { by: 'follower', type: 'undo', content: '30,30' }];
    expect(next(...undone, says('guide', 'go left 1'))).toEqual({ type: 'draw', content: '7,4' });
  });

  it('takes back the last stroke when told that it is wrong', () => {
    expect(next(says('guide', 'no thats wrong'))).toEqual({ type: 'erase', content: '7,5 8,5' });
  });
});
