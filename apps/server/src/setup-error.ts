/** The server cannot start. The message is for whoever started it, and says what to change. */
export class SetupError extends Error {
  override readonly name: string = 'SetupError';
}
