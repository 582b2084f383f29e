const variant = process.argv[2];
if (variant !== 'faulty' && variant !== 'mended') throw new Error('Usage: node server.mjs faulty|mended');

export const MENDED = variant === 'mended';
