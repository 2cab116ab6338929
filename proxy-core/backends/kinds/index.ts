import { ENDPOINTS, type KindInfo } from '../../contract/kind';
import { anthropic } from './anthropic';
import { deepseek } from './deepseek';
import { generic } from './generic';
import type { Kind } from './kind';
import { llamacpp } from './llamacpp';
import { lmstudio } from './lmstudio';
import { ollama } from './ollama';
import { openai } from './openai';
import { openrouter } from './openrouter';
import { sglang } from './sglang';
import { tandemllm } from './tandemllm';
import { vllm } from './vllm';

export const KINDS: readonly Kind[] = [
  ollama,
  lmstudio,
  llamacpp,
  vllm,
  sglang,
  tandemllm,
  generic,
  openai,
  anthropic,
  deepseek,
  openrouter,
];

export function kindOf(id: string): Kind {
  const kind = KINDS.find((candidate) => candidate.id === id);
  if (!kind) throw new Error(`Unknown backend kind "${id}".`);
  return kind;
}

export function infoOf(kind: Kind): KindInfo {
  return {
    id: kind.id,
    label: kind.label,
    cloud: kind.cloud,
    default_url: kind.defaultUrl,
    usual_port: kind.usualPort,
    endpoints: ENDPOINTS.filter((endpoint) => endpoint in kind.routes),
    doubtful_endpoints: kind.doubtfulRoutes,
    timeouts: kind.timeouts,
    has_offpeak: kind.isOffPeak !== null,
    can_continue: kind.continuation !== null,
  };
}

export const KIND_INFOS = KINDS.map(infoOf);
