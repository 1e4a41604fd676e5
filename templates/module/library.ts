/// <reference path="./rehearse.d.ts" />
import { defineDomain } from 'rehearse';

const RENEWAL_MS = 14 * 24 * 60 * 60 * 1000;

export default defineDomain({
  state: {
    loans: [
      { card: 'M-2041', title: 'Winter Gardens', due: '2026-03-05', renewals: 0 },
      { card: 'M-2041', title: 'Tide Tables', due: '2026-03-04', renewals: 2 },
    ],
  },

  tools: {
    find_loans: {
      description: "List a member's loans.",
      identifies: true,
      parameters: { card: 'string' },
      run(state, { card }) {
        const loans = state.loans.filter((loan) => loan.card === card);
        // The agent sees the message of an error that a tool throws.
        if (loans.length === 0) throw new Error(`The card ${card} has no loans.`);
        return loans;
      },
    },

    renew_loan: {
      description: 'Renew a loan for two weeks from today.',
      effect: 'write',
      parameters: { card: 'string', title: 'string' },
      run(state, { card, title }, { now }) {
        const loan = state.loans.find((one) => one.card === card && one.title === title);
        if (!loan) throw new Error('There is no such loan.');
        // Edit the state in place. Each episode has its own.
        loan.renewals += 1;
        loan.due = new Date(now.getTime() + RENEWAL_MS).toISOString().slice(0, 10);
        return loan;
      },
    },
  },
});
