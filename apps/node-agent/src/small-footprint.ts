import { setFlagsFromString } from 'node:v8';

// An agent runs on every node and mostly waits, and its heavy work, hashing and unpacking, is native. So it
// does without a growing young generation and the optimising compilers, which together hold about 20 MiB.
// Neither limits the heap. They are set here so that they hold however the agent is started.
setFlagsFromString('--semi-space-growth-factor=1');
setFlagsFromString('--no-turbofan');
setFlagsFromString('--no-maglev');
