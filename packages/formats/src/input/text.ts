import { advice, option, type Text } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

interface TextOptions {
  /** Recognised if left out. */
  readonly encoding?: string | undefined;
  readonly note?: (note: Text) => void;
}

/** The two names that are left out are Python's for text with a byte-order mark. */
const DETECTION = {
  encodingEra: chardet.EncodingEra.MODERN_WEB,
  excludeEncodings: ['utf-8-sig', 'utf-16'],
};
const REMEDY = advice`Save the file as UTF-8, or name its encoding, as in ${option('encoding', 'windows-1252')}.`;

/** Bytes as text, with "\n" for every line break and without NUL, which PostgreSQL cannot store. */
export async function* textOf(
  file: string,
  blocks: AsyncIterable<Buffer> | Iterable<Buffer>,
  options: TextOptions = {},
): AsyncGenerator<string> {
  let decode: ((block?: Buffer) => string) | undefined;
  let afterReturn = false;
  for await (const block of blocks) {
    decode ??= decoderFor(file, block, options);
    const text = decode(block);
    const fresh = afterReturn && text.startsWith('\n') ? text.slice(1) : text;
    afterReturn = text.endsWith('\r');
    yield (fresh.includes('\r') ? fresh.replace(/\r\n?/g, '\n') : fresh).replaceAll('\0', '');
  }
  if (decode) yield decode();
}

function decoderFor(file: string, head: Buffer, { encoding: named, note }: TextOptions) {
  const encoding = named ?? chardet.detect(head, DETECTION).encoding ?? 'utf-8';
  if (!iconv.encodingExists(encoding)) throw invalid(`"${encoding}" is not an encoding`, REMEDY);
  if (!named && !/^(utf|ascii)/i.test(encoding))
    note?.(
      advice`Text that is not Unicode was read as ${encoding}; ${option('encoding')} names another`,
    );
  // Only the first block was examined, and a file that starts in ASCII may go on in UTF-8.
  const decoder = iconv.getDecoder(encoding === 'ascii' ? 'utf-8' : encoding, { fatal: true });
  return (block?: Buffer): string => {
    try {
      return (block ? decoder.write(block) : decoder.end()) ?? '';
    } catch {
      throw invalid('the file does not keep to one encoding', REMEDY, { file });
    }
  };
}
