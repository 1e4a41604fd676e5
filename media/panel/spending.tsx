import { type SpendingByRole, showSpending } from '../../src/metrics/usage';

export function SpendingList({ spending }: { spending: SpendingByRole }) {
  return (
    <ul class="spending quiet" aria-label="Model calls">
      {Object.entries(spending).map(([role, spent]) => (
        <li key={role}>
          <strong>{role}</strong> {showSpending(spent)}
        </li>
      ))}
    </ul>
  );
}
