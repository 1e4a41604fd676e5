import { almanacEval } from './almanac-eval';
import { almanacExport } from './almanac-export';
import { almanacOpen } from './almanac-open';
import { almanacTrain } from './almanac-train';

export const ALMANAC_COMMANDS = {
  eval: almanacEval,
  train: almanacTrain,
  export: almanacExport,
  open: almanacOpen,
};
