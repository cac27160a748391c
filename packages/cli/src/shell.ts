/** A command line to paste into a shell. Names of corpora and systems may hold anything. */
export function commandLine(args: readonly string[]): string {
  const quoted = args.map((arg) =>
    /^[\w./:=@-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`,
  );
  return ['dialometer', ...quoted].join(' ');
}
