/** How raters who work on our own page come in, and where they go afterwards. */
export interface Reception {
  /** Judges the query string of a visit to the batch's link. It may call the platform. */
  admit(query: URLSearchParams): Promise<Admission>;
  /** The submissions whose place the platform has taken back: their work is free again. */
  withdrawn(): Promise<string[]>;
  exit(rater: string | undefined): Exit;
}

export type Admission =
  | {
      readonly admitted: true;
      /** The platform's id of the rater. Without one, the page makes one up. */
      readonly rater?: string;
      /**
       * The platform holds a paid place for this rater, good for one HIT. They get work in any
       * state of the batch and, if none is left, the exit, so that they are paid all the same.
       */
      readonly submissionId?: string;
    }
  /** `reason` is noParticipantId, noPlace or placeEnded, which the page translates, or a sentence. */
  | { readonly admitted: false; readonly reason: string };

/** What a rater who has finished takes back to the platform. */
export interface Exit {
  readonly code?: string;
  readonly url?: string;
}
