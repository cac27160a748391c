import { hash, randomBytes } from 'node:crypto';

/** 128 random bits that fit into an address or a cookie. */
export function newSecret(): string {
  return randomBytes(16).toString('base64url');
}

export function isSecret(text: string | undefined): boolean {
  return /^[\w-]{22}$/.test(text ?? '');
}

export function digestOf(secret: string): string {
  return hash('sha256', secret);
}
