import type { Transport } from '@modelcontextprotocol/client';
import { MEGABYTE } from '../../base/data/sizes';

/** Far above any result that would be accepted, and low enough that a flood costs little memory. */
export const MAX_MESSAGE_BYTES = 16 * MEGABYTE;
export const FLOODED = `sent a message of over ${MAX_MESSAGE_BYTES / MEGABYTE} MB`;

/** One way to reach a server. */
export interface Link {
  transport: Transport;
  /** The first line that the server printed in place of a message. */
  junk(): string | undefined;
  close(): Promise<void>;
}

/** Tells that the server is gone, in words that go on from "The MCP server …". */
export type OnBroken = (problem: string) => void;
