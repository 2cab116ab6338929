import { isLastFrame } from '../protocols/endpoints';
import { errorFrames, heartbeatFrame, type WireProtocol, wordedForClient } from '../protocols/errors';
import type { Frame } from '../protocols/events';
import { type Failure, holdsError } from '../protocols/failure';
import { asArray, type JsonObject } from '../protocols/json';
import { joined } from '../protocols/pieces';
import { DONE, sseData } from '../protocols/sse';
import type { Wording } from './outlet';

const isUsageOnly = (payload: JsonObject): boolean =>
  Boolean(payload.usage) && asArray(payload.choices).length === 0 && !holdsError(payload);

/** The client gets the backend's own bytes. Only a stream that failed is given an ending of ours. */
export class PassedWording implements Wording {
  private ended = false;
  /** `told` once the client has had an error frame that it can read; `untold` when one is still owed. */
  private error: 'told' | 'untold' | undefined;
  private response: unknown;
  private latest: JsonObject | undefined;

  constructor(
    private readonly protocol: WireProtocol,
    /** The proxy asked for the usage frame, and the client did not. */
    private readonly dropsUsage: boolean,
    private readonly cloud: boolean,
  ) {}

  streams(upstreamStreams: boolean): boolean {
    return upstreamStreams;
  }

  frames(frames: readonly Frame[]): Buffer {
    const parts: Buffer[] = [];
    for (const frame of frames) {
      if (this.error === 'untold') break;
      if (this.dropsUsage && frame.payload && isUsageOnly(frame.payload)) continue;
      parts.push(frame.bytes);
      this.follow(frame);
    }
    return joined(parts);
  }

  heartbeat(): string {
    if (this.ended) return '';
    if (this.protocol !== 'chat' || !this.latest?.id) return heartbeatFrame(this.protocol, this.opened);
    const { id, object, created, model } = this.latest;
    return sseData({ id, object, created, model, choices: [{ index: 0, delta: {}, finish_reason: null }] });
  }

  end(failure: Failure | undefined): string {
    if (!failure || this.ended) return '';
    if (this.error === 'told' && this.protocol !== 'responses') return this.protocol === 'chat' ? DONE : '';
    return errorFrames(this.protocol, failure, this.opened);
  }

  whole(frames: readonly Frame[]): Buffer[] {
    return frames.flatMap(({ bytes, moreBytes = [] }) => [bytes, ...moreBytes]);
  }

  errorBody({ bytes, payload }: Frame, failure: Failure): Buffer | undefined {
    if (!payload || (this.protocol === 'messages' && payload.type !== 'error')) return undefined;
    // Agents compact on their own vendor's words for an overflow, which a local engine may not use.
    const understood =
      this.cloud ||
      wordedForClient(this.protocol, failure).message === failure.message ||
      (this.protocol === 'chat' && failure.message.includes('maximum context length'));
    return understood ? bytes : undefined;
  }

  private follow(frame: Frame): void {
    const { payload } = frame;
    this.ended ||= isLastFrame(frame);
    if (!payload) return;
    this.response = payload.response ?? this.response;
    this.latest = payload;
    if (this.ended || !frame.events.some(({ type }) => type === 'error')) return;
    // A bare finish reason of "abort", or llama-server's old `error:` line, is no error frame to a client.
    this.error = holdsError(payload) && frame.bytes.includes('data:') ? 'told' : 'untold';
  }

  private get opened(): JsonObject | undefined {
    return this.response ? { response: this.response, sequence_number: this.latest?.sequence_number } : undefined;
  }
}
