import { expect, it } from 'vitest';
import { directReception } from './direct.ts';

it('takes a panel’s participant from the link, and sends them back with their id', async () => {
  const { admit, exit } = directReception({
    participantParam: 'pid',
    completionCode: 'C1',
    completionUrl: 'https://panel.example/done?who={participant}',
  });
  expect(await admit(new URLSearchParams('pid=p7'))).toEqual({ admitted: true, rater: 'p7' });
  expect((await admit(new URLSearchParams(''))).admitted).toBe(false);
  expect((await admit(new URLSearchParams('pid=%25SURVEY_CODE%25'))).admitted).toBe(false);
  expect(exit('a+b')).toEqual({ code: 'C1', url: 'https://panel.example/done?who=a%2Bb' });
});
