export * from './apply-rules.ts';
export { applyRules as judge } from './apply-rules.ts';
