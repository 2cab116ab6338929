import { join } from 'node:path';
import { z } from 'zod';
import type { WriterDay } from '../../contract/memory';
import { StateFile } from '../files/state-file';

const storedSchema = z.object({
  day: z.string().default(''),
  backends: z.record(z.string(), z.object({ runs: z.int(), micros: z.number() })).default({}),
});

/** What the writer has used of each backend's caps today, by the local calendar. */
export class WriterDays {
  private readonly file: StateFile<z.infer<typeof storedSchema>>;

  constructor(folder: string) {
    this.file = new StateFile(join(folder, 'dash-memory-writer.json'), storedSchema);
  }

  get today(): Record<string, WriterDay> {
    const { day, backends } = this.file.value;
    return day === today() ? backends : {};
  }

  of(backend: string): WriterDay {
    return new Map(Object.entries(this.today)).get(backend) ?? { runs: 0, micros: 0 };
  }

  /** Counts a run at the most that it can cost before it is sent, so that a crash forgets nothing. */
  reserve(backend: string, micros: number): (actualMicros: number) => void {
    const day = today();
    this.add(backend, 1, micros);
    return (actualMicros) => {
      if (day === today() && actualMicros !== micros) this.add(backend, 0, actualMicros - micros);
    };
  }

  private add(backend: string, runs: number, micros: number): void {
    const used = this.of(backend);
    const sum = { runs: used.runs + runs, micros: used.micros + micros };
    this.file.save({ day: today(), backends: { ...this.today, [backend]: sum } });
  }
}

const today = (): string => new Date().toDateString();
