import { LEAVE, ownMessages, type Participant } from '../participant';

export function scriptedCustomer(lines: readonly string[]): Participant {
  return {
    async move(view) {
      const spoken = ownMessages(view).length;
      const text = lines[spoken];
      return text === undefined ? LEAVE : { text, leaving: spoken === lines.length - 1 };
    },
  };
}
