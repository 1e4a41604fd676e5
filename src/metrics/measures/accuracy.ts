import { excerpt } from '../../base/text/wording';
import type { TrailStep } from '../trail/trail';
import { type Measure, shareOf } from './measure';

export function fieldAccuracy(trail: readonly TrailStep[]): Measure {
  return shareOf(
    trail.flatMap((step) =>
      step.type === 'called'
        ? step.fields.map(({ field, use, value, right }) => ({
            event: step.event,
            good: right,
            place: field.place,
            note: right
              ? `${field.name} was right in ${step.tool}`
              : `${field.name} was "${excerpt(value, 60)}" in ${step.tool}, not "${excerpt(use.value, 60)}"`,
          }))
        : [],
    ),
  );
}
