/** Only then is the library worth loading, and worth believing: a CSV may start with "BM". */
const SIGNS_OF_BINARY =
  /^(%PDF|\{\\rtf|<\?xml|PAR1|SQLite|RIFF|ARROW1)|^(?!\xff\xfe|\xfe\xff).*[^\0\t-\r -\xff]/s;

/** Undefined for text. */
export async function binaryKindOf(
  head: Buffer,
): Promise<'workbook' | 'parquet' | { other: string } | undefined> {
  const start = head.toString('latin1', 0, 64);
  if (/^\s*<(!doctype html|html)/i.test(start)) return { other: 'HTML' };
  if (!SIGNS_OF_BINARY.test(start)) return undefined;
  const { fileTypeFromBuffer } = await import('file-type');
  // A zip archive that is cut off after its first block may not tell what it holds.
  const { ext = '' } = (await fileTypeFromBuffer(head).catch(() => ({ ext: 'zip' }))) ?? {};
  if (ext === 'parquet') return ext;
  if (/^(xls[xm]|zip)$/.test(ext)) return 'workbook';
  return ext ? { other: ext === 'cfb' ? 'XLS or DOC' : ext.toUpperCase() } : undefined;
}
