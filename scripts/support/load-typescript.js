// For `--import`. On Node 20, a plain `--import tsx` does nothing in a worker thread.
import { register } from 'tsx/esm/api';

register();
