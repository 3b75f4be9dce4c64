import { z } from 'zod';

export const person = z.object({ username: z.string(), name: z.string() });
export type Person = z.infer<typeof person>;

/** Whoever did something. The `id` is a username, or `key:ID` for an API key. */
export const who = z.object({
  id: z.string(),
  name: z.string(),
  for: z.object({ id: z.string(), name: z.string() }).optional().meta({ description: 'On whose behalf they acted' }),
});
export type Who = z.infer<typeof who>;
