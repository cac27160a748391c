// Simulated dialogs and raters, and local stand-ins for the platforms.

export { type Demo, type DemoOptions, runDemo } from './demo.ts';
export { judgeOfDialogs, replayedJudge } from './judge/replay.ts';
export { type JudgeStandIn, type JudgeStandInOptions, startJudge } from './judge/stand-in.ts';
export { type MTurkStandIn, startMTurk } from './mturk/stand-in.ts';
export { type ProlificStandIn, startProlific } from './prolific/stand-in.ts';
export { type Rehearsal, type RehearsalOptions, rehearse } from './rehearsal.ts';
export { type CrowdOptions, simulateCrowd } from './simulated-crowd.ts';
export {
  type SimulatedDialog,
  type SimulationOptions,
  simulatedDialogs,
} from './simulated-dialogs.ts';
