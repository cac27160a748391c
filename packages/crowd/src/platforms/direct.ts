import type { Reception } from './reception.ts';

interface PanelSettings {
  readonly participantParam: string | null;
  readonly completionCode: string | null;
  /** `{participant}` stands for the rater's id. */
  readonly completionUrl: string | null;
}

const PARTICIPANT_ID = /^[\w.@+-]{1,128}$/;

/** Whoever has the link may come in. A panel's participants bring their id along. */
export function directReception(panel: PanelSettings): Reception {
  const { participantParam, completionCode, completionUrl } = panel;
  return {
    async admit(query) {
      if (participantParam === null) return { admitted: true };
      const rater = query.get(participantParam) ?? '';
      if (PARTICIPANT_ID.test(rater)) return { admitted: true, rater };
      const reason = 'This link lacks your participant id. Please open it from your panel’s page.';
      return { admitted: false, reason };
    },
    withdrawn: async () => [],
    exit: (rater = '') => ({
      code: completionCode ?? undefined,
      url: completionUrl?.replaceAll('{participant}', encodeURIComponent(rater)),
    }),
  };
}
