import type { RequestType, Variables } from '@millrace/api';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { isProblem, messageOf } from '../../../shared/api/problem.ts';
import { refresh } from '../../../shared/api/query-client.ts';
import { randomId } from '../../../shared/api/send.ts';
import { attach } from '../../../shared/case/index.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { t } from '../messages.ts';

export interface Sending {
  variables: Variables;
  files: File[];
  /** On purpose a second request, besides one that has arrived. */
  isAnother?: boolean;
}

/**
 * Resolves with the request's key. Every try uses one idempotency key, through reloads and edits, until the outcome is
 * known. So if a try arrived unnoticed, the next gets its answer, or IDEMPOTENCY_KEY_REUSED if it was edited since.
 */
export function useSending(
  { workflowType, version }: RequestType,
  onSent: () => void,
): UseMutationResult<string, Error, Sending> {
  const [pendingKey, setPendingKey, forgetKey] = useStoredDraft(`request-key:${workflowType}`, '');
  return useMutation({
    mutationFn: async ({ variables, files, isAnother }) => {
      const idempotencyKey = (!isAnother && pendingKey) || randomId();
      setPendingKey(idempotencyKey);
      const { key } = await api('makeRequest', { body: { workflowType, version, variables }, idempotencyKey });
      forgetKey();
      onSent();
      for (const file of files) {
        await attach(key, file, true).catch((error: unknown) =>
          toast.failed(t('notAttached', { name: file.name, reason: messageOf(error) })),
        );
      }
      return key;
    },
    onError: async (error) => {
      if (!isProblem(error) || (error.status !== 404 && error.status !== 409)) return;
      // The server may remember these as the key's answer.
      forgetKey();
      await refresh(['request-type', workflowType]);
    },
  });
}
