export { withRollback as onTrial } from './database.ts';
