/** Where raters come from. All but `direct` pay them, and have an adapter. */
export const PLATFORM_NAMES = ['direct', 'prolific', 'mturk'] as const;

export type PlatformName = (typeof PLATFORM_NAMES)[number];
export type PaidPlatformName = Exclude<PlatformName, 'direct'>;
