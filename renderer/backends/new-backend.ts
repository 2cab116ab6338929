import type { KindInfo } from '../../proxy-core/contract/kind';

/** The kind's own name, numbered from the second backend on. */
export function freeId(kind: string, backends: { id: string }[]): string {
  let id = kind;
  for (let count = 2; backends.some((backend) => backend.id === id); count++) id = `${kind}-${count}`;
  return id;
}

export function usualUrl({ default_url, usual_port }: KindInfo): string {
  return default_url ?? (usual_port ? `http://127.0.0.1:${usual_port}/v1` : '');
}
