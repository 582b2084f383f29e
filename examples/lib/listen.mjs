import { createServer } from 'node:http';
import { requireEnv } from './env.mjs';

/**
 * Serves on loopback, at the port in PORT.
 * @param {import('node:http').RequestListener} handler
 */
export function listen(handler) {
  createServer(handler).listen(Number(requireEnv('PORT')), '127.0.0.1');
}
