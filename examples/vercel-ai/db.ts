import data from './data.json';

export const db: {
  guests: Record<string, { name: string; ticket_id: string }>;
  tickets: Record<string, { film: string; seat: string; price: number; status: string }>;
} = structuredClone(data);
