// A mobile carrier and a customer's phone, which behave as tau2-bench's telecom domain does.

import data from '../../../../templates/telecom/data.json';
import { defineDomain } from '../../module-api';
import { carrierTools } from './carrier-tools';
import { phoneReads } from './phone-reads';
import { phoneWrites } from './phone-writes';
import { load, sync } from './state';
import { assertions, setUpFunctions } from './task-functions';

export default defineDomain({
  state: load(data),
  load,
  tools: carrierTools,
  user_tools: { ...phoneReads, ...phoneWrites },
  functions: { ...setUpFunctions, ...assertions },
  sync,
  compare: { ignore: ['vpn_broken'] },
});
