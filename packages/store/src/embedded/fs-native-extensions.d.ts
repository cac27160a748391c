// The package is pinned at 1.5.1, which ships no types: 1.6.0 crashes Node 20 as it loads.
declare module 'fs-native-extensions' {
  /** Takes an exclusive lock that lasts until every copy of the descriptor is closed. */
  export function tryLock(descriptor: number): boolean;
}
