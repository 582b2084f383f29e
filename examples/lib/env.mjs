/**
 * Reads a setting that has no safe default.
 * @param {string} name
 */
export function requireEnv(name) {
  const value = process.env[name];
  if (!value) throw new Error(`Set the environment variable ${name}.`);
  return value;
}
