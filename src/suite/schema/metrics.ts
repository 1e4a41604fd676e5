import * as z from 'zod';

const METRIC_KEYS = [
  'success',
  'cfa',
  'arga',
  'mrs',
  'te',
  'to',
  'ues',
  'err',
  'rtc',
  'cp',
  'cr',
  'ias',
  'sr',
  'sp',
  'wer',
  'pass^1',
  'mmtap',
] as const;

/** `clarification` is the F1 of `cp` and `cr`. */
const COMPOSITE_PARTS = [
  'success',
  'cfa',
  'mrs',
  'te',
  'ias',
  'arga',
  'to',
  'ues',
  'err',
  'sr',
  'rtc',
  'clarification',
] as const;

const each = <Key extends string, Value extends z.ZodType>(keys: readonly Key[], value: Value) =>
  z.strictObject(
    Object.fromEntries(keys.map((key) => [key, value.optional()])) as Record<
      Key,
      z.ZodOptional<Value>
    >,
  );

export const metricsSchema = z.strictObject({
  thresholds: each(METRIC_KEYS, z.union([z.number(), z.literal('off')]))
    .optional()
    .describe(
      'The worst that each metric may be, or `off`. Defaults: `mrs` 0.7; `ias`, `sr` and `cfa` 1.',
    ),
  gate: each(METRIC_KEYS, z.number())
    .optional()
    .describe('Thresholds that decide the exit code, in place of single failed episodes.'),
  weights: each(COMPOSITE_PARTS, z.number().min(0))
    .optional()
    .describe('Replaces the default weights of parts of `mmtap`.'),
});

export type MetricSettings = z.output<typeof metricsSchema>;
export type MetricKey = (typeof METRIC_KEYS)[number];
export type CompositePart = (typeof COMPOSITE_PARTS)[number];
