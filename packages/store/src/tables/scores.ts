/** A figure's three columns: the estimate under its own name, and its bounds. */
export type FigureColumns<Name extends string> = Record<
  Name | `${Name}Low` | `${Name}High`,
  number | null
>;
