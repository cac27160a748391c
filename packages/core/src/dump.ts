/** A page of a table. Values are in PostgreSQL's text form, which every version reads back exactly. */
export interface TablePage {
  readonly table: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly (string | null)[])[];
}

/** All that a database holds. A table's pages follow those of the tables that it refers to. */
export interface Dump {
  readonly migrations: readonly string[];
  /** The last id that each sequence gave out. Ids of removed rows must not come back. */
  readonly sequences: Readonly<Record<string, number>>;
  readonly pages: AsyncIterable<TablePage>;
}
