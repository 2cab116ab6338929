export function Swatch({ color }: { color: string }) {
  return <span aria-hidden className="mr-0.5 inline-block size-2 rounded-xs" style={{ background: color }} />;
}
