/** @typedef {{content: {type: 'text', text: string}[], isError: boolean}} ToolResult */

/**
 * @param {string} text
 * @returns {ToolResult}
 */
export function success(text) {
  return { content: [{ type: 'text', text }], isError: false };
}

/**
 * The retries are spent by now, so an agent that called again would only multiply them.
 * @param {string} reason
 * @returns {ToolResult}
 */
export function failure(reason) {
  return { ...success(`${reason} Do not retry this tool; tell the user.`), isError: true };
}
