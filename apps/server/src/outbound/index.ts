/**
 * HTTP calls to addresses that users choose. They reach only the hosts that the administrator has listed.
 *
 *     const policy = readOutboundPolicy(process.env);
 *     const { status } = await callOut(policy, { method: 'POST', url, body, timeoutMs: 15_000, maxBodyBytes: 4096 });
 */
export { callOut, type OutboundRequest, type OutboundResponse } from './call-out.ts';
export { OutboundPolicy, OutboundRefused, readOutboundPolicy } from './policy.ts';
