// A web shop whose tools give the same results as those of tau2-bench's retail domain, oddities
// included, so that its tasks are graded alike. No tool checks identity, ownership or consent:
// that is left to the prompt under test.

import data from '../../../../templates/retail/data.json';
import { defineDomain } from '../../module-api';
import { addressTools } from './addresses';
import { deliveredOrderTools } from './delivered-orders';
import { generalTools } from './general';
import { load } from './load';
import { lookUpTools } from './look-ups';
import { pendingOrderTools } from './pending-orders';

export default defineDomain({
  state: load(data),
  load,
  tools: {
    ...lookUpTools,
    ...pendingOrderTools,
    ...deliveredOrderTools,
    ...addressTools,
    ...generalTools,
  },
});
