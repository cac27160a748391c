import type { BatchEntry, Platform, Reception } from './platform.ts';

export const direct: Platform = {
  name: 'direct',
  title: 'Direct link',
  reception: async (batch) => directReception(batch),
};

const PARTICIPANT_ID = /^[\w.@+=:/|~-]{1,128}$/;

/** Whoever has the link may come in. A panel's participants bring their id along. */
export function directReception(panel: Omit<BatchEntry, 'endpoint' | 'remoteId'>): Reception {
  const { participantParam, completionCode, completionUrl } = panel;
  return {
    async admit(query) {
      if (participantParam === null) return { admitted: true };
      // A panel may leave the + of a base64 id unescaped.
      const rater = (query.get(participantParam) ?? '').trim().replaceAll(' ', '+');
      if (PARTICIPANT_ID.test(rater)) return { admitted: true, rater };
      return { admitted: false, reason: 'noParticipantId' };
    },
    withdrawn: async () => [],
    exit: (rater = '') => ({
      code: completionCode ?? undefined,
      url: completionUrl?.replaceAll('{participant}', encodeURIComponent(rater)),
    }),
  };
}
