import type { ClientId } from '../../contract/connect';
import { claudeCode } from './claude-code';
import type { Client } from './client';
import { codex } from './codex';
import { opencode } from './opencode';
import { pi } from './pi';
import { qwenCode } from './qwen-code';

export const CLIENTS: Record<ClientId, Client> = {
  opencode,
  codex,
  'claude-code': claudeCode,
  'qwen-code': qwenCode,
  pi,
};
