import type { ChatModel } from '../models/chat-model';
import { connect } from '../models/connect';
import type { Endpoint } from '../models/endpoints';
import { environmentKeys } from '../models/environment-keys';
import { Traffic } from '../models/traffic';
import { DEFAULT_TIMEOUT } from '../suite/schema/config';
import { printProgress } from './output';

/** A model for work outside a run. Its waits and adaptations are told on stderr. */
export function connectTo(endpoint: Endpoint): Promise<ChatModel> {
  return connect(endpoint, environmentKeys, DEFAULT_TIMEOUT, new Traffic({}, printProgress));
}
