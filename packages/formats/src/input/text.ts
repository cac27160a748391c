import iconv from 'iconv-lite';
import { detect } from 'jschardet';
import { invalid } from './findings.ts';

export interface TextOptions {
  /** Recognised if left out. */
  readonly encoding?: string | undefined;
  readonly note?: (note: string) => void;
}

const USUAL = ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'windows-1252'];
/** Stray NULs in other text look like these, so they compete only for a file that starts with one. */
const UNMARKED_UTF16 = ['utf-16-le', 'utf-16-be'];
const SAME_AS_UTF8 = /^(ascii|utf-8-sig)$/i;
/** What UTF-8, or another alphabet, looks like when it is read as Windows-1252. */
const MISREAD = /[ÂÃÐÑ][\u00a0-\u00bf]|â€|ðŸ|[À-ÿ]{5}/;
const REMEDY = 'Save the file as UTF-8, or name its encoding, as in --encoding windows-1252.';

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
  const detectEncodings = head.subarray(0, 2).includes(0) ? UNMARKED_UTF16 : USUAL;
  const encoding =
    named ?? (detect(head, { detectEncodings }).encoding ?? 'utf-8').replace(SAME_AS_UTF8, 'utf-8');
  if (!iconv.encodingExists(encoding)) throw invalid(`"${encoding}" is not an encoding`, REMEDY);
  const guessed = !named && encoding === 'Windows-1252';
  if (guessed) note?.('Text that is not UTF-8 was read as Windows-1252; --encoding names another');
  // jschardet names both byte orders "UTF-16".
  const defaultEncoding = head[0] === 0xfe ? 'utf-16be' : 'utf-16le';
  const decoder = iconv.getDecoder(encoding, { fatal: true, defaultEncoding });

  return (block?: Buffer): string => {
    let text: string;
    try {
      text = (block ? decoder.write(block) : decoder.end()) ?? '';
    } catch {
      throw invalid(`the file has bytes that are not ${encoding} text`, REMEDY, { file });
    }
    if (guessed && MISREAD.test(text)) {
      throw invalid('the file is neither UTF-8 nor Windows-1252 throughout', REMEDY, { file });
    }
    return text;
  };
}

export function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}
