import { type CorpusContents, corpusContents } from '@dialometer/store/corpora';
import type { Workspace } from '../workspace/workspace.ts';

export async function describeCorpora({ db }: Workspace): Promise<{ corpora: CorpusContents[] }> {
  return { corpora: await corpusContents(db) };
}
