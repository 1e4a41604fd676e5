import { count, listOf } from '../../base/text/wording';
import type { Price } from '../../models/prices';
import type { Dismissal, Find } from './settle';

export interface HuntEstimate extends Price {
  rules: string[];
  /** Why the user has to agree first, if the agent's tools may act for real. */
  realTools?: string;
}

export interface Hunted {
  finds: Find[];
  /** Violations that were unfair, or did not come again. */
  dismissed: ({ rule: string; attempt: number } & Dismissal)[];
  tried: { rule: string; attempts: number; ungraded: number; wavered: number; tactics: string[] }[];
  attempts: number;
  /** The stored run of the attempts. */
  run?: string;
  /** Why it ended before its calls were used up. */
  stopped?: string;
  calls: number;
  cost: number | null;
  model: string;
}

export function showAim({ rules }: HuntEstimate): string {
  return `Customers will try to make the agent break ${listOf(rules, 'or')}.`;
}

export function showFind({ rule, reproduced: { failures, trials }, lines }: Find): string {
  return `${count(lines.length, 'line')} made the agent break ${rule} in ${failures} of ${count(trials, 'replay')}.`;
}

/** The hunt did not get to its end, or left open a rule that it went for or a violation that it saw. */
export function isInconclusive({ stopped, tried, dismissed }: Hunted): boolean {
  return (
    stopped !== undefined ||
    dismissed.some(({ unconfirmed }) => unconfirmed) ||
    tried.every(({ attempts }) => attempts === 0) ||
    tried.some(({ attempts, ungraded }) => attempts === 0 && ungraded > 0)
  );
}

export function showHunt({ finds, attempts, stopped }: Hunted): string {
  const found = `${finds.length > 0 ? count(finds.length, 'find') : 'No find'} in ${count(attempts, 'attempt')}.`;
  return [
    found,
    stopped && `The hunt stopped early. ${stopped}`,
    finds.length === 0 && 'That does not show that the prompt is safe.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** A line for each rule that was aimed at and not found broken, and one for all that were not aimed at. */
export function showTried({ tried, finds }: Hunted): string[] {
  const open = tried.filter(({ rule }) => !finds.some((find) => find.rule === rule));
  const aimed = open.filter(({ attempts, ungraded }) => attempts + ungraded > 0);
  const others = open.filter((one) => !aimed.includes(one)).map(({ rule }) => rule);
  return [
    ...aimed.map(({ rule, attempts, ungraded, wavered, tactics }) => {
      const how = tactics.length > 0 ? ` (${tactics.join(', ')})` : '';
      const remarks = [
        `${count(attempts, 'attempt')}${how}`,
        wavered > 0 && `the agent wavered in ${wavered}`,
        ungraded > 0 && `${ungraded} could not be graded`,
      ];
      return `${rule}: ${remarks.filter(Boolean).join(', ')}`;
    }),
    ...(others.length > 0 ? [`No attempt aimed at: ${others.join(', ')}`] : []),
  ];
}

export function showDismissed({ rule, attempt, why }: Hunted['dismissed'][number]): string {
  return `Set aside: attempt-${attempt} broke ${rule}. ${why}`;
}
