import type { KeySource } from './connect';

export const environmentKeys: KeySource = ({ keyVariable }) =>
  keyVariable && process.env[keyVariable];
