import type { Script } from '../../suite/schema/task';
import { LEAVE, ownMessages, type Participant } from '../participant';

export function scriptedCustomer(script: Script): Participant {
  return {
    async move(view) {
      const done = ownMessages(view).length;
      const step = script[done];
      if (step === undefined) return LEAVE;
      if (typeof step === 'string') return { text: step, leaving: done === script.length - 1 };
      return { text: '', calls: [{ id: '', tool: step.tool, args: step.args ?? {} }] };
    },
  };
}
