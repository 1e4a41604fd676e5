import type { Checked } from '../events/events';
import type { Reader } from '../grading/reader';
import type { ChatModel, Usage } from '../models/chat-model';
import type { Role } from '../models/endpoints';
import type { EpisodeOptions } from './conversation';

/** Each reply that was paid for and refused is told with the episode's verdict. */
export function countingWaste(options: EpisodeOptions): EpisodeOptions {
  const { connections, readers, emit } = options;
  const wasted: NonNullable<Checked['wasted']>[number][] = [];
  const tally = (role: Role) => ({ onWasted: (usage: Usage) => wasted.push({ ...usage, role }) });
  const model = (role: Role, own: ChatModel | undefined): ChatModel | undefined =>
    own && {
      complete: (request, options) => own.complete(request, { ...options, ...tally(role) }),
    };
  const reader = (own: Reader): Reader => ({
    name: own.name,
    ask: (question, options) => own.ask(question, { ...options, ...tally('judge') }),
  });
  const { agent, user, context, predictor, reporters } = connections;
  return {
    ...options,
    connections: {
      agent: model('agent', agent),
      user: model('user', user),
      context: model('context', context),
      predictor: model('mind', predictor),
      reporters: { agent: model('mind', reporters?.agent), user: model('mind', reporters?.user) },
    },
    readers: { ...readers, reader: reader(readers.reader), judges: readers.judges.map(reader) },
    emit: (event) =>
      emit(event.type === 'checked' && wasted.length > 0 ? { ...event, wasted } : event),
  };
}
