import { splitCommandLine, unquoted } from '@hostkeel/plugin-api';
import { fuzzText } from '@hostkeel/testing/fuzz';
import { argumentsIn, grubWord, obstacle } from './words.js';

it('reads any line of grub.cfg', () => {
  fuzzText(['/vmlinuz root=UUID=1 ${a} $b \'c d\' "e\\"f" g\\ h; # i'], (line) => {
    expect(argumentsIn(line).includes('')).toBe(false);
  });
});

it('reads back each argument that it agrees to write', () => {
  fuzzText(['quiet a="b c" "d=e f" g=$h;i'], (line) => {
    const carried = splitCommandLine(line).filter((each) => !obstacle(each) && unquoted(each) !== '');
    expect(argumentsIn(carried.map(grubWord).join(' ')).map(unquoted).join()).toBe(
      carried.map(unquoted).join(),
    );
  });
});
