import { invalid } from '@dialometer/core/error';
import iconv from 'iconv-lite';
import { detect } from 'jschardet';

interface TextOptions {
  /** Recognised if left out. */
  readonly encoding?: string | undefined;
  readonly note?: (note: string) => void;
}

const UNICODE = ['ascii', 'utf-8', 'utf-16-le', 'utf-16-be'];
/** Left to choose among all that it knows, the detector takes "zoë" for Lithuanian or a Mac's text. */
const WINDOWS = [
  'cp1252',
  'cp1250',
  'cp1251',
  'cp1253',
  'cp1255',
  'cp1256',
  'cp932',
  'cp949',
  'gb18030',
];
const detectEncodings = [...UNICODE, ...WINDOWS];
/** UTF-8 as a Windows encoding shows it. Such a file was joined from two, and no encoding fits. */
const GARBLED = /[ÂÃ][\u00a0-\u00bf]|â€/;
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
  // A file that starts in ASCII may go on in UTF-8.
  const encoding =
    named ?? detect(head, { detectEncodings }).encoding?.replace('ascii', 'utf-8') ?? 'utf-8';
  if (!iconv.encodingExists(encoding)) throw invalid(`"${encoding}" is not an encoding`, REMEDY);
  const guessed = !named && !UNICODE.includes(encoding);
  if (guessed) note?.(`Text that is not Unicode was read as ${encoding}; --encoding names another`);
  const decoder = iconv.getDecoder(encoding, { fatal: true });
  const misfit = () => invalid(`the file is not ${encoding} text throughout`, REMEDY, { file });

  return (block?: Buffer): string => {
    let text: string;
    try {
      text = (block ? decoder.write(block) : decoder.end()) ?? '';
    } catch {
      throw misfit();
    }
    if (guessed && GARBLED.test(text)) throw misfit();
    return text;
  };
}

export function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}
